//! How well a model's vocabulary knows a spelling. It serves as the dictionary of any language.

use crate::model::Lexicon;

/// A piece that the vocabulary lacks counts as this many more tokens.
const UNKNOWN_TOKENS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Coverage {
    Known,
    /// It is spelt in byte pieces, which a model often copies.
    Bytes,
    Unknown,
}

impl Coverage {
    pub fn of(text: &str, vocabulary: &Lexicon) -> Self {
        let ids = vocabulary.encode(text).ids;
        let is_byte = |&id: &u32| {
            vocabulary
                .piece(id)
                .is_some_and(|piece| piece.starts_with("<0x"))
        };
        if ids.contains(&vocabulary.unknown_id()) {
            Self::Unknown
        } else if ids.iter().any(is_byte) {
            Self::Bytes
        } else {
            Self::Known
        }
    }
}

/// The lower it is, the more common the word.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rarity {
    pub tokens: usize,
    /// That of its first token. A vocabulary lists the frequent ones first.
    pub rank: u32,
}

impl Rarity {
    pub fn of(word: &str, vocabulary: &Lexicon) -> Self {
        let ids = vocabulary.encode(word).ids;
        let unknown = ids
            .iter()
            .filter(|&&id| id == vocabulary.unknown_id())
            .count();
        Self {
            tokens: ids.len() + UNKNOWN_TOKENS * unknown,
            rank: ids.first().copied().unwrap_or(0),
        }
    }
}
