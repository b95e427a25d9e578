//! Catches translations that loop, that say far more than a word or two can, or that say nothing.

use std::ops::Range;

use neroli_text::{is_word_character, reading_length, words};

use super::loops::{has_at_most_words, loops};
use super::rewrite::{Edit, edit};
use crate::RepairKind;
use crate::translation::Translation;

/// After a source of at most this many words, a model may go on by itself.
const MOST_WORDS_INVENTED_ON: usize = 2;
/// After one of at most this many, it may add a remark in brackets.
const MOST_WORDS_GLOSSED: usize = 6;
/// What a translation may spend on prepositions and the like, as in "tipos de letra" for "fonts".
const SPARE_LETTERS: usize = 4;
/// A source with fewer letters may well be one word in another language.
const SHORTEST_MEASURED: usize = 30;

/// Whether it has more than twice the words and the letters of a very short source.
fn invents(source: &str, translation: &Translation) -> bool {
    let text = &translation.text;
    has_at_most_words(source, MOST_WORDS_INVENTED_ON)
        && words(text).count() > 2 * words(source).count()
        && reading_length(text) > 2 * reading_length(source) + SPARE_LETTERS
}

/// Between any two languages, a translator's sentence has more than two fifths of the length of its source.
fn is_far_too_short(source: &str, target: &str) -> bool {
    let length = reading_length(source);
    length >= SHORTEST_MEASURED && 5 * reading_length(target) < 2 * length
}

/// Whether the model seems to have passed over a part of the source.
pub(super) fn lacks_part(source: &str, translation: &Translation) -> bool {
    translation.skipped.is_some() || is_far_too_short(source, &translation.text)
}

fn is_empty(translation: &Translation) -> bool {
    !translation.text.contains(char::is_alphanumeric)
}

/// The fault, if any, that cutting cannot mend.
pub(super) fn needs_search(source: &str, translation: &Translation) -> Option<RepairKind> {
    if is_empty(translation) {
        Some(RepairKind::Omission)
    } else if invents(source, translation) && run_on(source, translation).is_none() {
        Some(RepairKind::Invention)
    } else {
        None
    }
}

pub(super) fn is_mendable(source: &str, translation: &Translation) -> bool {
    needs_search(source, translation).is_none() || gloss(source, translation).is_some()
}

pub(super) fn is_sound(source: &str, translation: &Translation) -> bool {
    !is_empty(translation) && !invents(source, translation) && loops(source, translation).is_empty()
}

/// Mends what is left by cutting, or by giving the source back, and says what was wrong.
pub(super) fn mend(source: &str, translation: &mut Translation) -> Vec<RepairKind> {
    if is_empty(translation) && source.contains(char::is_alphanumeric) {
        *translation = Translation::identity(source);
        return vec![RepairKind::Omission];
    }
    let mut repairs = Vec::new();
    let repeated = loops(source, translation);
    if translation.left_loop || !repeated.is_empty() {
        cut(translation, repeated);
        repairs.push(RepairKind::Repetition);
    }
    for find_invention in [gloss, run_on] {
        if let Some(invented) = find_invention(source, translation) {
            cut(translation, [invented]);
            repairs.push(RepairKind::Invention);
        }
    }
    if is_far_too_short(source, &translation.text) {
        repairs.push(RepairKind::Short);
    }
    repairs
}

fn cut(translation: &mut Translation, ranges: impl IntoIterator<Item = Range<usize>>) {
    let edits: Vec<Edit> = ranges
        .into_iter()
        .map(|range| (range, String::new()))
        .collect();
    edit(translation, &edits);
}

/// A closing remark in brackets that nothing in a short source calls for, such as Wikipedia's "(in English)". The
/// model may break off inside it.
fn gloss(source: &str, translation: &Translation) -> Option<Range<usize>> {
    let target = &translation.text;
    let opening = target.rfind('(')?;
    let end = target.trim_end_matches('.').len();
    let is_followed_by_more = target[opening..]
        .find(')')
        .is_some_and(|closing| opening + closing + 1 < end);
    let start = target[..opening].trim_end().len();
    if is_followed_by_more || start == 0 || !has_at_most_words(source, MOST_WORDS_GLOSSED) {
        return None;
    }
    if is_called_for(source, &target[..start], &target[start..end]) {
        return None;
    }
    // One full stop is enough.
    Some(if target[..start].ends_with('.') {
        start..target.len()
    } else {
        start..end
    })
}

/// Whether a `remark` in brackets may say something of the source that the `rest` of its translation does not.
fn is_called_for(source: &str, rest: &str, remark: &str) -> bool {
    let has_signs_but = |text: &str, plain: &str| {
        text.contains(|sign| !is_word_character(sign) && !plain.contains(sign))
    };
    let source_has_remark =
        has_signs_but(source, " .'!?-") || source.contains(" -") || source.contains("- ");
    let lower_source = source.to_lowercase();
    let lower_remark = remark.to_lowercase();
    let quotes_source = words(&lower_remark)
        .any(|word| word.len() > 2 && lower_source.contains(&lower_remark[word]));
    let is_ending = remark.starts_with('(');
    let is_acronym = remark.contains(char::is_uppercase) && !remark.contains(char::is_lowercase);
    let is_rest_short = words(rest).count() < words(source).count()
        && 4 * reading_length(rest) < 3 * reading_length(source);
    source_has_remark
        || has_signs_but(remark, " ()-")
        || quotes_source
        || is_ending
        || is_acronym
        || is_rest_short
}

/// The clause that a model adds after a word or two, as if a sentence had begun.
fn run_on(source: &str, translation: &Translation) -> Option<Range<usize>> {
    if !has_at_most_words(source, MOST_WORDS_INVENTED_ON) || source.contains([',', ';', ':', '(']) {
        return None;
    }
    let text = &translation.text;
    let (before, clause) = text.split_at(text.find([',', '('])?);
    let is_in_number = clause[1..].starts_with(|next: char| next.is_ascii_digit());
    if is_in_number || !before.contains(char::is_alphabetic) {
        return None;
    }
    let is_left_open = clause.starts_with('(') && !clause.contains(')');
    let dangles = text.ends_with(',') || is_left_open || invents(source, translation);
    dangles.then(|| before.trim_end().len()..text.trim_end_matches(['.', '!', '?']).len())
}
