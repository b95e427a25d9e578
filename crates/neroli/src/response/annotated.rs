//! Text with its sentences and tokens.

use std::fmt;
use std::ops::Range;

use neroli_text::{is_space, is_unspaced};

/// A text, and where its sentences and their tokens lie in it. Ranges are half-open and count UTF-8 bytes.
///
/// Gaps and sentences take turns, from a gap to a gap, and any gap may be empty. A token includes the whitespace
/// before it, and a sentence ends with an empty end token, unless its translation was cut at the length limit.
///
/// `" Hi  Zoë.\n"` is the gap `0..1`, the tokens `Hi` `1..3`, `␣␣Zo` `3..7`, `ë` `7..9`, `.` `9..10` and `10..10`,
/// and the gap `10..11`.
///
/// In a document, markup between two tokens is part of neither. The sentences of an attribute come after
/// those of the text around it, even if they lie inside one of them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AnnotatedText {
    pub(crate) text: String,
    /// Each sentence's bytes, and its part of `tokens`.
    sentences: Vec<(Range<usize>, Range<usize>)>,
    tokens: Vec<Range<usize>>,
}

/// One sentence of an [`AnnotatedText`]. Its ranges index the whole text.
#[derive(Clone, Copy)]
pub struct Sentence<'a> {
    text: &'a str,
    range: &'a Range<usize>,
    tokens: &'a [Range<usize>],
}

impl AnnotatedText {
    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The whole text, without a copy.
    pub fn into_text(self) -> String {
        self.text
    }

    /// The sentences, in order.
    pub fn sentences(&self) -> impl ExactSizeIterator<Item = Sentence<'_>> + DoubleEndedIterator {
        self.sentences.iter().map(|(range, tokens)| Sentence {
            text: &self.text,
            range,
            tokens: &self.tokens[tokens.clone()],
        })
    }

    /// One sentence, if there are that many.
    pub fn sentence(&self, index: usize) -> Option<Sentence<'_>> {
        let (range, tokens) = self.sentences.get(index)?;
        Some(Sentence {
            text: &self.text,
            range,
            tokens: &self.tokens[tokens.clone()],
        })
    }

    /// What lies before, between and after the sentences: one more than there are sentences.
    pub fn gaps(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = [0]
            .into_iter()
            .chain(self.sentences.iter().map(|(range, _)| range.end));
        let ends = self
            .sentences
            .iter()
            .map(|(range, _)| range.start)
            .chain([self.text.len()]);
        starts.zip(ends).map(|(start, end)| start..end.max(start))
    }

    pub(crate) fn from_text(text: String) -> Self {
        Self {
            text,
            ..Self::default()
        }
    }

    pub(crate) fn push_sentence(
        &mut self,
        range: Range<usize>,
        tokens: impl Iterator<Item = Range<usize>>,
    ) {
        let first = self.tokens.len();
        self.tokens.extend(tokens);
        self.sentences.push((range, first..self.tokens.len()));
    }
}

impl fmt::Display for AnnotatedText {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(formatter)
    }
}

impl<'a> Sentence<'a> {
    /// Its bytes in the whole text.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// Its text.
    pub fn text(&self) -> &'a str {
        &self.text[self.range()]
    }

    /// The bytes of each token, as the model saw or wrote it.
    pub fn tokens(&self) -> &'a [Range<usize>] {
        self.tokens
    }

    /// The bytes of each word, with its punctuation. In scripts without spaces, each token is a word.
    pub fn words(&self) -> Vec<Range<usize>> {
        self.word_tokens()
            .into_iter()
            .map(|(bytes, _)| bytes)
            .collect()
    }

    pub(crate) fn has_letters(&self, token: usize) -> bool {
        self.text[self.tokens[token].clone()].contains(char::is_alphanumeric)
    }

    /// Each word's bytes and tokens. An empty token goes with the next one, so the end token is in no word.
    pub(crate) fn word_tokens(&self) -> Vec<(Range<usize>, Range<usize>)> {
        let mut words: Vec<(Range<usize>, Range<usize>)> = Vec::new();
        let (mut after_space, mut previous_end) = (false, self.range.start);
        for (index, token) in self.tokens.iter().enumerate() {
            let text = &self.text[token.clone()];
            let visible = text.trim_start_matches(is_space);
            // In a document, markup lies between tokens, and with it the spaces outside its tags.
            let markup = self.text.get(previous_end..token.start).unwrap_or_default();
            after_space |= visible.len() < text.len()
                || markup.split('>').any(|part| part.starts_with(is_space))
                || markup.ends_with(is_space);
            previous_end = token.end;
            if visible.is_empty() {
                continue;
            }
            let starts_word = std::mem::take(&mut after_space)
                || visible.starts_with(|first: char| is_unspaced(first) && first.is_alphabetic());
            match words.last_mut() {
                Some((bytes, tokens)) if !starts_word => {
                    (bytes.end, tokens.end) = (token.end.max(bytes.end), index + 1)
                }
                last => {
                    let first = last.map_or(0, |(_, tokens)| tokens.end);
                    words.push((token.end - visible.len()..token.end, first..index + 1));
                }
            }
        }
        words
    }
}

impl fmt::Debug for Sentence<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Sentence")
            .field("text", &self.text())
            .field("tokens", &self.tokens)
            .finish()
    }
}

#[cfg(feature = "serde")]
mod serialize {
    use serde::ser::{Serialize, SerializeStruct, Serializer};

    impl Serialize for super::AnnotatedText {
        fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
            let mut fields = out.serialize_struct("AnnotatedText", 2)?;
            fields.serialize_field("text", &self.text)?;
            fields.serialize_field("sentences", &self.sentences().collect::<Vec<_>>())?;
            fields.end()
        }
    }

    impl Serialize for super::Sentence<'_> {
        fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
            let pair = |range: &std::ops::Range<usize>| [range.start, range.end];
            let mut fields = out.serialize_struct("Sentence", 2)?;
            fields.serialize_field("range", &pair(self.range))?;
            fields.serialize_field("tokens", &self.tokens.iter().map(pair).collect::<Vec<_>>())?;
            fields.end()
        }
    }
}
