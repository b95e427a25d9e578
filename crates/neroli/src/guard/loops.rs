//! Finds what a translation says again and again.

use std::ops::Range;

use neroli_text::{is_unspaced, words};

use crate::translation::Translation;

/// Text of at most this many words gives a model too little to go on.
const MOST_WORDS_OF_SHORT_TEXT: usize = 3;
/// Any sentence may say a phrase this many times in a row.
const NATURAL_REPEATS: usize = 2;
/// The same for a token, of which words have doubles too.
const NATURAL_REPEATS_OF_TOKEN: usize = 3;
/// The longest phrase, in words or tokens, whose repetition is looked for.
const LONGEST_PERIOD: usize = 12;

/// A word in lower case, or a token.
struct Item {
    range: Range<usize>,
    spelling: String,
}

/// A phrase that is said once more, directly after itself.
struct Repetition {
    /// From the end of the one before.
    range: Range<usize>,
    /// How often it has now been said in a row.
    times: usize,
}

fn word_items(text: &str) -> Vec<Item> {
    words(text)
        .map(|range| Item {
            spelling: text[range.clone()].to_lowercase(),
            range,
        })
        .collect()
}

fn token_items(translation: &Translation) -> Vec<Item> {
    let ranges = translation
        .boundaries
        .windows(2)
        .map(|pair| pair[0]..pair[1]);
    ranges
        .map(|range| Item {
            spelling: translation.text[range.clone()].to_owned(),
            range,
        })
        .collect()
}

fn repetitions(items: &[Item]) -> Vec<Repetition> {
    let mut found = Vec::new();
    for period in 1..=LONGEST_PERIOD.min(items.len() / 2) {
        // How many items in a row equal those one period earlier.
        let mut matched = 0;
        for (earlier, item) in items.iter().zip(&items[period..]) {
            matched = if item.spelling == earlier.spelling {
                matched + 1
            } else {
                0
            };
            if matched > 0 && matched % period == 0 {
                found.push(Repetition {
                    range: earlier.range.end..item.range.end,
                    times: matched / period + 1,
                });
            }
        }
    }
    found
}

fn most_times(repetitions: &[Repetition]) -> usize {
    repetitions
        .iter()
        .map(|again| again.times)
        .max()
        .unwrap_or(1)
}

/// In a script without spaces, no text counts as having few words.
pub(super) fn has_at_most_words(source: &str, most: usize) -> bool {
    words(source).nth(most).is_none() && !source.contains(is_unspaced)
}

/// How often the search may let a phrase stand in a row. After a loop in a long sentence the rest is often missing,
/// so the search must leave it. A short text's loop is simply cut.
pub(crate) fn most_repeats(source: &str) -> Option<usize> {
    if has_at_most_words(source, MOST_WORDS_OF_SHORT_TEXT) {
        return None;
    }
    Some(most_times(&repetitions(&word_items(source))).max(NATURAL_REPEATS))
}

/// What the translation repeats more often than the source repeats anything.
pub(super) fn loops(source: &str, translation: &Translation) -> Vec<Range<usize>> {
    let text = &translation.text;
    let mut excess = repetitions(&word_items(text));
    if !excess.is_empty() {
        let is_only_doubled = most_times(&excess) <= NATURAL_REPEATS;
        let natural = if has_at_most_words(source, MOST_WORDS_OF_SHORT_TEXT) {
            1
        } else {
            NATURAL_REPEATS
        };
        let allowed = most_times(&repetitions(&word_items(source))).max(natural);
        excess.retain(|again| {
            again.times > allowed && (!is_only_doubled || is_restart(text, &again.range))
        });
    }
    // A loop inside a word, or in a script without spaces, shows in the tokens, and runs to the length limit.
    if excess.is_empty() && !translation.ended {
        excess = repetitions(&token_items(translation));
        excess.retain(|again| again.times > NATURAL_REPEATS_OF_TOKEN);
    }
    excess
        .into_iter()
        .map(|again| with_closing_bracket(text, again.range))
        .collect()
}

/// In "Word (Word)", the bracket that closes goes with the one that opens.
fn with_closing_bracket(text: &str, again: Range<usize>) -> Range<usize> {
    let is_left_open = text[again.clone()].contains('(') && !text[again.clone()].contains(')');
    again.start..again.end + usize::from(is_left_open && text[again.end..].starts_with(')'))
}

/// Whether a phrase that is said `again` is the model starting over. Languages double a word by their grammar ("nous
/// nous souvenons", "anak-anak"), but then the second has no capital, and a sign ties it or the sentence goes on.
fn is_restart(text: &str, again: &Range<usize>) -> bool {
    let second = &text[again.clone()];
    let is_tied = !second.contains(char::is_whitespace);
    let is_last = !text[again.end..].contains(char::is_alphanumeric);
    !is_tied
        && (is_last
            || words(second).nth(1).is_some()
            || second.trim_start().starts_with(char::is_uppercase))
}
