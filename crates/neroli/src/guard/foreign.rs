//! Finds the sentences that are in the target language already. A model would garble them.

use std::ops::Range;

use neroli_text::languages::{Evidence, Traits};
use neroli_text::{is_line_end, words};

use crate::Route;

const MOST_SURVEYED_BYTES: usize = 16 << 10;

/// Why a sentence is left as it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stay {
    /// It shows the target language.
    InTarget,
    /// It shows neither language, but its paragraph or its whole file is in the target's.
    WithParagraph,
}

/// Those of `sentences` that stay, in order. A paragraph ends at a line end between two of them.
pub(crate) fn find_staying(
    text: &str,
    sentences: &[Range<usize>],
    source: &Traits,
    target: &Traits,
    is_file_in_target: bool,
) -> Vec<(Range<usize>, Stay)> {
    let mut staying = Vec::new();
    for paragraph in
        sentences.chunk_by(|one, next| !text[one.end..next.start].contains(is_line_end))
    {
        let each: Vec<_> = paragraph
            .iter()
            .map(|range| Evidence::new(&text[range.clone()], source, target))
            .collect();
        let mut whole = Evidence::default();
        each.iter().for_each(|&evidence| whole += evidence);
        let is_among_target = is_file_in_target || whole.is_target();
        for (range, own) in paragraph.iter().zip(each) {
            let is_sure_alone = own.is_target() && own.target > 2;
            // In such a file, a word of the source language beside one of the target's is part of a name.
            let is_neutral = own.source == 0 || (is_file_in_target && own.source == own.target);
            if is_sure_alone || (is_among_target && own.target > own.source) {
                staying.push((range.clone(), Stay::InTarget));
            } else if is_among_target && is_neutral {
                staying.push((range.clone(), Stay::WithParagraph));
            }
        }
    }
    staying
}

/// Finds out whether a whole file is in the target language already. Its labels and lone amounts then stay too, though
/// they show no language themselves.
///
/// Neroli does this for each text by itself. A program that translates a stream in parts keeps one survey for them all,
/// and gives its answer to [`Options::in_target_language`](crate::Options::in_target_language).
#[derive(Debug)]
pub struct LanguageSurvey<'a> {
    /// What shows the source language and the target's, if both are known.
    traits: Option<(&'a Traits, &'a Traits)>,
    whole: Evidence,
    /// Names such as "Rio de Janeiro" are in files of any language, so it takes a sentence.
    has_target_sentence: bool,
    has_source_sentence: bool,
    /// How many sentences show more of the target language than of the source's, and how many do not.
    likely_sentences: usize,
    other_sentences: usize,
}

impl<'a> LanguageSurvey<'a> {
    /// Starts one for the two languages of a route.
    pub fn new(route: &'a Route) -> Self {
        Self {
            traits: traits_of(route),
            whole: Evidence::default(),
            has_target_sentence: false,
            has_source_sentence: false,
            likely_sentences: 0,
            other_sentences: 0,
        }
    }

    /// Reads some more of the text, in whole lines or sentences.
    pub fn add(&mut self, text: &str) {
        let Some((source, target)) = self.traits else {
            return;
        };
        for sentence in rough_sentences(text) {
            if self.has_source_sentence {
                return;
            }
            let own = Evidence::new(sentence, source, target);
            self.whole += own;
            self.has_source_sentence = own.is_source();
            if own.target > own.source {
                self.likely_sentences += 1;
            } else if is_sentence(sentence) {
                self.other_sentences += 1;
            }
            if !self.has_target_sentence {
                self.has_target_sentence = own.is_target() && !is_mostly_names(sentence);
            }
        }
    }

    /// Whether all that it has read is in the target language.
    pub fn is_in_target(&self) -> bool {
        // A short sentence such as "Good night." shows no language, but may well be in the source's.
        let is_mostly_likely = self.likely_sentences >= 2 * self.other_sentences;
        self.has_target_sentence
            && !self.has_source_sentence
            && is_mostly_likely
            && self.whole.is_target_with_labels()
    }

    /// Whether the answer is no, whatever follows.
    pub(crate) fn is_settled(&self) -> bool {
        self.traits.is_none() || self.has_source_sentence
    }
}

/// What shows the source language of a route and its target's, if both are known.
pub(crate) fn traits_of(route: &Route) -> Option<(&Traits, &Traits)> {
    let source = route.first().parts.source_traits.as_ref()?;
    let target = route.last().parts.target_traits.as_ref()?;
    Some((source, target))
}

/// For a survey, the exact ends of sentences matter little, and neither does the rest of a very long one.
pub(crate) fn rough_sentences(text: &str) -> impl Iterator<Item = &str> {
    let sentences = text
        .split(is_line_end)
        .flat_map(|line| line.split_inclusive(". "));
    sentences.map(|sentence| &sentence[..sentence.floor_char_boundary(MOST_SURVEYED_BYTES)])
}

/// Whether it has two words and a stop, unlike a label or a cell.
fn is_sentence(text: &str) -> bool {
    let mut with_letters =
        words(text).filter(|word| text[word.clone()].starts_with(char::is_alphabetic));
    text.trim_end().ends_with(['.', '!', '?']) && with_letters.nth(1).is_some()
}

/// Whether most of its words after the first have a capital, as in "Maria da Silva dos Santos".
fn is_mostly_names(sentence: &str) -> bool {
    let count = |is_first_letter: fn(char) -> bool| {
        let later = words(sentence).skip(1);
        later
            .filter(|word| sentence[word.clone()].starts_with(is_first_letter))
            .count()
    };
    let capitalised = count(char::is_uppercase);
    capitalised > 0 && capitalised >= count(char::is_lowercase)
}
