//! Phrases in brackets that are no part of a sentence, such as the sounds of subtitles: `[wind blowing]`.
//!
//! Between brackets, models expect a name or a gloss, and copy or garble a phrase that they know well without them.

use std::ops::Range;

use neroli_text::{is_space, words};

use super::rewrite::Edit;

const MOST_WORDS: usize = 6;
/// Less is a label such as `(b)`, or an editor's `[The]`.
const FEWEST_LETTERS: usize = 4;
const ENDS_OF_SENTENCE: [char; 4] = ['.', '!', '?', '…'];

/// Those of a `sentence`, with their brackets. A remark that the sentence goes on from, or leads into, is not one.
pub(super) fn find_sounds(sentence: &str) -> Vec<Range<usize>> {
    let mut sounds = Vec::new();
    let first_word = sentence.find(char::is_alphanumeric).unwrap_or(0);
    for (start, _) in sentence.match_indices(['[', '(']) {
        let Some(len) = sound_len(&sentence[start..]) else {
            continue;
        };
        let (before, after) = (&sentence[..start], &sentence[start + len..]);
        let follows_sound = sounds
            .last()
            .is_some_and(|last: &Range<usize>| sentence[last.end..start].trim_start().is_empty());
        if (start < first_word || follows_sound || ends_turn(before)) && starts_anew(after) {
            sounds.push(start..start + len);
        }
    }
    sounds
}

/// Whether all of a `field` is one.
pub(super) fn is_sound(field: &str) -> bool {
    sound_len(field) == Some(field.len())
}

/// Gives a `translation` the brackets of its `sound` in place of any closing sign, and a small first letter if the
/// sound has one and the target's language allows it.
pub(super) fn enclose(sound: &str, translation: &str, capitalises_nouns: bool) -> Vec<Edit> {
    let (opening, rest) = sound.split_at(1);
    let closing = &sound[sound.len() - 1..];
    let end = translation
        .trim_end_matches(['.', ':', ',', ' ', '。', '：'])
        .len();
    let mut edits = vec![
        (0..0, opening.to_owned()),
        (end..translation.len(), closing.to_owned()),
    ];
    if let Some(first) = words(translation).next()
        && rest.starts_with(char::is_lowercase)
        && !capitalises_nouns
    {
        let word = &translation[first.clone()];
        // A name or an acronym of the source keeps its case.
        if words(sound).all(|own| sound[own] != *word) {
            edits.push((first, word.to_lowercase()));
        }
    }
    edits
}

fn sound_len(text: &str) -> Option<usize> {
    let closing = match text.chars().next()? {
        '[' => ']',
        '(' => ')',
        _ => return None,
    };
    let is_of_phrase = |own: char| own.is_alphabetic() || is_space(own) || ",-'’".contains(own);
    let phrase = &text[1..1 + text[1..].find(|own| !is_of_phrase(own))?];
    let is_numeral = phrase.chars().all(|letter| "ivxIVX".contains(letter));
    let is_phrase = phrase.starts_with(char::is_alphabetic)
        && phrase.chars().count() >= FEWEST_LETTERS
        && words(phrase).nth(MOST_WORDS).is_none()
        && !is_numeral;
    (is_phrase && text[1 + phrase.len()..].starts_with(closing)).then_some(phrase.len() + 2)
}

/// Whether it ends with a sentence, or with a speaker's name in capitals, and then a space.
fn ends_turn(before: &str) -> bool {
    let Some(before) = before.strip_suffix(is_space) else {
        return false;
    };
    let is_speaker = before
        .strip_suffix(':')
        .is_some_and(|name| name.ends_with(char::is_uppercase));
    is_speaker || before.ends_with(ENDS_OF_SENTENCE)
}

/// Whether nothing follows, or else a space and a new sentence.
fn starts_anew(after: &str) -> bool {
    let next = after.trim_start_matches(|own| is_space(own) || "\"“‘'¿¡-–—♪.…".contains(own));
    let is_new =
        next.is_empty() || next.starts_with(char::is_uppercase) || next.starts_with(['[', '(']);
    after.is_empty() || (after.starts_with(is_space) && is_new)
}
