//! The units in which terms are compared with text, and their spelling and case.

use icu_normalizer::properties::{CanonicalDecomposition, Decomposed};

use crate::characters::{SOFT_HYPHEN, is_combining, is_name_character};
use crate::punctuation::{is_line_end, is_space};

/// The length of the word, the run of spaces or the single other character that starts `text`.
pub(super) fn unit_len(text: &str) -> usize {
    let mut characters = text.chars();
    let Some(first) = characters.next() else {
        return 0;
    };
    let rest = characters.as_str();
    let end = if is_space(first) {
        rest.find(|c| !is_space(c))
    } else {
        let in_word = is_name_character(first);
        rest.find(|c| !(is_combining(c) || (in_word && is_name_character(c))))
    };
    first.len_utf8() + end.unwrap_or(rest.len())
}

pub(super) fn has_blank_line(unit: &str) -> bool {
    unit.starts_with(is_space)
        && unit.matches(is_line_end).count() - unit.matches("\r\n").count() > 1
}

/// Drops the differences that typography makes, and the two ways to encode an accent.
fn plain(text: &str, mut emit: impl FnMut(char)) {
    for character in text.chars() {
        match character {
            SOFT_HYPHEN => {}
            '’' => emit('\''),
            '\u{2010}' | '\u{2011}' => emit('-'),
            _ if character.is_ascii() => emit(character),
            _ => decompose(character, &mut emit),
        }
    }
}

/// A letter and then each of its accents.
fn decompose(character: char, emit: &mut dyn FnMut(char)) {
    match CanonicalDecomposition::new().decompose(character) {
        Decomposed::Default => emit(character),
        Decomposed::Singleton(same) => decompose(same, emit),
        Decomposed::Expansion(first, second) => {
            decompose(first, emit);
            decompose(second, emit);
        }
    }
}

/// Writes to `key` what a unit has in common with its other cases.
pub(super) fn fold(unit: &str, key: &mut String) {
    key.clear();
    if unit.starts_with(is_space) {
        key.push(' ');
    } else {
        // Upper case, because it also unites ß with ss and ς with σ.
        plain(unit, |character| key.extend(character.to_uppercase()));
    }
}

pub(super) fn single_spaced(text: &str) -> String {
    text.split(is_space)
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// The form in which a term is stored and looked up.
pub(super) fn spelling(text: &str) -> String {
    let mut spelling = String::new();
    plain(&single_spaced(text), |character| spelling.push(character));
    spelling
}

/// Whether capitals only start words, as in a sentence or a title, and one starts the first.
pub(super) fn is_capitalised(text: &str) -> bool {
    let is_inner_capital = |(a, b): (char, char)| a.is_alphabetic() && b.is_uppercase();
    text.chars()
        .find(|c| c.is_alphabetic())
        .is_some_and(char::is_uppercase)
        && !text.chars().zip(text.chars().skip(1)).any(is_inner_capital)
}

/// Gives `text` a capital, unless its first word has a case of its own, as "iPhone" does.
pub(super) fn capitalise(text: &str) -> String {
    let (start, rest) = text.split_at(text.find(char::is_alphanumeric).unwrap_or(0));
    if rest[..unit_len(rest)].contains(char::is_uppercase) {
        return text.to_owned();
    }
    let (first, rest) = rest.split_at(rest.ceil_char_boundary(1));
    format!("{start}{}{rest}", first.to_uppercase())
}
