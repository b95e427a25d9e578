//! The lines of a file, whichever way they end.

use std::ops::Range;

use crate::error::DocumentError;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    /// Without the whitespace around it.
    pub text: &'a str,
    pub start: usize,
    /// Counted from 1.
    pub number: usize,
}

impl Line<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn error(&self, cause: impl Into<String>) -> DocumentError {
        DocumentError {
            line: self.number,
            cause: cause.into(),
        }
    }
}

pub(crate) fn lines(source: &str) -> impl Iterator<Item = Line<'_>> {
    // Joined files have byte-order marks in the middle, and DOS ended a file with Ctrl-Z.
    let is_padding = |character: char| {
        character.is_ascii_whitespace() || matches!(character, '\u{FEFF}' | '\u{1A}')
    };
    let mut at = 0;
    (1..).map_while(move |number| {
        let rest = Some(&source[at..]).filter(|rest| !rest.is_empty())?;
        let whole = &rest[..rest.find(['\n', '\r']).unwrap_or(rest.len())];
        let text = whole.trim_start_matches(is_padding);
        let start = at + whole.len() - text.len();
        at += rest.len().min(
            whole.len()
                + if rest[whole.len()..].starts_with("\r\n") {
                    2
                } else {
                    1
                },
        );
        Some(Line {
            text: text.trim_end_matches(is_padding),
            start,
            number,
        })
    })
}

/// The kind of line end that a file has first.
pub fn line_end(source: &str) -> &'static str {
    let first = source.find(['\r', '\n']).map_or("", |at| &source[at..]);
    ["\r\n", "\r"]
        .into_iter()
        .find(|end| first.starts_with(end))
        .unwrap_or("\n")
}
