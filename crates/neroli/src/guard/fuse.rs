//! Lets hidden atoms take in what belongs to them, so that the model sees few stand-ins and no stumps of words.

use std::ops::Range;

use neroli_text::{ATOM, is_word_character};

use super::atoms::{Atom, Rule};

/// An ending or a unit, as in `{n}th` and `%dMB`, has at most this many letters.
const LONGEST_AFFIX: usize = 2;

/// Adds to hidden atoms the affixes and names that they touch, and joins those that only spaces separate.
pub(super) fn fuse(text: &str, atoms: Vec<Atom>) -> Vec<Atom> {
    let mut fused: Vec<Atom> = Vec::with_capacity(atoms.len());
    let mut atoms = atoms.into_iter().peekable();
    while let Some(mut atom) = atoms.next() {
        let previous_end = fused.last().map_or(0, |last| last.range.end);
        let next_start = atoms.peek().map_or(text.len(), |next| next.range.start);
        if is_copied(&atom) && !matches!(atom.rule, Rule::Ornament | Rule::Sign(_)) {
            atom.range = with_affixes(text, atom.range, previous_end..next_start);
        }
        let follows_closely = text[previous_end..atom.range.start]
            .trim_matches(' ')
            .is_empty();
        match fused.last_mut() {
            Some(last) if is_copied(last) && is_copied(&atom) && follows_closely => {
                last.range.end = atom.range.end
            }
            _ => fused.push(atom),
        }
    }
    fused
}

/// Whether its stand-in gives way to its own text. A term and a figure are written in another way.
fn is_copied(atom: &Atom) -> bool {
    atom.hidden && !matches!(atom.rule, Rule::Term(_) | Rule::Figure(_))
}

/// The range of an `atom`, with the words that touch it and belong to it, as far as they lie within its `room`.
fn with_affixes(text: &str, mut atom: Range<usize>, room: Range<usize>) -> Range<usize> {
    let own = &text[atom.clone()];
    let before = &text[room.start..atom.start];
    let prefix = &before[before.trim_end_matches(is_word_character).len()..];
    let after = &text[atom.end..room.end];
    let suffix = &after[..after.len() - after.trim_start_matches(is_word_character).len()];
    if belongs_to(prefix, own) {
        atom.start -= prefix.len();
    }
    if belongs_to(suffix, own) {
        atom.end += suffix.len();
    }
    atom
}

/// Whether a word that touches `atom` is part of it.
fn belongs_to(word: &str, atom: &str) -> bool {
    let is_short = word.chars().count() <= LONGEST_AFFIX;
    let is_markup = atom.starts_with(['<', '[', '(', '\\', '&'])
        || atom.starts_with("{%")
        || atom.starts_with(is_invisible);
    if is_markup {
        return false;
    }
    let is_placeholder = atom.starts_with(|first: char| first.is_ascii() || first == ATOM);
    if is_placeholder {
        let is_capitalised =
            word.starts_with(char::is_uppercase) && word.ends_with(char::is_lowercase);
        return (is_short && !is_capitalised)
            || word.contains(|character: char| character.is_ascii_digit());
    }
    // A rare character may be part of a name. But in other scripts the word is one to translate, as in `км²`.
    word.chars().all(is_latin_or_greek) && (is_short || !word.starts_with(char::is_lowercase))
}

/// A mark of direction, or a joiner.
fn is_invisible(sign: char) -> bool {
    matches!(sign, '\u{61C}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2069}')
}

/// Cyrillic is the first script after them, and they have two further blocks.
fn is_latin_or_greek(letter: char) -> bool {
    letter < '\u{400}' || ('\u{1E00}'..='\u{1FFF}').contains(&letter)
}
