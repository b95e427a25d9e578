//! Phrases that a translation must contain, and how far a hypothesis has come in writing them.

use std::ops::Range;

/// A search takes no more phrases than this.
pub const MOST_PHRASES: usize = 16;

/// A phrase may start at a step that pays at least this share of its attention to its source.
const LEAST_ATTENTION: f32 = 0.1;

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
    pub fn stage(self) -> u32 {
        2 * self.written.count_ones() + u32::from(self.inside.is_some())
    }

    /// The tokens that would continue or start a phrase, and where each leads. `attention` is the step's, if known.
    pub fn next_tokens(self, phrases: &[Phrase], attention: Option<&[f32]>) -> Vec<(u32, Self)> {
        if let Some((phrase, spelling, done)) = self.inside {
            return self.writing(phrases, phrase, spelling, done).into_iter().collect();
        }
        let mut next = Vec::new();
        for (index, phrase) in phrases.iter().enumerate().filter(|(index, _)| self.written >> index & 1 == 0) {
            if attention.is_none_or(|row| share(row, phrase) >= LEAST_ATTENTION) {
                next.extend(
                    (0..phrase.spellings.len()).filter_map(|spelling| self.writing(phrases, index, spelling, 0)),
                );
            }
        }
        next
    }

    fn writing(self, phrases: &[Phrase], phrase: usize, spelling: usize, done: usize) -> Option<(u32, Self)> {
        let tokens = &phrases[phrase].spellings[spelling];
        let after = if done + 1 == tokens.len() {
            Self { written: self.written | 1 << phrase, inside: None }
        } else {
            Self { inside: Some((phrase, spelling, done + 1)), ..self }
        };
        Some((*tokens.get(done)?, after))
    }
}

/// The greatest share of a step's attention that went to the source of one of the phrases.
pub(crate) fn attention_on_phrases(row: &[f32], phrases: &[Phrase]) -> f32 {
    phrases.iter().map(|phrase| share(row, phrase)).fold(0.0, f32::max)
}

fn share(row: &[f32], phrase: &Phrase) -> f32 {
    row.get(phrase.source.clone()).map_or(0.0, |shares| shares.iter().sum())
}
