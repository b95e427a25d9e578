//! Checks that a steered translation differs from an entry wherever its sentence does.

use std::ops::Range;
use std::slice;
use std::sync::Arc;

use super::{Difference, Precedent, Units, attention_on};
use crate::translation::Translation;

/// A word translates a stretch of the source if it pays it this share of its attention.
const LEAST_SHARE: f32 = 0.4;
/// The word that pays a stretch most is taken for its translation with as little as this.
const LEAST_SHARE_OF_BEST: f32 = 0.15;

/// Signs that a translation may say what an entry does, and not what its sentence does.
pub(crate) struct Doubts {
    steered: Units,
    /// Stretches of the sentence for which the translation has no new word.
    unanswered: Vec<Range<usize>>,
    /// Words of an entry that are still there, though what they translate is not.
    left_over: Vec<String>,
    /// The entries that these signs point to.
    pub suspects: Vec<usize>,
}

pub(crate) fn find_doubts(
    sentence: &str,
    steered: &Translation,
    precedents: &[Arc<Precedent>],
) -> Doubts {
    let source = Units::new(sentence);
    let mut doubts = Doubts {
        steered: Units::new(&steered.text),
        unanswered: Vec::new(),
        left_over: Vec::new(),
        suspects: Vec::new(),
    };
    for precedent in precedents {
        let difference = Difference::new(&source, &precedent.source);
        if !difference.is_near() {
            continue;
        }
        let changed = Difference::new(&doubts.steered, &precedent.target);
        for hunk in difference
            .new
            .into_iter()
            .filter(|hunk| has_word(&source, hunk))
        {
            let answers = words_for(steered, &doubts.steered, &hunk);
            let is_answered = answers.iter().any(|(word, _)| is_among(word, &changed.new));
            let mut new_words = source
                .words()
                .filter(|(word, _)| hunk.contains(&word.start));
            if !is_answered
                && !new_words.all(|(_, new)| {
                    answers
                        .iter()
                        .any(|(_, answer)| is_attested(precedents, new, answer))
                })
            {
                doubts.unanswered.push(hunk);
                doubts.suspects.push(precedent.entry);
            }
        }
        for hunk in difference
            .old
            .iter()
            .filter(|hunk| has_word(&precedent.source, hunk))
        {
            for (word, spelling) in words_for(&precedent.translation, &precedent.target, hunk) {
                if !is_among(word, &changed.old)
                    && !has_other_cause(spelling, &source, steered, &doubts.steered, precedents)
                {
                    doubts.left_over.push(spelling.to_owned());
                    doubts.suspects.push(precedent.entry);
                }
            }
        }
    }
    doubts
}

impl Doubts {
    pub fn is_empty(&self) -> bool {
        self.unanswered.is_empty() && self.left_over.is_empty()
    }

    /// Whether the `plain` translation bears one of them out. If not, the model makes nothing of the difference either.
    pub fn are_borne_out(&self, plain: &Translation) -> bool {
        let own = Units::new(&plain.text);
        let is_lacking =
            |(_, spelling): &(_, &str)| self.steered.count(spelling) < own.count(spelling);
        let is_extra = |spelling: &String| self.steered.count(spelling) > own.count(spelling);
        self.left_over.iter().any(is_extra)
            || self
                .unanswered
                .iter()
                .any(|hunk| words_for(plain, &own, hunk).iter().any(is_lacking))
    }
}

/// Whether an entry translates the word `source` with the word `target`. So "cannot" and "unable" may be said alike.
fn is_attested(precedents: &[Arc<Precedent>], source: &str, target: &str) -> bool {
    precedents.iter().any(|precedent| {
        let mut places = precedent
            .source
            .words()
            .filter(|(_, spelling)| *spelling == source);
        places.any(|(place, _)| {
            let answers = words_for(&precedent.translation, &precedent.target, place);
            answers.iter().any(|(_, answer)| *answer == target)
        })
    })
}

/// Whether each use of a word in the `steered` translation answers a word for which some entry has it too.
fn has_other_cause(
    spelling: &str,
    source: &Units,
    steered: &Translation,
    words: &Units,
    precedents: &[Arc<Precedent>],
) -> bool {
    words
        .words()
        .filter(|(_, own)| *own == spelling)
        .all(|(word, _)| {
            source.words().any(|(place, cause)| {
                attention_on(steered, word, slice::from_ref(place)) >= LEAST_SHARE
                    && is_attested(precedents, cause, spelling)
            })
        })
}

/// Those of a translation's `words` that answer a `hunk` of its source.
fn words_for<'a>(
    translation: &Translation,
    words: &'a Units,
    hunk: &Range<usize>,
) -> Vec<(&'a Range<usize>, &'a str)> {
    let share = |word| attention_on(translation, word, slice::from_ref(hunk));
    let shares: Vec<f32> = words.words().map(|(word, _)| share(word)).collect();
    let least = shares
        .iter()
        .copied()
        .fold(LEAST_SHARE_OF_BEST, f32::max)
        .min(LEAST_SHARE);
    let found = words
        .words()
        .zip(shares)
        .filter(|&(_, share)| share >= least);
    found.map(|(word, _)| word).collect()
}

fn has_word(units: &Units, hunk: &Range<usize>) -> bool {
    units.words().any(|(word, _)| hunk.contains(&word.start))
}

fn is_among(word: &Range<usize>, hunks: &[Range<usize>]) -> bool {
    hunks.iter().any(|hunk| hunk.contains(&word.start))
}
