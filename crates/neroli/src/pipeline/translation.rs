//! One sentence's translation, with offsets that count from the start of that sentence.

use neroli_engine::Hypothesis;
use neroli_text::{Decoded, Vocabulary};

use crate::Alignment;

#[derive(Clone, Debug)]
pub(super) struct Translation {
    /// Where each source token starts, and where the last ends. The last is the empty end token.
    pub source_boundaries: Vec<usize>,
    pub text: String,
    /// Where each target token starts, and where the last ends.
    pub boundaries: Vec<usize>,
    /// Whether the last target token is the end token. If not, the length limit cut the translation.
    pub ended: bool,
    pub log_probabilities: Vec<f32>,
    pub alignment: Alignment,
    pub score: f32,
}

impl Translation {
    pub fn decode(source_boundaries: Vec<usize>, hypothesis: Hypothesis, vocabulary: &Vocabulary) -> Self {
        let Decoded { text, boundaries } = vocabulary.decode(&hypothesis.tokens);
        Self {
            // Byte pieces can spell a line end, which would put the lines of the two texts out of step.
            text: if text.contains(['\n', '\r']) { text.replace(['\n', '\r'], " ") } else { text },
            boundaries,
            ended: hypothesis.tokens.last() == Some(&vocabulary.end_id()),
            log_probabilities: hypothesis.log_probabilities,
            alignment: Alignment::new(source_boundaries.len() - 1, hypothesis.alignments),
            source_boundaries,
            score: hypothesis.score,
        }
    }
}
