//! Chooses the models for a pair of languages.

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
