//! Undoes in a translation what only its form for the model had: a colon, and small letters for capitals.

use std::ops::Range;

use neroli_text::{ATOM, is_space, words};

use super::dictionary::capitalize;
use super::mask::Masked;
use super::rewrite::{Edit, edit};
use crate::translation::Translation;

/// A shorter word that was lowered is mostly an article or a preposition, which the target may have by chance.
const SHORTEST_RESTORED: usize = 3;
/// With its full stop.
const LONGEST_ABBREVIATION: usize = 4;

pub(super) fn remove_added_colon(masked: &Masked, translation: &mut Translation) {
    if !masked.has_added_colon {
        return;
    }
    let text = &translation.text;
    let mut kept = text.trim_end_matches(|last| is_space(last) || matches!(last, ':' | '：'));
    // The model may close it with another sign. But after a short word, a full stop may be that of an abbreviation.
    if kept.len() == text.len() && !kept.ends_with("..") && !masked.text.ends_with(".:") {
        let last_word = kept.rsplit(is_space).next().unwrap_or_default();
        let is_abbreviation = last_word.chars().count() <= LONGEST_ABBREVIATION;
        kept = kept
            .strip_suffix([';', ',', '。'])
            .or(kept.strip_suffix('.').filter(|_| !is_abbreviation))
            .unwrap_or(kept);
    }
    if kept.len() < text.len() && !kept.is_empty() {
        edit(translation, &[(kept.len()..text.len(), String::new())]);
    }
}

/// A word that was lowered and has come back as it was is a name after all.
pub(super) fn restore_names(sentence: &str, masked: &Masked, translation: &mut Translation) {
    let mut edits: Vec<Edit> = Vec::new();
    for name in masked.lowered.iter().map(|range| &sentence[range.clone()]) {
        if name.chars().count() < SHORTEST_RESTORED {
            continue;
        }
        let lower = name.to_lowercase();
        let is_copy = |word: &Range<usize>| {
            translation.text[word.clone()] == lower && edits.iter().all(|(own, _)| own != word)
        };
        let copy = words(&translation.text).find(is_copy);
        edits.extend(copy.map(|word| (word, name.to_owned())));
    }
    edit(translation, &edits);
}

/// Gives the translation a capital at its start if the source has one there.
pub(super) fn restore_first_capital(sentence: &str, translation: &mut Translation) {
    let (Some(own), Some(first)) = (first_word(sentence), first_word(&translation.text)) else {
        return;
    };
    let word = &translation.text[first.clone()];
    // `iPhone` and `npm` have a case of their own.
    let is_as_in_source = || words(sentence).any(|other| sentence[other] == *word);
    // A number that has moved to the front, as in Finnish "64-vuotias", is no numbering.
    let follows_moved_number = translation.text[..first.start].contains(char::is_numeric)
        && !sentence[..own.start].contains(char::is_numeric);
    if sentence[own].starts_with(char::is_uppercase)
        && !follows_moved_number
        && word.chars().all(char::is_lowercase)
        && !is_as_in_source()
    {
        let capitalised = capitalize(word);
        edit(translation, &[(first, capitalised)]);
    }
}

/// The word that starts a text, after any signs and numbering such as `1.`. There is none after a count, as in `5 Tips`.
fn first_word(text: &str) -> Option<Range<usize>> {
    let first = words(text).find(|word| text[word.clone()].starts_with(char::is_alphabetic))?;
    let before = &text[..first.start];
    let last = before.trim_end_matches(is_space).chars().next_back();
    let is_counted = before.contains(char::is_numeric)
        && !matches!(last, Some('.' | ')' | ':' | '-' | '–' | '—'));
    (!is_counted && !before.contains(ATOM)).then_some(first)
}
