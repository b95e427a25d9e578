//! Finds where a long sentence is best cut in two.

use std::cmp::Reverse;
use std::ops::Range;

use crate::characters::{Bracket, bracket};
use crate::punctuation::{ends_clause, is_space};
use crate::wrap::is_between_words;

/// Neither half has less than this share of the tokens.
const SMALLEST_SHARE: usize = 5;
/// An enumerator, such as `(viii)`, has at most this many letters or digits.
const LONGEST_ENUMERATOR: usize = 4;

/// What a cut follows, from the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Break {
    /// Any word.
    Word,
    /// A comma outside brackets.
    Comma,
    /// A semicolon or a colon outside brackets, or a comma before an enumerator such as `(b)`.
    Clause,
}

/// The token that starts the second half of a `part` of the tokens, if there is a break near its middle that is at
/// least as good as `worst`. `boundaries` has the offset in `text` where each token starts, and where the last ends.
pub fn halve(text: &str, boundaries: &[usize], part: Range<usize>, worst: Break) -> Option<usize> {
    let middle = part.start + part.len() / 2;
    let margin = part.len().div_ceil(SMALLEST_SHARE);
    let mut open_brackets = 0_usize;
    let mut best = None;
    for token in part.start + 1..=part.end.saturating_sub(margin) {
        let Some(last) = text.get(boundaries[token - 1]..boundaries[token]) else {
            continue;
        };
        for sign in last.chars().filter_map(bracket) {
            open_brackets = if sign == Bracket::Opening {
                open_brackets + 1
            } else {
                open_brackets.saturating_sub(1)
            };
        }
        if token < part.start + margin || !is_between_words(text, boundaries, token) {
            continue;
        }
        let kind = if open_brackets > 0 {
            Break::Word
        } else {
            break_at(text, boundaries[token])
        };
        if kind >= worst {
            best = best.max(Some((kind, Reverse(token.abs_diff(middle)), token)));
        }
    }
    best.map(|(_, _, token)| token)
}

fn break_at(text: &str, offset: usize) -> Break {
    let (before, after) = text.split_at(offset);
    match before.trim_end_matches(is_space).chars().next_back() {
        Some(';' | ':' | '；' | '：' | '؛') => Break::Clause,
        Some(sign) if ends_clause(sign) && starts_with_enumerator(after) => Break::Clause,
        Some(sign) if ends_clause(sign) => Break::Comma,
        _ if starts_with_enumerator(after) => Break::Comma,
        _ => Break::Word,
    }
}

fn starts_with_enumerator(text: &str) -> bool {
    after_enumerator(text.trim_start_matches(is_space)).is_some()
}

/// What follows the `(b) `, `(iv) ` or `(2) ` that starts `text`, if one does.
pub fn after_enumerator(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('(')?;
    let len = inside.bytes().take_while(u8::is_ascii_alphanumeric).count();
    let (label, rest) = inside.split_at(len);
    let is_number = len <= 2 && label.bytes().all(|byte| byte.is_ascii_digit());
    let is_numeral = label.bytes().all(|byte| b"ivx".contains(&byte));
    let is_label = (1..=LONGEST_ENUMERATOR).contains(&len) && (len == 1 || is_number || is_numeral);
    let rest = rest
        .strip_prefix(')')
        .filter(|rest| is_label && rest.starts_with(is_space))?;
    Some(rest.trim_start_matches(is_space))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each word and each sign after one is a token.
    fn second_half(text: &str, worst: Break) -> Option<&str> {
        let starts = text.match_indices([' ', ',', ';']).map(|(at, _)| at);
        let boundaries: Vec<usize> = [0].into_iter().chain(starts).chain([text.len()]).collect();
        let token = halve(text, &boundaries, 0..boundaries.len() - 1, worst)?;
        Some(text[boundaries[token]..].trim_start())
    }

    #[test]
    fn a_clause_is_preferred_to_a_comma_and_that_to_a_word() {
        assert_eq!(
            second_half("a b c; d e, f g h i j", Break::Comma),
            Some("d e, f g h i j")
        );
        assert_eq!(
            second_half("a b c, d e, f g, (b) i j", Break::Comma),
            Some("(b) i j")
        );
        assert_eq!(
            second_half("a b c, d (e, f) g h i j", Break::Comma),
            Some("d (e, f) g h i j")
        );
        assert_eq!(second_half("a; b c d e f g h i j k l", Break::Comma), None);
        assert_eq!(second_half("a b c d e f", Break::Word), Some("d e f"));
    }
}
