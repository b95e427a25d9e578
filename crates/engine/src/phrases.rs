//! Phrases that a translation must contain, and how far a hypothesis has come in writing them.

use std::ops::Range;

/// A search takes no more phrases than this.
pub const MOST_PHRASES: usize = 16;

/// A phrase may start at a step that pays at least this share of its attention to its source.
const LEAST_ATTENTION: f32 = 0.3;
/// A free token loses this much of its log-probability for each share of attention on a phrase's source past the next.
const RIVAL_PENALTY: f32 = 14.0;
const RIVAL_ATTENTION: f32 = 0.55;
/// What each token adds to a finished hypothesis's score, or the shortest would always win.
const TOKEN_REWARD: f32 = 0.3;

/// What some source tokens must be translated as.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Phrase {
    /// Their positions.
    pub source: Range<usize>,
    /// The target tokens of each way to write it.
    pub spellings: Vec<Vec<u32>>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    /// A bit for each phrase that is whole.
    written: u32,
    /// The phrase that is being written, its spelling, and how many of its tokens are there.
    inside: Option<(usize, usize, usize)>,
}

impl Progress {
    pub fn is_inside_phrase(self) -> bool {
        self.inside.is_some()
    }

    pub fn is_complete(self, phrases: &[Phrase]) -> bool {
        self.written.count_ones() as usize == phrases.len()
    }

    /// Hypotheses compete only with those at the same stage, since a phrase costs each of them dearly.
    fn stage(self) -> u32 {
        2 * self.written.count_ones() + u32::from(self.inside.is_some())
    }

    /// The tokens that would continue or start a phrase, and where each leads. `attention` is the step's, if known.
    pub fn next_tokens(self, phrases: &[Phrase], attention: Option<&[f32]>) -> Vec<(u32, Self)> {
        if let Some((phrase, spelling, done)) = self.inside {
            return self
                .writing(phrases, phrase, spelling, done)
                .into_iter()
                .collect();
        }
        let mut next = Vec::new();
        for (index, phrase) in phrases
            .iter()
            .enumerate()
            .filter(|(index, _)| self.written >> index & 1 == 0)
        {
            if attention.is_none_or(|row| share(row, phrase) >= LEAST_ATTENTION) {
                next.extend(
                    (0..phrase.spellings.len())
                        .filter_map(|spelling| self.writing(phrases, index, spelling, 0)),
                );
            }
        }
        next
    }

    fn writing(
        self,
        phrases: &[Phrase],
        phrase: usize,
        spelling: usize,
        done: usize,
    ) -> Option<(u32, Self)> {
        let tokens = &phrases[phrase].spellings[spelling];
        let after = if done + 1 == tokens.len() {
            Self {
                written: self.written | 1 << phrase,
                inside: None,
            }
        } else {
            Self {
                inside: Some((phrase, spelling, done + 1)),
                ..self
            }
        };
        Some((*tokens.get(done)?, after))
    }
}

/// What it costs to choose a free token while looking at a phrase's source: that is another word for the same thing,
/// which would stand beside the phrase.
pub(crate) fn rival_penalty(row: &[f32], phrases: &[Phrase]) -> f32 {
    let most = phrases
        .iter()
        .map(|phrase| share(row, phrase))
        .fold(0.0, f32::max);
    RIVAL_PENALTY * (most - RIVAL_ATTENTION).max(0.0)
}

/// The usual mean over the tokens would reward padding, which dilutes what the phrases cost.
pub(crate) fn final_score(total: f32, length: f32) -> f32 {
    total + TOKEN_REWARD * length
}

/// Of `ranked`, the best of each stage, then the second best of each, and so on. Later stages go first.
pub(crate) fn share_among_stages<T>(
    ranked: Vec<T>,
    width: usize,
    progress: fn(&T) -> Progress,
) -> Vec<T> {
    let mut taken = [0_usize; 2 * MOST_PHRASES + 1];
    let mut turns = Vec::with_capacity(ranked.len());
    for choice in ranked {
        let stage = progress(&choice).stage() as usize;
        turns.push((taken[stage] * taken.len() + taken.len() - stage, choice));
        taken[stage] += 1;
    }
    turns.sort_unstable_by_key(|&(turn, _)| turn);
    turns
        .into_iter()
        .take(width)
        .map(|(_, choice)| choice)
        .collect()
}

fn share(row: &[f32], phrase: &Phrase) -> f32 {
    row.get(phrase.source.clone())
        .map_or(0.0, |shares| shares.iter().sum())
}
