//! How well a model's vocabulary knows a spelling. It serves as the dictionary of any language.

use std::cmp::Ordering;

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
pub(crate) struct Rarity {
    pub tokens: usize,
    /// That of its first token. A vocabulary lists the frequent ones first.
    pub rank: u32,
}

impl Rarity {
    pub fn of(word: &str, vocabulary: &Lexicon) -> Self {
        // Most words are one piece, and looking that up takes a tenth of the time of a search.
        if let Some(rank) = vocabulary.id_of_word(word) {
            return Self { tokens: 1, rank };
        }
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

/// How a word is mostly written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Habit {
    LowerCase,
    /// It is as common, or as rare, in either way.
    Unclear,
    /// It is a name, or a noun of a language that gives them all a capital.
    Capital,
}

impl Habit {
    /// A word whose two spellings differ by less than this factor in rank is common in both.
    const CLEAR_FACTOR: u32 = 3;

    pub fn of(word: &str, vocabulary: &Lexicon) -> Self {
        let lower = word.to_lowercase();
        let in_lower = Rarity::of(&lower, vocabulary);
        let in_title = Rarity::of(&capitalize(&lower), vocabulary);
        match in_lower.tokens.cmp(&in_title.tokens) {
            Ordering::Less => Self::LowerCase,
            Ordering::Greater => Self::Capital,
            // The ranks tell something only of words that are one piece.
            Ordering::Equal if in_lower.tokens > 1 => Self::Unclear,
            Ordering::Equal if in_lower.rank < in_title.rank => Self::LowerCase,
            Ordering::Equal if in_lower.rank < Self::CLEAR_FACTOR * in_title.rank => Self::Unclear,
            Ordering::Equal => Self::Capital,
        }
    }
}

pub(super) fn capitalize(word: &str) -> String {
    let mut characters = word.chars();
    let first = characters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(characters).collect()
}
