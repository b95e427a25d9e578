//! Words, as the guards and the placing of marks see them.

use std::ops::Range;

use neroli_text::{is_combining, is_unspaced};

pub(super) const SOFT_HYPHEN: char = '\u{AD}';

/// A letter or digit of a script with spaces, or something invisible that belongs to one.
pub(crate) fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || (!character.is_ascii()
            && !is_unspaced(character)
            && !is_raised(character)
            && (character.is_alphanumeric()
                || is_combining(character)
                || matches!(character, SOFT_HYPHEN | '\u{200B}' | '\u{200C}' | '\u{2060}')))
}

/// A raised, lowered or composed sign, which normalisation would flatten into plain letters or digits.
pub(super) fn is_raised(character: char) -> bool {
    matches!(character, '²' | '³' | '¹' | '¼'..='¾' | 'µ' | '⁰'..='₟' | '℀'..='↋' | '①'..='⓿' | '𝐀'..='𝟿')
}

/// The runs of word characters.
pub(crate) fn words(text: &str) -> impl Iterator<Item = Range<usize>> + Clone {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(is_word_character)?;
        end = text[start..].find(|character| !is_word_character(character)).map_or(text.len(), |len| start + len);
        Some(start..end)
    })
}

pub(super) fn overlap(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start < other.end && other.start < one.end
}
