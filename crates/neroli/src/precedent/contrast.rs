//! Lets the model itself say what a small difference between a sentence and an entry does to a translation.
//!
//! Attention can miss that, above all for a word that the sentence lacks. So both are translated without the memory.
//! What only the entry's translation has must then be gone from the steered one, and what only the sentence's has must
//! have some counterpart in it.

use std::ops::Range;
use std::sync::Arc;

use super::{Difference, Precedent, Units, attention_on};
use crate::translation::Translation;

/// With more differences than this, two plain translations differ all over.
const LEAST_LIKENESS: f32 = 0.6;
/// They also differ by chance, anywhere. A word is taken to come from a difference if it pays that this much attention.
const LEAST_ATTENTION: f32 = 0.25;

/// The entries that are much like the `sentence`, and have changed its `steered` translation.
pub(crate) fn close_entries(
    sentence: &str,
    steered: &Translation,
    precedents: &[Arc<Precedent>],
) -> Vec<Arc<Precedent>> {
    let source = Units::new(sentence);
    let is_close = |precedent: &&Arc<Precedent>| {
        Difference::new(&source, &precedent.source).likeness >= LEAST_LIKENESS
    };
    followed(steered, precedents)
        .filter(is_close)
        .cloned()
        .collect()
}

/// Those that had the `steered` translation take a token other than the model's own choice.
pub(crate) fn followed<'a>(
    steered: &Translation,
    precedents: &'a [Arc<Precedent>],
) -> impl Iterator<Item = &'a Arc<Precedent>> + use<'a> {
    let bits = steered.followed;
    precedents
        .iter()
        .enumerate()
        .filter(move |own| bits >> own.0 & 1 == 1)
        .map(|own| own.1)
}

/// A text, and what the model makes of it alone.
pub(crate) struct Plain<'a> {
    pub source: &'a str,
    /// With its alignment.
    pub translation: &'a Translation,
}

impl Precedent {
    /// Whether `steered` holds to this entry where the plain translations of the `sentence` and the `entry` differ.
    pub fn has_misled(&self, steered: &str, sentence: &Plain, entry: &Plain) -> bool {
        let steered = Units::new(steered);
        let difference = Difference::new(&Units::new(sentence.source), &Units::new(entry.source));
        let [of_sentence, of_entry] =
            [sentence, entry].map(|own| Units::new(&own.translation.text));

        let is_kept = |word: &str| {
            let count = steered.count(word);
            count > of_sentence.count(word) && (1..=count).contains(&self.target.count(word))
        };
        let has_new_word = steered
            .words()
            .any(|(_, word)| steered.count(word) > self.target.count(word));
        let keeps_old = entry
            .effects(&difference.old, &of_entry, &of_sentence)
            .any(is_kept);
        let needs_new_word = sentence
            .effects(&difference.new, &of_sentence, &of_entry)
            .next()
            .is_some();
        keeps_old || (needs_new_word && !has_new_word)
    }
}

impl Plain<'_> {
    /// The words of its translation, `own`, that the `other` has less often, and that come from the `hunks`.
    fn effects<'a>(
        &self,
        hunks: &[Range<usize>],
        own: &'a Units,
        other: &Units,
    ) -> impl Iterator<Item = &'a str> {
        let is_effect = move |(word, spelling): &(&Range<usize>, &str)| {
            own.count(spelling) > other.count(spelling)
                && attention_on(self.translation, word, hunks) >= LEAST_ATTENTION
        };
        own.words().filter(is_effect).map(|(_, spelling)| spelling)
    }
}
