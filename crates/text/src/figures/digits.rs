//! Runs of digits, in any script.

use std::ops::Range;

use icu_properties::CodePointMapData;
use icu_properties::props::GeneralCategory;

/// What may stand between a number and its sign or unit.
const SPACES: [char; 4] = [' ', '\u{A0}', '\u{202F}', '\u{2009}'];

/// Digits in a row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    /// In bytes.
    pub range: Range<usize>,
    /// In ASCII.
    pub digits: String,
}

/// The runs of `text`, in order.
pub fn runs(text: &str) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for (at, character) in text.char_indices() {
        let Some(digit) = ascii_digit(character) else {
            continue;
        };
        let end = at + character.len_utf8();
        match runs.last_mut() {
            Some(last) if last.range.end == at => {
                last.range.end = end;
                last.digits.push(digit);
            }
            _ => runs.push(Run {
                range: at..end,
                digits: digit.into(),
            }),
        }
    }
    runs
}

/// The length of the digits that start `text`, in bytes.
pub(super) fn digits_len(text: &str) -> usize {
    text.find(|next| ascii_digit(next).is_none())
        .unwrap_or(text.len())
}

pub(super) fn in_ascii(digits: &str) -> String {
    digits.chars().filter_map(ascii_digit).collect()
}

pub(super) fn ascii_digit(character: char) -> Option<char> {
    if character < '٠' {
        return Some(character).filter(char::is_ascii_digit);
    }
    // Unicode keeps each script's digits together, from zero to nine.
    let is_digit = |code: &u32| {
        CodePointMapData::<GeneralCategory>::new().get32(*code) == GeneralCategory::DecimalNumber
    };
    let place = (0..=u32::from(character))
        .rev()
        .take_while(is_digit)
        .count()
        .checked_sub(1)?;
    char::from_digit(place as u32 % 10, 10)
}

/// A space or an apostrophe, as may stand between groups of thousands in any language.
pub fn is_neutral_group(separator: &str) -> bool {
    matches!(
        separator,
        " " | "\u{A0}" | "\u{202F}" | "\u{2009}" | "'" | "’" | "٬"
    )
}

/// A full stop or a comma, which is a decimal separator in one language and divides thousands in another.
pub fn is_point(separator: &str) -> bool {
    matches!(separator, "." | "," | "٫" | "，" | "．")
}

/// `text` without one space at its start.
pub fn after_space(text: &str) -> &str {
    text.strip_prefix(SPACES).unwrap_or(text)
}

/// `text` without one space at its end.
pub fn before_space(text: &str) -> &str {
    text.strip_suffix(SPACES).unwrap_or(text)
}
