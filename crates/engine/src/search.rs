//! The search for one sentence's translation: greedy, or with a beam. Ties go to the lowest token id.

use neroli_kernels::{KeyValues, Ranking, Rows, Selection};

use crate::loops::{Loop, next_loop};
use crate::network::{DecoderRow, DecoderState};
use crate::phrases::{self, MOST_PHRASES, Phrase, Progress};
use crate::steering::{Ballot, Guide, States};

/// The settings of search that belong to the model.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// The target token that ends a sentence.
    pub end: u32,
    /// A target token that is never chosen.
    pub forbidden: Option<u32>,
    /// Whether source ids are target ids too, which makes them candidates.
    pub shared_vocabulary: bool,
    /// A translation takes at most this many steps for each source token.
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
    /// Whether to use the shortlist, if the model has one.
    pub shortlist: bool,
    /// How often a phrase may occur in a row, if that is limited. A beam never goes past it. A greedy search goes back
    /// to where the loop began and takes another way, within the same number of steps.
    pub most_repeats: Option<usize>,
}

impl Search {
    /// The model's own choice of each token, and nothing else.
    pub const GREEDY: Self = Self {
        beam: 1,
        scores: false,
        alignments: false,
        shortlist: true,
        most_repeats: None,
    };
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
    /// For each source token, the attention that it got in all steps, those that were taken back included.
    pub coverage: Vec<f32>,
    /// What hypotheses are ranked by. It is zero after a greedy search that was not asked for scores.
    pub score: f32,
    /// Whether the search went back from a loop.
    pub left_loop: bool,
    /// After a [forced](Guide::Forced) search.
    pub states: States,
    /// After a [steered](Guide::Steered) one, a bit for each example that had it take another token than its own.
    pub followed: u32,
}

#[derive(Clone)]
struct Live {
    hypothesis: Hypothesis,
    /// One for each member.
    states: Vec<DecoderState>,
    progress: Progress,
    /// Those of the current step.
    ballot: Ballot,
}

/// A sentence on its way through the decoder.
pub struct Decoding {
    search: Search,
    steps_left: usize,
    /// For each member and decoder layer, the encoded source.
    memories: Vec<Vec<KeyValues>>,
    /// For each member. There are none if the whole vocabulary is scored.
    selections: Vec<Selection>,
    live: Vec<Live>,
    finished: Vec<Hypothesis>,
    /// Positions, each with a token that led into a loop there.
    dead_ends: Vec<(usize, u32)>,
    phrases: Vec<Phrase>,
    guide: Guide,
}

/// A way to extend a hypothesis.
#[derive(Clone, Copy)]
struct Choice {
    parent: usize,
    token: u32,
    log_probability: f32,
    total: f32,
    progress: Progress,
}

impl Decoding {
    pub(crate) fn new(
        search: Search,
        most_steps: usize,
        memories: Vec<Vec<KeyValues>>,
        selections: Vec<Selection>,
        phrases: &[Phrase],
        guide: Guide,
    ) -> Self {
        let state = DecoderState::new(search.beam == 1 && search.most_repeats.is_some());
        let states = vec![state; memories.len()];
        let live = vec![Live {
            hypothesis: Hypothesis::default(),
            states,
            progress: Progress::default(),
            ballot: Ballot::default(),
        }];
        let phrases = phrases
            .iter()
            .take(MOST_PHRASES)
            .filter(|_| search.beam > 1 && search.alignments)
            .cloned()
            .collect();
        let (finished, dead_ends) = (Vec::new(), Vec::new());
        Self {
            search,
            steps_left: most_steps,
            memories,
            selections,
            live,
            finished,
            dead_ends,
            phrases,
            guide,
        }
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

    pub(crate) fn selection(&self, member: usize) -> Option<&Selection> {
        self.selections.get(member)
    }

    pub(crate) fn rows(&mut self, member: usize) -> impl Iterator<Item = DecoderRow<'_>> {
        let (source, aligned) = (
            &self.memories[member],
            self.search.alignments && member == 0,
        );
        self.live.iter_mut().map(
            move |Live {
                      hypothesis, states, ..
                  }| DecoderRow {
                tokens: &hypothesis.tokens,
                source,
                state: &mut states[member],
                alignments: aligned.then_some(&mut hypothesis.alignments),
                coverage: (member == 0).then_some(&mut hypothesis.coverage),
            },
        )
    }

    /// A greedy search needs no softmax unless scores were asked for.
    pub(crate) fn needs_scores(&self) -> bool {
        self.search.scores || self.search.beam > 1
    }

