//! Which source tokens each target token came from.

use std::ops::Range;

use super::Sentence;

/// One sentence's soft alignment: a row for each target token and a column for each source token, end tokens
/// included. Each row sums to 1.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Alignment {
    columns: usize,
    probabilities: Vec<f32>,
}

/// A target word and the source word that it most probably came from.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct WordLink {
    /// The word's bytes in the source text.
    #[cfg_attr(feature = "serde", serde(serialize_with = "super::serialize_range"))]
    pub source: Range<usize>,
    /// The word's bytes in the target text.
    #[cfg_attr(feature = "serde", serde(serialize_with = "super::serialize_range"))]
    pub target: Range<usize>,
    /// The share of the target word's attention that went to the source word.
    pub probability: f32,
}

impl Alignment {
    pub(crate) fn new(columns: usize, probabilities: Vec<f32>) -> Self {
        Self {
            columns,
            probabilities,
        }
    }

    /// For each target token, the probability that it came from each source token.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f32]> {
        self.probabilities.chunks_exact(self.columns.max(1))
    }

    /// The row of one target token, if there are that many.
    pub fn row(&self, target_token: usize) -> Option<&[f32]> {
        self.rows().nth(target_token)
    }

    pub(crate) fn word_links(&self, source: Sentence, target: Sentence) -> Vec<WordLink> {
        let source_words = source.word_tokens();
        let link = |(word, rows): (Range<usize>, Range<usize>)| {
            // Punctuation attends to punctuation, and would pull a last word towards the other last word.
            let lettered: Vec<usize> = rows
                .clone()
                .filter(|&row| target.has_letters(row))
                .collect();
            let rows = if lettered.is_empty() {
                rows.collect()
            } else {
                lettered
            };
            let share = |columns: &Range<usize>| {
                let cells = rows
                    .iter()
                    .filter_map(|&row| self.row(row)?.get(columns.clone()))
                    .flatten();
                cells.sum::<f32>() / rows.len() as f32
            };
            let shares = source_words
                .iter()
                .map(|(source, columns)| (source, share(columns)));
            let (source, probability) =
                shares.reduce(|best, other| if other.1 > best.1 { other } else { best })?;
            Some(WordLink {
                source: source.clone(),
                target: word,
                probability,
            })
        };
        target.word_tokens().into_iter().filter_map(link).collect()
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Alignment {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.rows())
    }
}
