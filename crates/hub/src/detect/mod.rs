//! Tells the language of a text.

mod clues;
mod score;
mod script;

use neroli::Format;
use neroli_formats::Document;

use self::score::Candidate;
use crate::{Language, ModelInfo};

/// More text than this changes no verdict, and only costs time.
const SAMPLE_BYTES: usize = 4 << 10;

/// What is added to the score of a single word for a language that an installed model reads, and for the target, in
/// which people seldom send text.
const READABLE: f32 = 4.4;
const TARGET: f32 = 1.5;
/// Those count for `n` to this power less in `n` words, which speak for themselves.
const FADING: f32 = 0.7;
/// So few words are guessed to be in a language without a model only if that beats a head start this many times as long.
const FEW_WORDS: usize = 4;
const OVERWHELMING: f32 = 3.0;
/// A verdict that is less likely than this is not acted on.
const SAFE: f32 = 0.8;

/// The likeliest language of a text.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Detection {
    /// The language.
    pub language: Language,
    /// From 0 to 1: the chance that it is right, by the text alone.
    pub confidence: f32,
}

/// The likeliest of `candidates` for plain `text`, or of all the languages that can be detected if none is given.
///
/// It is `None` if the text has no words, or none in a candidate's script.
/// [`Translator::detect`](crate::Translator::detect) also reads documents, and refuses a doubtful verdict.
///
/// ```
/// let found = neroli_hub::detect("Das Wetter ist heute schön, und wir gehen spazieren.", &[]).unwrap();
/// assert_eq!(found.language.code(), "de");
/// ```
pub fn detect(text: &str, candidates: &[Language]) -> Option<Detection> {
    let mut scores = score::of(&sample([text]));
    let is_candidate = |language: &Language| {
        candidates
            .iter()
            .any(|candidate| candidate.is_like(language))
    };
    if !candidates.is_empty() {
        scores
            .candidates
            .retain(|candidate| languages(candidate).any(|language| is_candidate(&language)));
    }
    likeliest(&scores.candidates, |language| {
        if is_candidate(language) { 1.0 } else { 0.0 }
    })
    .map(|(found, _)| found)
}

/// What is known before the text is read.
pub(crate) struct Expectation<'a> {
    pub installed: &'a [ModelInfo],
    pub target: Option<&'a Language>,
}

impl Expectation<'_> {
    /// A verdict that is safe to act on.
    pub fn decide(&self, text: &str, format: Format) -> Option<Detection> {
        self.weigh(text, format, false)
            .filter(|&(_, chance)| chance >= SAFE)
            .map(|(found, _)| found)
    }

    /// An answer however short the text is.
    pub fn guess(&self, text: &str, format: Format) -> Detection {
        let found = self.weigh(text, format, true).map(|(found, _)| found);
        found.unwrap_or(Detection {
            language: Language::english(),
            confidence: 0.0,
        })
    }

    fn weigh(&self, text: &str, format: Format, must_answer: bool) -> Option<(Detection, f32)> {
        let prose = match Document::parse(text, format) {
            Ok(document) => sample(document.segments().iter().map(|segment| segment.text())),
            Err(_) => sample([text]),
        };
        let scores = score::of(&prose);
        let fading = (scores.words as f32).powf(-FADING);
        let weigh = |trust: f32| {
            likeliest(&scores.candidates, |language| {
                trust * self.head_start(language) * fading
            })
        };
        let is_expected = |found: &(Detection, f32)| self.head_start(&found.0.language) > 0.0;
        match weigh(1.0) {
            Some(found) if must_answer && scores.words <= FEW_WORDS && !is_expected(&found) => {
                weigh(OVERWHELMING).filter(is_expected).or(Some(found))
            }
            found => found,
        }
    }

    fn head_start(&self, language: &Language) -> f32 {
        if self.target.is_some_and(|target| target.is_like(language)) {
            TARGET
        } else if self.installed.iter().any(|model| model.reads(language)) {
            READABLE
        } else {
            0.0
        }
    }
}

/// The best of `candidates` once each has its head start, and its chance with that counted.
fn likeliest(
    candidates: &[Candidate],
    head_start: impl Fn(&Language) -> f32,
) -> Option<(Detection, f32)> {
    let mut ranked = Vec::new();
    for candidate in candidates {
        // Of several that are as good, `max_by` takes the last.
        let starts = languages(candidate)
            .rev()
            .map(|language| (head_start(&language), language));
        let (start, language) = starts.max_by(|one, other| one.0.total_cmp(&other.0))?;
        ranked.push((language, candidate.score, candidate.score + start));
    }
    let (language, score, total) = ranked
        .iter()
        .max_by(|one, other| one.2.total_cmp(&other.2))?;
    let confidence = 1.0
        / ranked
            .iter()
            .map(|(_, other, _)| (other - score).exp())
            .sum::<f32>();
    let chance = 1.0
        / ranked
            .iter()
            .map(|(_, _, other)| (other - total).exp())
            .sum::<f32>();
    Some((
        Detection {
            language: language.clone(),
            confidence,
        },
        chance,
    ))
}

fn languages(candidate: &Candidate) -> impl DoubleEndedIterator<Item = Language> {
    candidate.codes.split(' ').map(Language::from_own_code)
}

/// The first words, without addresses and numbers.
pub(crate) fn sample<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let is_prose = |word: &&str| {
        word.contains(char::is_alphabetic) && !word.contains("://") && !word.contains('@')
    };
    let mut sample = String::new();
    for word in texts
        .into_iter()
        .flat_map(str::split_whitespace)
        .filter(is_prose)
    {
        sample.push_str(&word[..word.floor_char_boundary(SAMPLE_BYTES)]);
        sample.push(' ');
        if sample.len() >= SAMPLE_BYTES {
            break;
        }
    }
    sample
}
