//! An entry of a memory, made ready to steer the model, and how far it may be trusted for a sentence.
//!
//! A memory must never change a fact. No list of words could say which those are, so every difference counts:
//!
//! 1. The entry's words that translate what the sentence lacks have no vote.
//! 2. The entry has no vote while the model attends to words that only the sentence has.
//! 3. The engine voids a vote that the sentence's own words speak against.
//! 4. The result must differ from the entry wherever the sentence does. If not, `doubts` compares it with the plain one.
//! 5. Where the two are close, it must differ from the entry as their plain translations do: see `contrast`.
//! 6. It must not lack a word that the plain one has, unless an entry does without that too: see `omissions`.

#![cfg_attr(not(feature = "files"), allow(dead_code, unused_imports))]

mod contrast;
mod difference;
mod doubts;
pub(crate) mod omissions;

use std::ops::Range;
use std::sync::Arc;

use neroli_engine::{Example, Guide, States};

pub(crate) use self::contrast::{Plain, close_entries, followed};
pub(crate) use self::difference::{Difference, Units, unit_ranges};
pub(crate) use self::doubts::{Doubts, find_doubts};
use crate::translation::Translation;

/// A word has no vote if it pays more than this share of its attention to what the sentence lacks.
const MOST_ATTENTION_ON_OLD: f32 = 0.35;

pub(crate) struct Precedent {
    /// The entry's place in its memory.
    pub entry: usize,
    /// Both as the model saw them.
    source: Units,
    target: Units,
    /// The same target, with its tokens and their alignment.
    translation: Translation,
    states: Arc<States>,
    /// A token for what the vocabulary lacks, which would be printed as a sign.
    unknown: u32,
}

impl Precedent {
    pub fn new(
        entry: usize,
        source: &str,
        translation: Translation,
        states: States,
        unknown: u32,
    ) -> Self {
        Self {
            entry,
            source: Units::new(source),
            target: Units::new(&translation.text),
            translation,
            states: Arc::new(states),
            unknown,
        }
    }

    /// About how many bytes it takes.
    pub fn bytes(&self) -> usize {
        let cells = self.states.tokens().len() * self.translation.source_boundaries.len();
        self.states.bytes() + 4 * cells + 64 * (self.source.len() + self.target.len())
    }

    /// `tokens` are the ranges of the `sentence`'s.
    fn example(&self, sentence: &Units, tokens: &[Range<usize>]) -> Example {
        let difference = Difference::new(sentence, &self.source);
        let is_new = |token: &Range<usize>| {
            difference
                .new
                .iter()
                .any(|hunk| hunk.start < token.end && token.start < hunk.end)
        };
        let mut may_vote = Vec::from_iter(
            self.states
                .tokens()
                .iter()
                .map(|&token| token != self.unknown),
        );
        let boundaries = &self.translation.boundaries;
        for word in self.target.ranges() {
            if attention_on(&self.translation, word, &difference.old) > MOST_ATTENTION_ON_OLD {
                let first = boundaries.partition_point(|&boundary| boundary <= word.start) - 1;
                let end = boundaries.partition_point(|&boundary| boundary < word.end);
                may_vote[first..end].fill(false);
            }
        }
        Example {
            states: Arc::clone(&self.states),
            may_vote,
            is_new: tokens.iter().map(is_new).collect(),
        }
    }
}

/// For the tokens of `text` that have these `boundaries`. They come after `skipped` others, and before the end token.
pub(crate) fn guide(
    precedents: &[Arc<Precedent>],
    text: &str,
    boundaries: &[usize],
    skipped: usize,
) -> Guide {
    if !cfg!(feature = "files") || precedents.is_empty() {
        return Guide::Free;
    }
    let mut tokens = vec![0..0; skipped];
    tokens.extend(boundaries.windows(2).map(|pair| pair[0]..pair[1]));
    let sentence = Units::new(text);
    Guide::Steered(
        precedents
            .iter()
            .map(|own| own.example(&sentence, &tokens))
            .collect(),
    )
}

/// The share of a `word`'s attention that went to the source tokens which overlap the `hunks`.
fn attention_on(translation: &Translation, word: &Range<usize>, hunks: &[Range<usize>]) -> f32 {
    if hunks.is_empty() {
        return 0.0;
    }
    let attention = translation.attention(word);
    let boundaries = &translation.source_boundaries;
    // A token includes the space before it.
    let token_start = |at: usize| boundaries[boundaries.partition_point(|&own| own <= at) - 1];
    hunks
        .iter()
        .map(|hunk| attention.share(&(token_start(hunk.start)..hunk.end)))
        .sum()
}
