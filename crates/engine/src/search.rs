//! The search for one sentence's translation: greedy, or with a beam. Ties go to the lowest token id.

use std::sync::Arc;

use neroli_kernels::{KeyValues, Rows, Selection};

use crate::network::{DecoderRow, DecoderState, Transformer};

/// One transformer of an ensemble.
pub struct Member {
    /// Its weights.
    pub transformer: Transformer,
    /// What its log-probabilities are multiplied by.
    pub weight: f32,
}

/// The settings of search that belong to the model.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// The target token that ends a sentence.
    pub end: u32,
    /// A target token that is never chosen.
    pub forbidden: Option<u32>,
    /// Whether source ids are target ids too, which makes them candidates.
    pub shared_vocabulary: bool,
    /// A translation has at most this many tokens for each source token.
    pub length_factor: f32,
    /// The power of its length that a finished hypothesis's score is divided by.
    pub normalize: f32,
    /// What each token takes off a finished hypothesis's score.
    pub word_penalty: f32,
}

/// What one sentence's search is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Search {
    /// The number of hypotheses kept, from 1.
    pub beam: usize,
    /// Whether to record [`Hypothesis::log_probabilities`].
    pub scores: bool,
    /// Whether to record [`Hypothesis::alignments`].
    pub alignments: bool,
}

/// One translation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hypothesis {
    /// Ends with the end token, unless it was cut at the length limit.
    pub tokens: Vec<u32>,
    /// One for each token, if asked for.
    pub log_probabilities: Vec<f32>,
    /// A row for each token with a column for each source token, if asked for.
    pub alignments: Vec<f32>,
    /// What hypotheses are ranked by. It is zero after a greedy search that was not asked for scores.
    pub score: f32,
}

#[derive(Clone)]
struct Live {
    hypothesis: Hypothesis,
    /// One for each member.
    states: Vec<DecoderState>,
}

/// A sentence on its way through the decoder.
pub struct Decoding {
    search: Search,
    length_limit: usize,
    /// For each member and decoder layer, the encoded source.
    memories: Vec<Vec<KeyValues>>,
    selections: Arc<[Selection]>,
    live: Vec<Live>,
    finished: Vec<Hypothesis>,
}

/// Each member's logits for one step. A decoding's hypotheses have successive rows from `first_row`.
pub(crate) struct Logits<'a> {
    pub members: &'a [Member],
    pub rows: &'a mut [Rows],
    pub first_row: usize,
}

/// A way to extend a hypothesis.
#[derive(Clone, Copy)]
struct Choice {
    parent: usize,
    column: usize,
    log_probability: f32,
    total: f32,
}

impl Decoding {
    pub(crate) fn new(
        search: Search,
        length_limit: usize,
        memories: Vec<Vec<KeyValues>>,
        selections: Arc<[Selection]>,
        states: Vec<DecoderState>,
    ) -> Self {
        let live = vec![Live { hypothesis: Hypothesis::default(), states }];
        Self { search, length_limit, memories, selections, live, finished: Vec::new() }
    }

    /// Whether the search has ended.
    pub fn is_finished(&self) -> bool {
        self.live.is_empty()
    }

    /// The translations of a finished search, best first. There is at least one.
    pub fn into_hypotheses(mut self) -> Vec<Hypothesis> {
        self.finished.sort_by(|a, b| b.score.total_cmp(&a.score));
        self.finished
    }

    pub(crate) fn live_count(&self) -> usize {
        self.live.len()
    }

    pub(crate) fn selection(&self, member: usize) -> &Selection {
        &self.selections[member]
    }

    pub(crate) fn rows(&mut self, member: usize) -> impl Iterator<Item = DecoderRow<'_>> {
        let (source, aligned) = (&self.memories[member], self.search.alignments && member == 0);
        self.live.iter_mut().map(move |Live { hypothesis, states }| DecoderRow {
            tokens: &hypothesis.tokens,
            source,
            state: &mut states[member],
            alignments: aligned.then_some(&mut hypothesis.alignments),
        })
    }

    pub(crate) fn advance(&mut self, logits: Logits, rules: &Rules) {
        let forbidden = rules.forbidden.and_then(|id| self.selections[0].ids().binary_search(&id).ok());
        if self.search.beam == 1 && logits.members.len() == 1 {
            let choice = self.greedy_choice(logits, forbidden);
            if let Some(live) = self.live.pop() {
                self.extend(live, choice, rules);
            }
            return;
        }
        let choices = self.beam_choices(logits, forbidden);
        let mut parents: Vec<Option<Live>> = self.live.drain(..).map(Some).collect();
        for (index, &choice) in choices.iter().enumerate() {
            let needed_again = choices[index + 1..].iter().any(|later| later.parent == choice.parent);
            let parent = &mut parents[choice.parent];
            if let Some(live) = if needed_again { parent.clone() } else { parent.take() } {
                self.extend(live, choice, rules);
            }
        }
    }

    /// Needs no softmax unless scores were asked for, and chooses alike either way.
    fn greedy_choice(&self, logits: Logits, forbidden: Option<usize>) -> Choice {
        let (Member { transformer, weight }, rows, row) = (&logits.members[0], &mut logits.rows[0], logits.first_row);
        let normalizer = self.search.scores.then(|| transformer.kernel().log_sum_exp(rows.lines(row)));
        if let Some(column) = forbidden {
            rows.row_mut(row)[column] = f32::NEG_INFINITY;
        }
        let column = transformer.kernel().arg_max(rows.lines(row));
        let log_probability = normalizer.map_or(0.0, |normalizer| weight * (rows.row(row)[column] - normalizer));
        Choice { parent: 0, column, log_probability, total: self.live[0].hypothesis.score + log_probability }
    }

    /// The best extensions, best first. Each finished hypothesis narrows the beam for good.
    fn beam_choices(&self, logits: Logits, forbidden: Option<usize>) -> Vec<Choice> {
        let width = self.search.beam - self.finished.len();
        let mut best: Vec<Choice> = Vec::with_capacity(width + 1);
        let mut combined = vec![0.0; self.selections[0].ids().len()];
        for (parent, live) in self.live.iter().enumerate() {
            combined.fill(0.0);
            for (Member { transformer, weight }, rows) in logits.members.iter().zip(&*logits.rows) {
                let normalizer = transformer.kernel().log_sum_exp(rows.lines(logits.first_row + parent));
                for (sum, logit) in combined.iter_mut().zip(rows.row(logits.first_row + parent)) {
                    *sum += weight * (logit - normalizer);
                }
            }
            for (column, &log_probability) in combined.iter().enumerate() {
                let total = live.hypothesis.score + log_probability;
                if best.get(width - 1).is_none_or(|worst| total > worst.total) && Some(column) != forbidden {
                    let place = best.partition_point(|choice| choice.total >= total);
                    best.insert(place, Choice { parent, column, log_probability, total });
                    best.truncate(width);
                }
            }
        }
        best
    }

    fn extend(&mut self, mut live: Live, choice: Choice, rules: &Rules) {
        let token = self.selections[0].ids()[choice.column];
        let hypothesis = &mut live.hypothesis;
        hypothesis.tokens.push(token);
        hypothesis.score = choice.total;
        if self.search.scores {
            hypothesis.log_probabilities.push(choice.log_probability);
        }
        if token == rules.end || hypothesis.tokens.len() == self.length_limit {
            let length = hypothesis.tokens.len() as f32;
            hypothesis.score = (hypothesis.score - rules.word_penalty * length) / libm::powf(length, rules.normalize);
            self.finished.push(live.hypothesis);
        } else {
            self.live.push(live);
        }
    }
}
