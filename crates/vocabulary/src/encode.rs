//! Text to ids. A unigram vocabulary takes the segmentation with the highest total score.

use super::Vocabulary;
use super::pieces::PieceKind;

/// How far below the rarest piece an unknown character scores.
const UNKNOWN_PENALTY: f32 = 10.0;

/// Totals are brought back to zero beyond this, before `f32` grows too coarse to tell segmentations apart.
const MAX_TOTAL: f32 = 100_000.0;

/// The tokens of a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tokens {
    pub ids: Vec<u32>,
    /// Token `i` covers the bytes `boundaries[i]..boundaries[i + 1]` of the original text, with the whitespace before
    /// it. A range may be empty: of the tokens that one character becomes, the last owns it.
    pub boundaries: Vec<usize>,
}

/// The last token of the best segmentation that ends at some byte.
#[derive(Clone, Copy, Default)]
pub(super) struct Step {
    pub total: f32,
    pub id: u32,
    /// Zero until a segmentation is found.
    pub length: u16,
}

impl Step {
    fn offer(&mut self, candidate: Self) {
        if self.length == 0 || candidate.total > self.total {
            *self = candidate;
        }
    }
}

impl Vocabulary {
    /// Tokenises `text`. No end-of-sentence token is added.
    pub fn encode(&self, text: &str) -> Tokens {
        let normalised = self.normaliser.apply(&self.file, text, |rest| {
            self.pieces.user_defined_prefix(&self.file, rest)
        });
        let steps = if self.is_bpe {
            self.joined_steps(&normalised.text)
        } else {
            self.best_steps(&normalised.text)
        };

        // The steps link backwards, so the tokens are collected last to first.
        let mut end = normalised.text.len();
        let mut ids = Vec::with_capacity(end / 4 + 1);
        let mut boundaries = Vec::with_capacity(end / 4 + 2);
        boundaries.push(normalised.origins[end]);
        while end > 0 {
            let Step { id, length, .. } = steps[end];
            let start = end - usize::from(length);
            if id == self.unknown_id
                && let Some(byte_ids) = &self.byte_ids
            {
                ids.extend(
                    normalised.text[start..end]
                        .bytes()
                        .rev()
                        .map(|byte| byte_ids[usize::from(byte)]),
                );
            } else if id == self.unknown_id && ids.last() == Some(&id) {
                // A run of unknown characters is one token, which now starts earlier.
                boundaries.pop();
            } else {
                ids.push(id);
            }
            boundaries.resize(ids.len() + 1, normalised.origins[start]);
            end = start;
        }
        ids.reverse();
        boundaries.reverse();
        Tokens { ids, boundaries }
    }

    /// The Viterbi search, with a step for every byte offset of `text`.
    fn best_steps(&self, text: &str) -> Vec<Step> {
        let unknown_score = self.pieces.lowest_score() - UNKNOWN_PENALTY;
        let mut steps = vec![Step::default(); text.len() + 1];
        for (start, character) in text.char_indices() {
            let steps = &mut steps[start..];
            if steps[0].total.abs() > MAX_TOTAL {
                let base = steps[0].total;
                steps
                    .iter_mut()
                    .take(self.pieces.longest() + 1)
                    .for_each(|step| step.total -= base);
            }
            let so_far = steps[0].total;
            let character_length = character.len_utf8() as u16;
            let mut is_known = false;
            self.pieces
                .for_each_prefix(&self.file, &text[start..], |id, piece| {
                    let score = match piece.kind {
                        PieceKind::Normal => piece.score,
                        PieceKind::UserDefined => user_defined_score(piece.length),
                        _ => return,
                    };
                    is_known |= piece.length == character_length;
                    steps[usize::from(piece.length)].offer(Step {
                        total: so_far + score,
                        id,
                        length: piece.length,
                    });
                });
            if !is_known {
                let step = Step {
                    total: so_far + unknown_score,
                    id: self.unknown_id,
                    length: character_length,
                };
                steps[usize::from(character_length)].offer(step);
            }
        }
        steps
    }
}

/// Above any normal piece, and higher for one long piece than for shorter ones that spell the same.
fn user_defined_score(length: u16) -> f32 {
    (0.1 * f64::from(length - 1)) as f32
}
