//! A number that is said again in words, as contracts do: "60 (sixty) days".
//!
//! Models garble the words in those brackets, but not those of "sixty (60) days". So the sentence is also translated in
//! that order, and its words go into the brackets of the first translation.

use std::ops::Range;

use neroli_text::figures::{Reading, runs};
use neroli_text::words;

use super::atoms::Rule;
use super::dictionary::capitalize;
use super::mask::Masked;
use super::pairs::{Enclosure, Pair, find_pairs};
use super::rewrite::{Edit, rewrite};
use crate::translation::Translation;

/// A word comes from the spelt number if it pays it more than this share of its attention.
const LEAST_SHARE: f32 = 0.5;

/// Words whose tokens all have a higher log-probability are taken, however sure the model was of the first ones.
const SURE: f32 = -0.5;

/// A figure and the words in brackets after it, in the text that the model sees.
struct Spelt {
    figure: Range<usize>,
    words: Range<usize>,
}

/// Whether the sentence has such a number. The model's scores then decide whose words are better.
pub(crate) fn has_spelt_number(masked: &Masked) -> bool {
    !find_spelt(masked).is_empty()
}

/// The sentence with the words first and the figures in brackets, if it has such a number.
pub(super) fn with_words_first(masked: &Masked) -> Option<Masked> {
    let spelt = find_spelt(masked);
    if spelt.is_empty() {
        return None;
    }
    let mut swapped = masked.clone();
    swapped.text = rewrite(&masked.text, &swaps(masked, &spelt)).text;
    swapped.aligned = true;
    swapped.needs_scores = true;
    Some(swapped)
}

/// The edits that give `own` the words of the `swapped` sentence's translation, where the model was sure of those.
pub(super) fn better_words(masked: &Masked, own: &Translation, swapped: &Translation) -> Vec<Edit> {
    let spelt = find_spelt(masked);
    let places = rewrite(&masked.text, &swaps(masked, &spelt)).places;
    let mut own_pairs = brackets(&own.text);
    let mut swapped_pairs = brackets(&swapped.text);
    let mut edits = Vec::new();
    for (number, source_words) in spelt.iter().zip(places.iter().step_by(2)) {
        let digits = digits_of(&masked.text[number.figure.clone()]);
        let follows_figure =
            |pair: &Pair| digits_of(last_word(&own.text[..pair.opening.start])) == digits;
        let holds_figure = |pair: &Pair| digits_of(&swapped.text[held(pair)]) == digits;
        let old = take_first(&mut own_pairs, follows_figure).map(|pair| held(&pair));
        let new = take_first(&mut swapped_pairs, holds_figure)
            .and_then(|pair| words_before(swapped, &pair, source_words));
        let Some((old, new)) = old.zip(new) else {
            continue;
        };
        let new = without_word_before_figure(&swapped.text, new, &own.text[..old.start]);
        let new_words = with_case_of(
            &swapped.text[new.clone()],
            &masked.text[number.words.clone()],
        );
        let has_digits = own.text[old.clone()].contains(char::is_numeric);
        let is_better = certainty(swapped, &new) > certainty(own, &old).min(SURE);
        if own.text[old.clone()] != new_words && (has_digits || is_better) {
            edits.push((old, new_words));
        }
    }
    edits
}

fn find_spelt(masked: &Masked) -> Vec<Spelt> {
    let mut spelt = Vec::new();
    for (atom, figure) in masked.atoms.iter().zip(&masked.shown) {
        let Rule::Figure(fact) = &atom.rule else {
            continue;
        };
        let is_amount = matches!(
            fact.figure.reading,
            Reading::Amount { .. } | Reading::Unknown
        );
        if is_amount && let Some(words) = words_in_brackets(&masked.text, figure.end) {
            spelt.push(Spelt {
                figure: figure.clone(),
                words,
            });
        }
    }
    spelt
}

