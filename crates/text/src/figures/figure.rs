//! A figure of a sentence, its value, and how another language writes it.

use std::ops::Range;

use super::beside::Beside;
use super::conventions::Conventions;

/// A value counts in units of ten to the minus this power, so that it is exact.
pub(super) const VALUE_DECIMALS: usize = 9;
const GROUP_DIGITS: usize = 3;

/// Digits that belong together, and what stands beside them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Figure {
    /// From its first digit to its last, or to the end of a time's "pm".
    pub range: Range<usize>,
    /// The digits between its separators, in ASCII.
    pub groups: Vec<String>,
    /// What it is.
    pub reading: Reading,
    /// Its sign, currency, scale and unit.
    pub beside: Beside,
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
    /// A number with separators in a language that is not known, so that `3.875` may be two things.
    Unknown,
    /// A time of day.
    Time {
        /// From 0 to 23 if the half of the day is sure, and as written if not.
        hour: usize,
        /// From 0 to 59.
        minute: usize,
        /// Whether the text shows the half of the day.
        is_sure: bool,
    },
    /// It stays as typed: a date, a version, a section or an address.
    Code,
}

impl Figure {
    /// It as `conventions` write it, if it is an amount.
    pub fn spelling(&self, conventions: &Conventions) -> Option<String> {
        let (whole, fraction) = self.whole_and_fraction()?;
        let mut spelling = whole.concat();
        if whole.len() > 1 {
            spelling = in_thousands(&spelling).join(&conventions.group.to_string());
        }
        if !fraction.is_empty() {
            spelling.push(conventions.decimal);
            spelling.push_str(fraction);
        }
        Some(spelling)
    }

    /// It and its scale in digits alone, if that is a whole number: 3,500,000 for 3.5 million.
    pub fn spelling_in_full(&self, conventions: &Conventions) -> Option<String> {
        let groups = groups_of(self.value()?)?;
        Some(groups.join(&conventions.group.to_string()))
    }

    /// What an amount is worth with its scale, for comparing it with another.
    pub fn value(&self) -> Option<u128> {
        self.value_with_power(self.beside.power().unwrap_or(0))
    }

    /// What it would be worth with another scale.
    pub fn value_with_power(&self, power: usize) -> Option<u128> {
        let (whole, fraction) = self.whole_and_fraction()?;
        let digits: u128 = (whole.concat() + fraction).parse().ok()?;
        let zeros = (power + VALUE_DECIMALS).checked_sub(fraction.len())?;
        digits.checked_mul(power_of_ten(zeros)?)
    }

    /// The groups before an amount's decimal separator, and the digits after it.
    fn whole_and_fraction(&self) -> Option<(&[String], &str)> {
        match self.reading {
            Reading::Amount {
                has_fraction: false,
            } => Some((&self.groups, "")),
            Reading::Amount { .. } | Reading::AmountOrLabel => {
                let (fraction, whole) = self.groups.split_last()?;
                Some((whole, fraction))
            }
            Reading::Unknown | Reading::Time { .. } | Reading::Code => None,
        }
    }
}

pub(super) fn power_of_ten(power: usize) -> Option<u128> {
    10_u128.checked_pow(power.try_into().ok()?)
}

/// The groups of thousands of a `value` that is a whole number.
pub(super) fn groups_of(value: u128) -> Option<Vec<String>> {
    let one = power_of_ten(VALUE_DECIMALS)?;
    let whole = value.is_multiple_of(one).then_some(value / one)?;
    Some(in_thousands(&u64::try_from(whole).ok()?.to_string()))
}

fn in_thousands(digits: &str) -> Vec<String> {
    let groups = digits.as_bytes().rchunks(GROUP_DIGITS).rev();
    groups
        .map(|group| group.iter().copied().map(char::from).collect())
        .collect()
}
