//! Finds the words that a steered translation has passed over.
//!
//! A model that is led into another order of words can lose its place.

use std::ops::Range;
use std::slice;
use std::sync::Arc;

use super::{Precedent, Units, attention_on};
use crate::translation::Translation;

/// A shorter word is seldom more than grammar.
const SHORTEST_BYTES: usize = 3;
/// A word with less [`coverage`] has no translation.
const LEAST_COVERAGE: f32 = 0.3;
/// A word of the plain translation surely comes from one that it pays this much attention.
const SURE_SHARE: f32 = 0.6;
/// Words that start with so many of the same letters are taken for forms of one.
const STEM_LETTERS: usize = 5;

/// The words of the `sentence` that seem to have no translation, though no entry does without theirs.
pub(crate) fn find_omissions(
    sentence: &str,
    steered: &Translation,
    precedents: &[Arc<Precedent>],
) -> Vec<Range<usize>> {
    let (source, target) = (Units::new(sentence), Units::new(&steered.text));
    let is_dispensable = |word: &str| {
        precedents.iter().any(|entry| {
            let mut places = entry.source.words().filter(|own| own.1 == word);
            places.any(|(place, _)| {
                coverage(&entry.translation, &entry.target, place) < LEAST_COVERAGE
            })
        })
    };
    let is_omitted = |(place, word): &(&Range<usize>, &str)| {
        word.len() >= SHORTEST_BYTES
            && coverage(steered, &target, place) < LEAST_COVERAGE
            && !is_dispensable(word)
    };
    source
        .words()
        .filter(is_omitted)
        .map(|(place, _)| place.clone())
        .collect()
}

/// Whether the `plain` translation has a word for one of the `omissions` that the `steered` one lacks.
pub(crate) fn are_real(
    omissions: &[Range<usize>],
    steered: &Translation,
    plain: &Translation,
) -> bool {
    let [steered, own] = [steered, plain].map(|own| Units::new(&own.text));
    let mut lacking = own
        .words()
        .filter(|(_, word)| count_forms(&steered, word) < count_forms(&own, word));
    lacking.any(|(word, _)| {
        omissions
            .iter()
            .any(|place| attention_on(plain, word, slice::from_ref(place)) >= SURE_SHARE)
    })
}

fn count_forms(words: &Units, word: &str) -> usize {
    let is_form = |other: &str| {
        other
            .chars()
            .take(STEM_LETTERS)
            .eq(word.chars().take(STEM_LETTERS))
    };
    words.words().filter(|(_, other)| is_form(other)).count()
}

/// The attention that all `words` of a translation pay to a `place` in its source. One word for it gives about 1.
fn coverage(translation: &Translation, words: &Units, place: &Range<usize>) -> f32 {
    words
        .words()
        .map(|(word, _)| attention_on(translation, word, slice::from_ref(place)))
        .sum()
}
