//! A figure of a sentence, and how another language writes it.

use std::ops::Range;

use super::conventions::Conventions;

/// Digits that belong together, and what stands beside them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Figure {
    /// From its first digit to its last, or to the end of a time's "pm".
    pub range: Range<usize>,
    /// The digits between its separators, in ASCII.
    pub groups: Vec<String>,
    /// What it is.
    pub reading: Reading,
    /// A sign with the letters of its country, as in `US$`.
    pub currency: Option<Range<usize>>,
    /// The power of ten that a word after it gives.
    pub scale: Option<usize>,
    /// Its English name, and where it ends.
    pub unit: Option<(&'static str, usize)>,
}

/// What a figure is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// A quantity, in groups of thousands.
    Amount {
        /// Whether its last group is a fraction.
        has_fraction: bool,
    },
    /// A decimal with nothing to show that it is no version or section.
    AmountOrLabel,
    /// A time of day.
    Time {
        /// From 0 to 23 if the half of the day is sure, and as written if not.
        hour: usize,
        /// From 0 to 59.
        minute: usize,
        /// Whether the text shows the half of the day.
        is_sure: bool,
    },
    /// It stays as typed: a date, a version, an address, or any number in a language that is not known.
    Code,
}

impl Figure {
    /// It as `conventions` write it, if it is an amount.
    pub fn spelling(&self, conventions: &Conventions) -> Option<String> {
        let (whole, fraction) = match self.reading {
            Reading::Amount {
                has_fraction: false,
            } => (&self.groups[..], None),
            Reading::Amount { .. } | Reading::AmountOrLabel => {
                (&self.groups[..self.groups.len() - 1], self.groups.last())
            }
            Reading::Time { .. } | Reading::Code => return None,
        };
        let mut spelling = String::new();
        let digits = whole.concat();
        for (index, digit) in digits.chars().enumerate() {
            if index > 0 && whole.len() > 1 && (digits.len() - index).is_multiple_of(3) {
                spelling.push(conventions.group);
            }
            spelling.push(digit);
        }
        Some(fraction.map_or(spelling.clone(), |fraction| {
            format!("{spelling}{}{fraction}", conventions.decimal)
        }))
    }
}
