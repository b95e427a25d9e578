//! Quality scores, from the log-probabilities of the chosen tokens.

use std::ops::Range;

use neroli_engine::{FormatError, Reader};

use crate::Sentence;

/// How sure the model is of one translated sentence. Scores are at most 0, and nearer 0 is better.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Quality {
    /// The mean of the words' scores.
    pub score: f32,
    /// The words of the target sentence.
    pub words: Vec<WordQuality>,
    /// One for each target token, the end token included.
    pub log_probabilities: Vec<f32>,
}

/// The score of one target word.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct WordQuality {
    /// Its bytes in the target text.
    #[cfg_attr(
        feature = "serde",
        serde(serialize_with = "crate::response::serialize_range")
    )]
    pub range: Range<usize>,
    /// The mean log-probability of its tokens or, with a quality model, the log-probability that it is right.
    pub score: f32,
}

impl Quality {
    pub(crate) fn estimate(
        sentence: Sentence,
        log_probabilities: Vec<f32>,
        regression: Option<&Regression>,
    ) -> Self {
        let words = sentence.word_tokens();
        let worded = &log_probabilities[..words.last().map_or(0, |(_, tokens)| tokens.end)];
        let overall = mean(worded.iter().copied());
        let score = |(range, tokens): (Range<usize>, Range<usize>)| {
            let tokens = &log_probabilities[tokens];
            let own = mean(tokens.iter().copied());
            let least = tokens.iter().copied().fold(0.0, f32::min);
            let score = regression.map_or(own, |model| {
                model.score([own, least, tokens.len() as f32, overall])
            });
            WordQuality { range, score }
        };
        let words: Vec<_> = words.into_iter().map(score).collect();
        Self {
            score: mean(words.iter().map(|word| word.score)),
            words,
            log_probabilities,
        }
    }
}

fn mean(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = values.len().max(1) as f32;
    values.fold(0.0, |sum, value| sum + value) / count
}

const MAGIC: u64 = 0x78CC_336F_1D54_B180;
const FEATURES: usize = 4;

/// A logistic regression that predicts whether a word is wrong.
pub(crate) struct Regression {
    deviations: [f32; FEATURES],
    means: [f32; FEATURES],
    coefficients: [f32; FEATURES],
    intercept: f32,
}

impl Regression {
    pub fn parse(bytes: &[u8]) -> Result<Self, FormatError> {
        let malformed = |cause: &str| Err(FormatError::Malformed(cause.to_owned()));
        let mut reader = Reader::new(bytes);
        if reader.u64("the header")? != MAGIC {
            return malformed("it does not start as a quality model does");
        }
        if reader.u64("the header")? != FEATURES as u64 {
            return malformed("a quality model must have 4 features");
        }
        let mut groups = [[0.0; FEATURES]; 3];
        for value in groups.as_flattened_mut() {
            *value = reader.f32("the coefficients")?;
        }
        let ([deviations, means, coefficients], intercept) = (groups, reader.f32("the intercept")?);
        if reader.position() < bytes.len() {
            return malformed("it is longer than a quality model's 68 bytes");
        }
        if deviations.contains(&0.0)
            || !groups
                .as_flattened()
                .iter()
                .chain([&intercept])
                .all(|value| value.is_finite())
        {
            return malformed("its numbers must be finite, and its standard deviations not zero");
        }
        Ok(Self {
            deviations,
            means,
            coefficients,
            intercept,
        })
    }

    /// `ln(1 − σ(z))`, in a form that cannot overflow.
    fn score(&self, features: [f32; FEATURES]) -> f32 {
        let term = |at: usize| {
            self.coefficients[at] * (features[at] - self.means[at]) / self.deviations[at]
        };
        let z = (0..FEATURES).fold(self.intercept, |sum, at| sum + term(at));
        -(z.max(0.0) + libm::log1pf(libm::expf(-z.abs())))
    }
}
