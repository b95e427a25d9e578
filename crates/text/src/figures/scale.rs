//! The power of ten that a word after a number gives.

use std::ops::Range;

use super::conventions::{Conventions, Measure};
use super::digits::after_space;
use crate::characters::{is_hangul_syllable, is_word_character};

/// These may touch an amount of money in any language, as in `$3.5M`.
const SYMBOLS: [(&str, usize); 6] = [("k", 3), ("K", 3), ("m", 6), ("M", 6), ("B", 9), ("bn", 9)];

/// A word such as "million" or 万, or two of them: "thousand million".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scale {
    /// Where it is written.
    pub range: Range<usize>,
    /// The power of each word. The second is 0 if there is only one.
    pub(super) powers: [usize; 2],
}

impl Scale {
    /// That of all its words together.
    pub fn power(&self) -> usize {
        self.powers[0] + self.powers[1]
    }

    /// The one whose first word has this `power`, and lies at `first`.
    pub(super) fn starting_with(
        text: &str,
        first: Range<usize>,
        power: usize,
        conventions: &Conventions,
    ) -> Self {
        let rest = after_space(&text[first.end..]);
        match conventions.measure_at(rest) {
            Some((Measure::Scale(second), len)) if second > power => Self {
                range: first.start..text.len() - rest.len() + len,
                powers: [power, second],
            },
            _ => Self {
                range: first,
                powers: [power, 0],
            },
        }
    }

    /// The symbol that starts at `start`.
    pub(super) fn of_symbol(text: &str, start: usize) -> Option<Self> {
        let mut words = text[start..].split(|next| !is_word_character(next));
        let word = words.next()?;
        let (_, power) = SYMBOLS.iter().find(|(symbol, _)| *symbol == word)?;
        Some(Self {
            range: start..start + word.len(),
            powers: [*power, 0],
        })
    }
}

/// Whether a Korean prefix makes an ordinal of the number after `before`. Its counter may then look like a scale.
pub(super) fn ends_with_ordinal_prefix(before: &str) -> bool {
    let mut earlier = before.chars().rev();
    earlier.next().is_some_and(is_hangul_syllable) && earlier.next().is_none_or(char::is_whitespace)
}