    /// Readies a ranking for each live hypothesis.
    pub(crate) fn reset_rankings(&self, rankings: &mut [Ranking], are_logits: bool, rules: &Rules) {
        let is_normalised = are_logits && self.needs_scores();
        for (live, ranking) in self.live.iter().zip(rankings) {
            let Live {
                hypothesis,
                progress,
                ballot,
                ..
            } = live;
            let excluded = self.excluded(hypothesis, rules);
            ranking.reset(
                self.width(),
                is_normalised,
                excluded.filter_map(|token| self.column_of(token)),
            );
            if self.guide.is_in_use() {
                ranking.watch(ballot.tokens().filter_map(|token| self.column_of(token)));
            }
            if !self.phrases.is_empty() {
                let next = progress.next_tokens(&self.phrases, None);
                ranking.watch(
                    next.into_iter()
                        .filter_map(|(token, _)| self.column_of(token)),
                );
            }
        }
    }

    /// The tokens that may not come next.
    fn excluded(
        &self,
        hypothesis: &Hypothesis,
        rules: &Rules,
    ) -> impl Iterator<Item = u32> + Clone {
        let looping = if self.search.beam > 1 {
            self.next_loop(hypothesis)
        } else {
            None
        };
        let position = hypothesis.tokens.len();
        let dead_ends = self.dead_ends.iter().filter(move |own| own.0 == position);
        dead_ends
            .map(|&(_, token)| token)
            .chain(rules.forbidden)
            .chain(looping.map(|at| at.token))
    }

    pub(crate) fn is_guided(&self) -> bool {
        self.guide.is_in_use()
    }

    /// Shows the guide the decoder's `states`, of which this sentence's start at `first_row`.
    pub(crate) fn consult_guide(&mut self, states: &Rows, first_row: usize, rules: &Rules) {
        for index in 0..self.live.len() {
            let (state, hypothesis) = (states.row(first_row + index), &self.live[index].hypothesis);
            if let Some(forced) = self.guide.forced() {
                let token = forced[hypothesis.tokens.len()];
                self.live[index].hypothesis.states.push(state, token);
                continue;
            }
            let excluded = self.excluded(hypothesis, rules);
            let is_excluded = |token| excluded.clone().any(|own| own == token);
            let ballot = Ballot::new(
                self.guide.examples(),
                state,
                last_attention(hypothesis),
                is_excluded,
            );
            drop(excluded);
            self.live[index].ballot = ballot;
        }
    }

    /// Drops the votes that the input speaks against, now that the model's own choices are known.
    pub(crate) fn veto(&mut self, rankings: &[Ranking], embedding: impl Fn(u32, &mut [f32])) {
        for (index, ranking) in rankings.iter().enumerate() {
            if let Some(&(column, _)) = ranking.best().first() {
                let own = self.token_of(column);
                self.live[index]
                    .ballot
                    .veto(self.guide.examples(), own, &embedding);
            }
        }
    }

    /// `weight` scales the log-probabilities that come from logits.
    pub(crate) fn advance(&mut self, rankings: &[Ranking], weight: Option<f32>, rules: &Rules) {
        self.steps_left -= 1;
        if let Some(forced) = self.guide.forced() {
            let Some(live) = self.live.pop() else { return };
            let token = forced[live.hypothesis.tokens.len()];
            return self.extend(live, Choice::certain(token, 0.0), rules);
        }
        let choices = self.choices(rankings, weight, rules);
        if self.search.beam == 1 {
            let Some(live) = self.live.pop() else { return };
            match self.next_loop(&live.hypothesis) {
                Some(found) if found.token == choices[0].token && self.steps_left > 0 => {
                    self.go_back(live, found.start)
                }
                _ => self.extend(live, choices[0], rules),
            }
            return;
        }
        let mut parents: Vec<Option<Live>> = self.live.drain(..).map(Some).collect();
        for (index, &choice) in choices.iter().enumerate() {
            let needed_again = choices[index + 1..]
                .iter()
                .any(|later| later.parent == choice.parent);
            let parent = &mut parents[choice.parent];
            if let Some(live) = if needed_again {
                parent.clone()
            } else {
                parent.take()
            } {
                self.extend(live, choice, rules);
            }
        }
    }

    /// Each finished hypothesis narrows the beam for good.
    fn width(&self) -> usize {
        self.search.beam - self.finished.len()
    }

    fn column_of(&self, token: u32) -> Option<usize> {
        self.selection(0).map_or(Some(token as usize), |selection| {
            selection.ids().binary_search(&token).ok()
        })
    }

    fn token_of(&self, column: usize) -> u32 {
        self.selection(0)
            .map_or(column as u32, |selection| selection.ids()[column])
    }

    fn next_loop(&self, hypothesis: &Hypothesis) -> Option<Loop> {
        next_loop(&hypothesis.tokens, self.search.most_repeats?)
    }

