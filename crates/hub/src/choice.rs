//! The pivot rule: which models translate a pair of languages, and so which pairs there are.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Language, ModelInfo, Status};

/// Best first. Any other comes after these.
const ARCHITECTURES: [&str; 3] = ["base", "base-memory", "tiny"];

/// One of `models`, or two through English.
pub fn choose(
    models: &[ModelInfo],
    from: &Language,
    to: &Language,
    architecture: Option<&str>,
) -> Option<Vec<ModelInfo>> {
    let leg = |from: &Language, to: &Language| {
        let fits = |model: &&ModelInfo| {
            let built = model.architecture.as_deref().unwrap_or_default();
            model.target.is_like(to)
                && model.sources.iter().any(|source| source.is_like(from))
                && architecture.is_none_or(|wanted| wanted.eq_ignore_ascii_case(built))
        };
        let rank = |model: &&ModelInfo| {
            let quality = ARCHITECTURES.iter().position(|&name| model.architecture.as_deref() == Some(name));
            let inexact = (model.target != *to, !model.sources.contains(from));
            let status = model.status.unwrap_or(Status::Release);
            (model.path.is_none(), inexact, status, model.sources.len(), quality.unwrap_or(usize::MAX))
        };
        models.iter().filter(fits).min_by_key(rank).cloned()
    };
    let english = Language::english();
    leg(from, to).map(|direct| vec![direct]).or_else(|| Some(vec![leg(from, &english)?, leg(&english, to)?]))
}

/// Every language of `models`, with itself and each one that [`choose`] finds a way to.
pub fn pairs(models: &[ModelInfo]) -> BTreeMap<Language, BTreeSet<Language>> {
    let mut pairs = BTreeMap::<Language, BTreeSet<Language>>::new();
    for model in models {
        for source in &model.sources {
            pairs.entry(source.clone()).or_default().insert(model.target.clone());
        }
        pairs.entry(model.target.clone()).or_default();
    }
    let english = Language::english();
    let from_english = pairs.iter().filter(|(source, _)| source.is_like(&english)).flat_map(|(_, targets)| targets);
    let from_english: Vec<Language> = from_english.cloned().collect();
    for (source, targets) in &mut pairs {
        if targets.iter().any(|target| target.is_like(&english)) {
            targets.extend(from_english.iter().cloned());
        }
        targets.insert(source.clone());
    }
    pairs
}
