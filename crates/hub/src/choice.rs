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
    let leg = |from: &Language, to: &Language| best(models, from, to, architecture).cloned();
    let english = Language::english();
    leg(from, to)
        .map(|direct| vec![direct])
        .or_else(|| Some(vec![leg(from, &english)?, leg(&english, to)?]))
}

/// The one of `models` that is best for a pair, without a pivot.
pub fn best<'a>(
    models: &'a [ModelInfo],
    from: &Language,
    to: &Language,
    architecture: Option<&str>,
) -> Option<&'a ModelInfo> {
    let fits = |model: &&ModelInfo| {
        let built = model.architecture.as_deref().unwrap_or_default();
        model.target.covers(to)
            && model.reads(from)
            && architecture.is_none_or(|wanted| wanted.eq_ignore_ascii_case(built))
    };
    // A model that is filed under a group is as much its members' own.
    let is_for = |own: &Language, wanted: &Language| {
        own == wanted || !own.is_like(wanted) && own.covers(wanted)
    };
    let rank = |model: &&ModelInfo| {
        let quality = ARCHITECTURES
            .iter()
            .position(|&name| model.architecture.as_deref() == Some(name));
        let inexact = (
            !is_for(&model.target, to),
            !model.sources.iter().any(|source| is_for(source, from)),
        );
        let status = model.status.unwrap_or(Status::Release);
        (
            model.path.is_none(),
            inexact,
            status,
            model.sources.len(),
            quality.unwrap_or(usize::MAX),
        )
    };
    models.iter().filter(fits).min_by_key(rank)
}

/// Every language of `models`, with itself and each one that [`choose`] finds a way to.
pub fn pairs(models: &[ModelInfo]) -> BTreeMap<Language, BTreeSet<Language>> {
    let mut pairs = BTreeMap::<Language, BTreeSet<Language>>::new();
    for model in models {
        for source in model.sources.iter().flat_map(offered_as) {
            pairs
                .entry(source)
                .or_default()
                .extend(offered_as(&model.target));
        }
        for target in offered_as(&model.target) {
            pairs.entry(target).or_default();
        }
    }
    let english = Language::english();
    let from_english = pairs
        .iter()
        .filter(|(source, _)| source.is_like(&english))
        .flat_map(|(_, targets)| targets);
    let from_english: Vec<Language> = from_english.cloned().collect();
    let languages: Vec<Language> = pairs.keys().cloned().collect();
    for (source, targets) in &mut pairs {
        if targets.iter().any(|target| target.is_like(&english)) {
            targets.extend(from_english.iter().cloned());
        }
        targets.extend(
            languages
                .iter()
                .filter(|language| language.is_like(source))
                .cloned(),
        );
    }
    pairs
}

/// The codes by which clients look for a language. Mozilla's Portuguese is Brazil's.
fn offered_as(language: &Language) -> impl Iterator<Item = Language> + use<> {
    let regional = (language.code() == "pt").then(|| Language::from_own_code("pt-BR"));
    [language.clone()]
        .into_iter()
        .chain(language.members())
        .chain(regional)
}
