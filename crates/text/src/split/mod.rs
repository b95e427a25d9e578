//! Sentence splitting.

mod blocks;
mod boundary;
mod languages;
mod lexicon;

use std::ops::Range;

use crate::punctuation::is_space;
use lexicon::Lexicon;

/// What the line ends in a text mean, and so where its sentences may begin and end.
///
/// A line ends at LF, CRLF, a lone CR, U+0085, U+2028 or U+2029. `"One cat. Two\ndogs.\n\nBye."` becomes:
///
/// | mode | sentences |
/// |---|---|
/// | `Paragraph` | `One cat.` / `Two` / `dogs.` / `Bye.` |
/// | `Sentence` | `One cat. Two` / `dogs.` / `Bye.` |
/// | `Wrapped` | `One cat.` / `Two\ndogs.` / `Bye.` |
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SplitMode {
    /// Each line is a paragraph, and is split into sentences. No sentence goes on past the end of its line.
    #[default]
    Paragraph,
    /// Each line is one sentence, whatever punctuation it holds. For text that is already split.
    Sentence,
    /// A paragraph runs over several lines, up to a blank line or U+2029, and is split into sentences. For text that
    /// was wrapped to a fixed width, such as email. A line end inside a sentence counts as a space.
    Wrapped,
}

impl std::str::FromStr for SplitMode {
    type Err = crate::UnknownName;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let choices = [
            ("paragraph", Self::Paragraph),
            ("sentence", Self::Sentence),
            ("wrapped", Self::Wrapped),
        ];
        crate::choose("split mode", name, &choices)
    }
}

/// Finds the sentences of a text.
#[derive(Clone, Debug)]
pub struct Splitter {
    lexicon: Lexicon,
}

impl Splitter {
    /// A splitter with the built-in abbreviations of `language`, a code such as `en`, `pt-BR` or `zh_hant`. With none,
    /// or an unknown one, it uses the abbreviations that are safe in every language.
    pub fn new(language: Option<&str>) -> Self {
        Self {
            lexicon: Lexicon::new(language),
        }
    }

    /// Adds the abbreviations of a Moses prefix file: one a line, where `#` starts a comment and `#NUMERIC_ONLY#`
    /// marks those that count only before a number.
    #[must_use]
    pub fn with_prefixes(mut self, moses_prefix_file: &str) -> Self {
        self.lexicon.add_prefixes(moses_prefix_file);
        self
    }

    /// Whether `text` starts with a word that has a capital only at the start of a sentence, such as "The".
    pub fn starts_sentence(&self, text: &str) -> bool {
        boundary::starts_sentence(&self.lexicon, text)
    }

    /// The byte ranges of the sentences, in order. None is empty or has whitespace at either end, and all that lies
    /// outside them is whitespace (which includes U+FEFF).
    pub fn split(&self, text: &str, mode: SplitMode) -> Vec<Range<usize>> {
        let mut sentences = Vec::new();
        for block in blocks::blocks(text, mode) {
            let mut rest = trim(text, block);
            while !rest.is_empty() {
                let end = match mode {
                    SplitMode::Sentence => rest.end,
                    _ => {
                        rest.start
                            + boundary::first_sentence_length(&self.lexicon, &text[rest.clone()])
                    }
                };
                sentences.push(rest.start..end);
                rest = trim(text, end..rest.end);
            }
        }
        sentences
    }
}

fn trim(text: &str, range: Range<usize>) -> Range<usize> {
    let rest = text[range.clone()].trim_start_matches(is_space);
    let start = range.end - rest.len();
    start..start + rest.trim_end_matches(is_space).len()
}