/// The words in the brackets that open after `end`, if they hold nothing else. A name or an acronym is no number.
fn words_in_brackets(text: &str, end: usize) -> Option<Range<usize>> {
    let inside = text[end..].trim_start().strip_prefix('(')?;
    let rest = inside.trim_start_matches(|next: char| next.is_alphabetic() || " -,".contains(next));
    let words = text.len() - inside.len()..text.len() - rest.len();
    let has_word = text[words.clone()]
        .chars()
        .nth(1)
        .is_some_and(|second| !second.is_uppercase());
    (rest.starts_with(')') && has_word).then_some(words)
}

/// Two for each number: its words take the place of its figure, and then the other way round.
fn swaps(masked: &Masked, spelt: &[Spelt]) -> Vec<Edit> {
    let mut edits = Vec::new();
    for Spelt { figure, words } in spelt {
        let lower = masked.text[words.clone()].to_lowercase();
        let in_place = if figure.start == 0 {
            capitalize(&lower)
        } else {
            lower
        };
        edits.push((figure.clone(), in_place));
        edits.push((words.clone(), masked.text[figure.clone()].to_owned()));
    }
    edits
}

/// The words right before `pair` that come from the `source` words. All that come from there must be among them.
fn words_before(
    translation: &Translation,
    pair: &Pair,
    source: &Range<usize>,
) -> Option<Range<usize>> {
    let is_from_source =
        |word: &Range<usize>| translation.attention(word).share(source) > LEAST_SHARE;
    let before: Vec<_> = words(&translation.text[..pair.opening.start]).collect();
    let last = before.last().filter(|last| is_from_source(last))?;
    let first = before.iter().position(is_from_source)?;
    // A word such as "and" may attend elsewhere, but not two in a row.
    let has_gap = before[first..]
        .windows(2)
        .any(|two| !two.iter().any(is_from_source));
    let found = before[first].start..last.end;
    let is_in_words = !translation.text[found.clone()].contains(char::is_numeric);
    (is_in_words && !has_gap).then_some(found)
}

/// A word such as "of" may attend to the number too. The first translation has it before the figure, which is near the
/// end of `own_start`.
fn without_word_before_figure(text: &str, found: Range<usize>, own_start: &str) -> Range<usize> {
    let Some((first, rest)) = text[found.clone()].split_once(' ') else {
        return found;
    };
    let is_word = |part: &&str| part.chars().all(char::is_lowercase);
    let word_before = own_start.split_whitespace().rfind(is_word);
    if word_before == Some(first) {
        found.end - rest.len()..found.end
    } else {
        found
    }
}

/// The log-probability of the least likely token in `range`.
fn certainty(translation: &Translation, range: &Range<usize>) -> f32 {
    let tokens = translation
        .boundaries
        .windows(2)
        .zip(&translation.log_probabilities);
    tokens
        .filter(|(token, _)| token[0] < range.end && range.start < token[1])
        .fold(0.0, |least, (_, &own)| least.min(own))
}

/// The `words` with a first capital only if the `model` has one.
fn with_case_of(words: &str, model: &str) -> String {
    let mut letters = words.chars();
    let first = letters.next().map(String::from).unwrap_or_default();
    if model.starts_with(char::is_uppercase) {
        first.to_uppercase() + letters.as_str()
    } else {
        first.to_lowercase() + letters.as_str()
    }
}

fn brackets(text: &str) -> Vec<Pair> {
    let mut pairs = find_pairs(text);
    pairs.retain(|pair| pair.kind == Enclosure::Brackets);
    pairs
}

fn take_first(pairs: &mut Vec<Pair>, is_wanted: impl Fn(&Pair) -> bool) -> Option<Pair> {
    let index = pairs.iter().position(is_wanted)?;
    Some(pairs.remove(index))
}

fn held(pair: &Pair) -> Range<usize> {
    pair.opening.end..pair.closing.start
}

/// The last word or number of `text`. A sign after it does not count.
fn last_word(text: &str) -> &str {
    let text = text.trim_end_matches(|last: char| !last.is_alphanumeric());
    text.rsplit(' ').next().unwrap_or(text)
}

fn digits_of(text: &str) -> String {
    runs(text).into_iter().map(|run| run.digits).collect()
}
