//! Steers a search by sentences that people have translated.
//!
//! The decoder is first made to write a person's translation, and its state before each token is kept. When it later
//! translates a similar sentence, the kept states that are nearest to its own vote for their tokens.
//!
//! States are integers and every float step has one order, so the votes are the same on any CPU.

use std::sync::Arc;

/// How many states vote at each step.
const VOTERS: usize = 4;
/// A state that is further than the nearest by this much, as one minus their cosine, has a weight `e` times smaller.
const TEMPERATURE: f32 = 0.05;
/// The share of the probability that the votes take from an equal state. It falls to nothing at `FURTHEST`.
const MOST_SHARE: f32 = 0.9;
const FURTHEST: f32 = 0.43;
/// A vote is void if the input has moved the log-odds of the model's own token against it by this much.
const VETO: f32 = 5.0;
/// An example has no vote while the model pays more than this share of its attention to words that the example lacks.
const MOST_ATTENTION_ON_NEW: f32 = 0.5;

/// What a search goes by besides the model.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Guide {
    /// Nothing.
    #[default]
    Free,
    /// It writes these tokens, the end token last, and keeps its [`States`]. It must be greedy.
    Forced(Arc<[u32]>),
    /// These vote on each token. It needs scores and alignments.
    Steered(Arc<[Example]>),
}

/// The decoder's states while it wrote one translation, one for each token.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct States {
    tokens: Vec<u32>,
    values: Vec<i8>,
    /// For each, the bits of what turns its values into floats, and of the length of those values.
    steps: Vec<u32>,
    lengths: Vec<u32>,
}

/// A person's translation of a sentence that is like the one in hand.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Example {
    /// From a forced search by the same engine.
    pub states: Arc<States>,
    /// For each of those, whether it may vote.
    pub may_vote: Vec<bool>,
    /// For each source token in hand, whether the example lacks it.
    pub is_new: Vec<bool>,
}

/// A decoder's state in integers.
#[derive(Clone, Default)]
pub(crate) struct State {
    values: Vec<i8>,
    step: f32,
    length: f32,
}

/// The votes for one hypothesis in one step.
#[derive(Clone, Default)]
pub(crate) struct Ballot {
    state: State,
    votes: Vec<Vote>,
    /// The model's own choice, once that is known.
    own: u32,
}

#[derive(Clone, Copy)]
struct Vote {
    example: usize,
    position: usize,
    token: u32,
    distance: f32,
    weight: f32,
}

impl Guide {
    /// It is constant in a build without the feature, so that the code for guides is left out of that.
    pub(crate) fn is_in_use(&self) -> bool {
        cfg!(feature = "memory") && !matches!(self, Self::Free)
    }

    pub(crate) fn examples(&self) -> &[Example] {
        match self {
            Self::Steered(examples) if self.is_in_use() => examples,
            _ => &[],
        }
    }

    pub(crate) fn forced(&self) -> Option<&[u32]> {
        match self {
            Self::Forced(tokens) if self.is_in_use() => Some(tokens),
            _ => None,
        }
    }

    /// About how many bytes it keeps alive.
    pub fn bytes(&self) -> usize {
        self.examples()
            .iter()
            .map(|example| example.states.bytes())
            .sum()
    }
}

impl States {
    /// The token that came after each.
    pub fn tokens(&self) -> &[u32] {
        &self.tokens
    }

    /// About how many bytes they take.
    pub fn bytes(&self) -> usize {
        self.values.len() + 12 * self.tokens.len()
    }

    pub(crate) fn push(&mut self, state: &[f32], token: u32) {
        let state = State::new(state);
        self.tokens.push(token);
        self.values.extend(state.values);
        self.steps.push(state.step.to_bits());
        self.lengths.push(state.length.to_bits());
    }

    fn values(&self, position: usize, width: usize) -> &[i8] {
        &self.values[position * width..][..width]
    }
}

impl State {
    fn new(floats: &[f32]) -> Self {
        let largest = floats
            .iter()
            .fold(1e-10_f32, |most, value| most.max(value.abs()));
        let step = largest / 127.0;
        let round = |value: &f32| (value / step + 0.5_f32.copysign(*value)) as i8;
        let values: Vec<i8> = floats.iter().map(round).collect();
        let length = (dot(&values, &values) as f32).sqrt();
        Self {
            values,
            step,
            length,
        }
    }
}

