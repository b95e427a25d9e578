//! One sentence's translation, with offsets that count from the start of that sentence.

use std::ops::Range;

use neroli_engine::Hypothesis;
use neroli_text::words;
use neroli_vocabulary::Decoded;

use crate::Alignment;
use crate::model::Lexicon;

/// An alignment grows with the square of the tokens.
const MOST_IDENTITY_TOKENS: usize = 128;
/// A translated token gets about 1.
const LEAST_COVERAGE: f32 = 0.6;

#[derive(Clone, Debug)]
pub(crate) struct Translation {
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
    pub confidence: Confidence,
    /// Whether the search went back from a loop.
    pub left_loop: bool,
    /// A bit for each precedent that had the model take another token than its own.
    pub followed: u32,
    /// The source tokens that the model seems to have passed over.
    pub skipped: Option<Range<usize>>,
    /// The attention that each source token got in all. It is empty if no model was asked.
    pub coverage: Vec<f32>,
}

/// How sure the model was of its tokens, as log-probabilities. The default is certainty.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Confidence {
    pub total: f32,
    /// That of the least likely token.
    pub least: f32,
    tokens: usize,
}

impl Confidence {
    fn of(log_probabilities: &[f32]) -> Self {
        Self {
            total: log_probabilities.iter().sum(),
            least: log_probabilities.iter().copied().fold(0.0, f32::min),
            tokens: log_probabilities.len(),
        }
    }

    /// That of a pivot's two translations together.
    pub fn and(self, other: Self) -> Self {
        Self {
            total: self.total + other.total,
            least: self.least.min(other.least),
            tokens: self.tokens + other.tokens,
        }
    }

    pub fn mean(self) -> f32 {
        self.total / self.tokens.max(1) as f32
    }
}

/// The attention that some target text paid to the source.
pub(crate) struct Attention<'a> {
    source_boundaries: &'a [usize],
    /// For each source boundary, the attention on the tokens before it.
    before: Vec<f32>,
}

impl Attention<'_> {
    /// The part that went to these source bytes. A token that they divide counts by its bytes.
    pub fn share(&self, source: &Range<usize>) -> f32 {
        self.before_offset(source.end) - self.before_offset(source.start)
    }

    /// The part that went to any source text, and so not to the end token.
    pub fn total(&self) -> f32 {
        self.before[self.before.len() - 2]
    }

    fn before_offset(&self, offset: usize) -> f32 {
        let next = self
            .source_boundaries
            .partition_point(|&boundary| boundary < offset);
        match (next.checked_sub(1), self.source_boundaries.get(next)) {
            (Some(token), Some(&end)) => {
                let part = (offset - self.source_boundaries[token]) as f32
                    / (end - self.source_boundaries[token]) as f32;
                self.before[token] + part * (self.before[next] - self.before[token])
            }
            (Some(_), None) => self.total(),
            (None, _) => 0.0,
        }
    }
}

impl Translation {
    /// Text that stands for itself, with each word as a token.
    pub fn identity(text: &str) -> Self {
        let boundaries = word_boundaries(text);
        let count = boundaries.len() - 1;
        Self {
            source_boundaries: boundaries.clone(),
            text: text.to_owned(),
            boundaries,
            ended: true,
            log_probabilities: vec![0.0; count],
            alignment: Alignment::new(
                count,
                (0..count * count)
                    .map(|cell| f32::from(cell % (count + 1) == 0))
                    .collect(),
            ),
            score: 0.0,
            confidence: Confidence::default(),
            left_loop: false,
            followed: 0,
            skipped: None,
            coverage: Vec::new(),
        }
    }

    /// A translation that no model has seen. Each word is a token, and is aligned to the one as far into the source.
    #[cfg(feature = "files")]
    pub fn in_proportion(source: &str, text: &str) -> Self {
        let (source_boundaries, boundaries) = (word_boundaries(source), word_boundaries(text));
        let (columns, rows) = (source_boundaries.len() - 1, boundaries.len() - 1);
        let mut cells = vec![0.0; rows * columns];
        for row in 0..rows {
            cells[row * columns + row * (columns - 1) / (rows - 1)] = 1.0;
        }
        Self {
            source_boundaries,
            text: text.to_owned(),
            boundaries,
            log_probabilities: vec![0.0; rows],
            alignment: Alignment::new(columns, cells),
            ..Self::identity("")
        }
    }

    /// The mean attention of the tokens that overlap `target`. It is zero without an alignment.
    pub fn attention(&self, target: &Range<usize>) -> Attention<'_> {
        let first = self
            .boundaries
            .partition_point(|&boundary| boundary <= target.start)
            .saturating_sub(1);
        let count = self
            .boundaries
            .partition_point(|&boundary| boundary < target.end)
            .saturating_sub(first);
        let mut before = vec![0.0; self.source_boundaries.len()];
        for row in self.alignment.rows().skip(first).take(count) {
            let mut total = 0.0;
            for (before, probability) in before[1..].iter_mut().zip(row) {
                total += probability / count as f32;
                *before += total;
            }
        }
        Attention {
            source_boundaries: &self.source_boundaries,
            before,
        }
    }

    /// Whether the source tokens in these bytes got enough attention to have been translated.
    pub fn covers(&self, source: &Range<usize>) -> bool {
        let first = self
            .source_boundaries
            .partition_point(|&boundary| boundary <= source.start)
            .saturating_sub(1);
        let end = self
            .source_boundaries
            .partition_point(|&boundary| boundary < source.end);
        let tokens = self
            .coverage
            .get(first..end)
            .filter(|tokens| !tokens.is_empty());
        tokens
            .is_none_or(|tokens| tokens.iter().sum::<f32>() >= LEAST_COVERAGE * tokens.len() as f32)
    }

    pub fn decode(
        source: &str,
        source_boundaries: Vec<usize>,
        hypothesis: Hypothesis,
        vocabulary: &Lexicon,
    ) -> Self {
        let Decoded { text, boundaries } = vocabulary.decode(&hypothesis.tokens);
        Self {
            skipped: crate::coverage::skipped(
                source,
                &source_boundaries,
                &hypothesis.coverage,
                &text,
            ),
            // Byte pieces can spell a line end, which would put the lines of the two texts out of step.
            text: if text.contains(['\n', '\r']) {
                text.replace(['\n', '\r'], " ")
            } else {
                text
            },
            boundaries,
            ended: hypothesis.tokens.last() == Some(&vocabulary.end_id()),
            confidence: Confidence::of(&hypothesis.log_probabilities),
            log_probabilities: hypothesis.log_probabilities,
            alignment: Alignment::new(source_boundaries.len() - 1, hypothesis.alignments),
            source_boundaries,
            score: hypothesis.score,
            left_loop: hypothesis.left_loop,
            followed: hypothesis.followed,
            coverage: hypothesis.coverage,
        }
    }
}

/// As if each word were a token, with an end token after them.
fn word_boundaries(text: &str) -> Vec<usize> {
    let ends = words(text)
        .map(|word| word.end)
        .filter(|&end| end < text.len())
        .take(MOST_IDENTITY_TOKENS);
    [0].into_iter().chain(ends).chain([text.len(); 2]).collect()
}
