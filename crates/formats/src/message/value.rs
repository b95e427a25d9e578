//! A message as the program gets it.

use std::ops::Range;

use neroli_text::placeholders::{MessageSyntax, is_number};
use neroli_text::{ATOM, Segment};

use super::decode::unescape;
use super::escapes::Escapes;
use super::tokens::{self, quotation_len};
use crate::inline::spelling;

#[derive(Clone, Debug)]
pub(crate) struct Value {
    /// Its bytes in the file, with the delimiters that its escapes write.
    pub source: Range<usize>,
    /// Decoded, and without marks. An atom is something that only the file can spell, such as an XML tag.
    pub text: Segment,
    pub escapes: Escapes,
    pub syntax: MessageSyntax,
}

impl Value {
    pub fn new(source: Range<usize>, text: Segment, escapes: Escapes) -> Self {
        Self {
            source,
            text,
            escapes,
            syntax: MessageSyntax::Unknown,
        }
    }

    /// The string in double quotes at `start`, in which a backslash escapes, unless it is never closed.
    pub fn quoted(source: &str, start: usize, escapes: Escapes) -> Option<Self> {
        let mut is_escaped = false;
        let len = source[start..]
            .strip_prefix('"')?
            .bytes()
            .position(|byte| {
                let ends = byte == b'"' && !is_escaped;
                is_escaped = byte == b'\\' && !is_escaped;
                ends
            })?;
        Some(Self::new(
            start..start + len + 2,
            unescape(&spelling(source, start + 1..start + 1 + len)),
            escapes,
        ))
    }

    /// Gives it this `syntax` if it has a placeholder of that kind. Otherwise the program never formats it.
    pub fn formatted_as(mut self, syntax: MessageSyntax) -> Self {
        let text = self.text.text();
        let is_numbered = || {
            text.split('{')
                .skip(1)
                .any(|rest| rest.starts_with(|next: char| next.is_ascii_digit()))
        };
        let is_formatted = match syntax {
            MessageSyntax::Java => is_numbered() && !has_lone_apostrophe(text),
            MessageSyntax::Braces => is_numbered(),
            _ => text.match_indices('%').any(|(at, _)| {
                MessageSyntax::Unknown
                    .placeholder_len(&text[at..])
                    .is_some()
            }),
        };
        if is_formatted {
            self.syntax = syntax;
        }
        self
    }

    /// Whether this singular has the number that its `plural` has, as opposed to saying "one".
    pub fn shows_number(&self, plural: &Self) -> bool {
        let placeholders = |value: &Self| {
            value
                .text
                .text()
                .matches(['%', '{', '$', '~', ATOM])
                .count()
        };
        placeholders(self) >= placeholders(plural)
    }

    /// Whether any of its placeholders stands for a number.
    pub(super) fn has_number(&self) -> bool {
        let text = self.text.text();
        text.match_indices(['%', '{']).any(|(at, _)| {
            matches!(tokens::read(&text[..at], &text[at..], self.syntax), Some((_, len)) if is_number(&text[at..at + len]))
        })
    }

    pub(super) fn without_text(&self) -> Self {
        Self {
            source: self.source.clone(),
            text: Segment::default(),
            escapes: self.escapes.clone(),
            ..*self
        }
    }
}

/// Whether it has one that is neither doubled nor around a quotation, as a message that Java formats would not.
fn has_lone_apostrophe(text: &str) -> bool {
    let mut done = 0;
    while let Some(at) = text[done..].find('\'').map(|offset| done + offset) {
        let (before, rest) = text.split_at(at);
        match rest
            .starts_with("''")
            .then_some(2)
            .or_else(|| quotation_len(before, rest))
        {
            Some(len) => done = at + len,
            None => return true,
        }
    }
    false
}