    /// The best extensions, best first. There is at least one.
    fn choices(&self, rankings: &[Ranking], weight: Option<f32>, rules: &Rules) -> Vec<Choice> {
        let mut best: Vec<Choice> = Vec::with_capacity(self.width() + 1);
        for (parent, (live, ranking)) in self.live.iter().zip(rankings).enumerate() {
            let normalizer = ranking.normalizer();
            let choice = |(column, value): (usize, f32), progress: Progress| {
                let mut log_probability = match weight {
                    Some(weight) => {
                        normalizer.map_or(0.0, |normalizer| weight * (value - normalizer))
                    }
                    None => value,
                };
                let token = self.token_of(column);
                if self.guide.is_in_use() {
                    log_probability = live.ballot.mix(token, log_probability);
                }
                Choice {
                    parent,
                    token,
                    log_probability,
                    total: live.hypothesis.score + log_probability,
                    progress,
                }
            };
            if self.phrases.is_empty() {
                let voted = self.voted_outsiders(&live.ballot, ranking);
                for &ranked in ranking.best().iter().chain(&voted) {
                    insert_by_total(&mut best, choice(ranked, live.progress));
                    best.truncate(self.width());
                }
                continue;
            }

            let attention = last_attention(&live.hypothesis);
            let next = live.progress.next_tokens(&self.phrases, Some(attention));
            for &(token, progress) in &next {
                if let Some(column) = self.column_of(token)
                    && let Some(value) = ranking.watched(column)
                {
                    insert_by_total(&mut best, choice((column, value), progress));
                }
            }
            for &ranked in ranking
                .best()
                .iter()
                .filter(|_| !live.progress.is_inside_phrase())
            {
                let mut free = choice(ranked, live.progress);
                let is_early = free.token == rules.end && !live.progress.is_complete(&self.phrases);
                free.total -= phrases::rival_penalty(attention, &self.phrases);
                if !is_early && !next.iter().any(|&(token, _)| token == free.token) {
                    insert_by_total(&mut best, free);
                }
            }
        }
        if !self.phrases.is_empty() {
            best = phrases::share_among_stages(best, self.width(), |choice| choice.progress);
        }
        if best.is_empty() {
            // Damaged weights can give logits that are not numbers.
            best.push(Choice::certain(rules.end, f32::MIN));
        }
        best
    }

    /// The columns that have votes but are not among the model's best, each once and with its value.
    fn voted_outsiders(&self, ballot: &Ballot, ranking: &Ranking) -> Vec<(usize, f32)> {
        let mut voted: Vec<(usize, f32)> = Vec::new();
        for token in ballot.tokens().filter(|_| self.guide.is_in_use()) {
            if let Some(column) = self.column_of(token)
                && !ranking
                    .best()
                    .iter()
                    .chain(&voted)
                    .any(|own| own.0 == column)
            {
                voted.extend(ranking.watched(column).map(|value| (column, value)));
            }
        }
        voted
    }

    fn extend(&mut self, mut live: Live, choice: Choice, rules: &Rules) {
        live.progress = choice.progress;
        let hypothesis = &mut live.hypothesis;
        hypothesis.tokens.push(choice.token);
        hypothesis.score = choice.total;
        if self.guide.is_in_use() {
            hypothesis.followed |= live.ballot.backers(choice.token);
        }
        if self.search.scores {
            hypothesis.log_probabilities.push(choice.log_probability);
        }
        if choice.token == rules.end || self.steps_left == 0 {
            let length = hypothesis.tokens.len() as f32;
            hypothesis.score = if self.phrases.is_empty() {
                (hypothesis.score - rules.word_penalty * length)
                    / libm::powf(length, rules.normalize)
            } else {
                phrases::final_score(hypothesis.score, length)
            };
            self.finished.push(live.hypothesis);
        } else {
            self.live.push(live);
        }
    }

    /// Keeps the first `kept` tokens, and will not take the same one after them again.
    fn go_back(&mut self, mut live: Live, kept: usize) {
        let hypothesis = &mut live.hypothesis;
        self.dead_ends.retain(|&(position, _)| position <= kept);
        self.dead_ends.push((kept, hypothesis.tokens[kept]));
        // This step has added its row already.
        let columns = hypothesis.alignments.len() / (hypothesis.tokens.len() + 1);
        hypothesis.alignments.truncate(kept * columns);
        hypothesis.tokens.truncate(kept);
        hypothesis.log_probabilities.truncate(kept);
        hypothesis.score = hypothesis
            .log_probabilities
            .iter()
            .fold(0.0, |sum, value| sum + value);
        hypothesis.left_loop = true;
        live.states.iter_mut().for_each(|state| state.go_back(kept));
        self.live.push(live);
    }
}

impl Choice {
    /// For a lone hypothesis that has no other.
    fn certain(token: u32, total: f32) -> Self {
        Self {
            parent: 0,
            token,
            log_probability: 0.0,
            total,
            progress: Progress::default(),
        }
    }
}

/// That of the current step, which has added its row already. It is empty without alignments.
fn last_attention(hypothesis: &Hypothesis) -> &[f32] {
    let alignments = &hypothesis.alignments;
    &alignments[alignments.len() - alignments.len() / (hypothesis.tokens.len() + 1)..]
}

fn insert_by_total(choices: &mut Vec<Choice>, choice: Choice) {
    choices.insert(
        choices.partition_point(|other| other.total >= choice.total),
        choice,
    );
}
