//! What stands beside a number: a currency, a scale or a unit.

use std::ops::Range;

use super::conventions::{Conventions, Measure};
use crate::characters::{is_currency, is_word_character};

/// The scale or unit after the number that ends at `end`, and where that ends.
pub fn measure_after(
    text: &str,
    end: usize,
    conventions: &Conventions,
) -> Option<(Measure, usize)> {
    let word = text[end..]
        .strip_prefix([' ', '\u{A0}', '\u{202F}', '-'])
        .unwrap_or(&text[end..]);
    conventions
        .measure_at(word)
        .map(|(measure, len)| (measure, text.len() - word.len() + len))
}

/// The currency sign before or after `range`, with its country.
pub fn currency_beside(text: &str, range: &Range<usize>) -> Option<Range<usize>> {
    let country_start = |sign: usize| {
        let start = text[..sign]
            .trim_end_matches(|letter: char| letter.is_ascii_uppercase())
            .len();
        if sign - start <= 3 { start } else { sign }
    };
    let before = text[..range.start]
        .strip_suffix([' ', '\u{A0}', '\u{202F}'])
        .unwrap_or(&text[..range.start]);
    if let Some(rest) = before.strip_suffix(is_currency).filter(|rest| {
        !rest
            .trim_end()
            .ends_with(|last: char| last.is_ascii_digit())
            || before.len() == range.start
    }) {
        return Some(country_start(rest.len())..before.len());
    }
    let after = text[range.end..]
        .strip_prefix([' ', '\u{A0}', '\u{202F}'])
        .unwrap_or(&text[range.end..]);
    let rest = after.strip_prefix(is_currency)?;
    // In "in 2019 $5" the sign belongs to the next number.
    (!rest.starts_with(is_word_character))
        .then(|| text.len() - after.len()..text.len() - rest.len())
}