impl Ballot {
    /// Finds the states that are nearest to `state`. `attention` is this step's, on each source token.
    pub fn new(
        examples: &[Example],
        state: &[f32],
        attention: &[f32],
        is_excluded: impl Fn(u32) -> bool,
    ) -> Self {
        let state = State::new(state);
        let mut votes: Vec<Vote> = Vec::with_capacity(VOTERS + 1);
        for (index, example) in examples.iter().enumerate() {
            let on_new = attention
                .iter()
                .zip(&example.is_new)
                .filter(|(_, is_new)| **is_new);
            if on_new.map(|(share, _)| share).sum::<f32>() > MOST_ATTENTION_ON_NEW {
                continue;
            }
            let states = &example.states;
            for (position, &token) in states.tokens.iter().enumerate() {
                if !example.may_vote[position] {
                    continue;
                }
                let product = dot(&state.values, states.values(position, state.values.len()));
                let lengths = state.length * f32::from_bits(states.lengths[position]);
                let distance = (1.0 - product as f32 / lengths.max(1.0)).max(0.0);
                let place = votes.partition_point(|vote| vote.distance <= distance);
                if place < VOTERS && !is_excluded(token) {
                    let vote = Vote {
                        example: index,
                        position,
                        token,
                        distance,
                        weight: 0.0,
                    };
                    votes.insert(place, vote);
                    votes.truncate(VOTERS);
                }
            }
        }
        weigh(&mut votes);
        Self {
            state,
            votes,
            own: 0,
        }
    }

    pub fn tokens(&self) -> impl Iterator<Item = u32> {
        self.votes.iter().map(|vote| vote.token)
    }

    /// Drops the votes that the input speaks against. `embedding` gives a token's row of the output layer.
    pub fn veto(&mut self, examples: &[Example], own: u32, embedding: impl Fn(u32, &mut [f32])) {
        self.own = own;
        if self.tokens().all(|token| token == own) {
            return;
        }
        let State { values, step, .. } = &self.state;
        let (mut own_row, mut row) = (vec![0.0; values.len()], vec![0.0; values.len()]);
        embedding(own, &mut own_row);
        self.votes.retain(|vote| {
            embedding(vote.token, &mut row);
            let states = &examples[vote.example].states;
            let kept = states.values(vote.position, values.len());
            let kept_step = f32::from_bits(states.steps[vote.position]);
            let mut moved = 0.0;
            for column in 0..values.len() {
                let change = f32::from(values[column]) * step - f32::from(kept[column]) * kept_step;
                moved += change * (own_row[column] - row[column]);
            }
            moved < VETO
        });
    }

    /// A bit for each of the first 32 examples that voted for `token`, if that is not the model's own choice.
    pub fn backers(&self, token: u32) -> u32 {
        let votes = self
            .votes
            .iter()
            .filter(|vote| vote.token == token && token != self.own);
        votes.fold(0, |bits, vote| {
            bits | 1_u32.unbounded_shl(vote.example as u32)
        })
    }

    /// The log-probability of a `token` with the votes, given that of the `model`.
    pub fn mix(&self, token: u32, model: f32) -> f32 {
        if self.votes.is_empty() {
            return model;
        }
        let (mut all, mut own) = (0.0, 0.0);
        for vote in &self.votes {
            all += vote.weight;
            own += if vote.token == token {
                vote.weight
            } else {
                0.0
            };
        }
        libm::logf((1.0 - all) * libm::expf(model) + own)
    }
}

/// The `votes` are nearest first.
fn weigh(votes: &mut Vec<Vote>) {
    let Some(nearest) = votes
        .first()
        .map(|vote| vote.distance)
        .filter(|own| *own < FURTHEST)
    else {
        return votes.clear();
    };
    let mut total = 0.0;
    for vote in votes.iter_mut() {
        vote.weight = libm::expf((nearest - vote.distance) / TEMPERATURE);
        total += vote.weight;
    }
    let share = MOST_SHARE * (1.0 - nearest / FURTHEST);
    for vote in votes {
        vote.weight *= share / total;
    }
}

fn dot(one: &[i8], other: &[i8]) -> i32 {
    let products = one
        .iter()
        .zip(other)
        .map(|(&a, &b)| i32::from(i16::from(a) * i16::from(b)));
    products.fold(0, i32::wrapping_add)
}
