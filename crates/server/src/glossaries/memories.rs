//! The translation memory that holds for a request.

use std::sync::Arc;

use neroli::Memory;
use neroli_hub::Language;

/// One of the operator's. It serves both directions.
pub struct PairMemory {
    pub languages: [Language; 2],
    pub entries: Memory,
}

pub(super) enum Memories {
    /// A page of another site could read the operator's by asking for sentences, so it gets none.
    None,
    Standing(Arc<Vec<PairMemory>>),
    /// It takes the place of the operator's, and is dropped with its request.
    Own(Memory),
}

impl PairMemory {
    pub fn is_between(&self, source: &Language, target: &Language) -> bool {
        let [one, other] = &self.languages;
        (one.is_like(source) && other.is_like(target))
            || (one.is_like(target) && other.is_like(source))
    }
}

impl Memories {
    pub(super) fn between(&self, source: &Language, target: &Language) -> Option<&Memory> {
        match self {
            Self::None => None,
            Self::Standing(all) => all
                .iter()
                .find(|own| own.is_between(source, target))
                .map(|own| &own.entries),
            Self::Own(own) => Some(own),
        }
    }
}
