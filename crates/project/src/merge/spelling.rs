//! How a file spells a passage: its line ends, its wrapping and the quotation marks around a value.

use std::ops::Range;

use neroli_formats::Format;

/// Without what editors and Git change by themselves: a byte-order mark, and the kind of line end.
pub(super) fn plain(text: &str) -> String {
    neroli_text::without_byte_order_mark(text).replace("\r\n", "\n")
}

/// A text of the record, for a file with this `line_end`.
pub(super) fn with_line_end(text: &str, line_end: &str) -> String {
    if line_end == "\r\n" {
        text.replace('\n', line_end)
    } else {
        text.to_owned()
    }
}

/// What a line end within a passage means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wrapping {
    /// A space, and the `>` of a quotation may follow it.
    Prefixed,
    /// A space.
    Bare,
    /// It belongs to the text, as in a subtitle or a cell.
    Fixed,
}

impl Wrapping {
    pub fn of(format: Format) -> Self {
        match format {
            Format::Markdown | Format::Text => Self::Prefixed,
            Format::Html | Format::Xml => Self::Bare,
            _ => Self::Fixed,
        }
    }

    /// The runs of spaces, line ends and the prefixes of lines.
    pub fn gaps(self, text: &str) -> Vec<Range<usize>> {
        let mut gaps: Vec<Range<usize>> = Vec::new();
        let mut is_in_prefix = false;
        for (at, byte) in text.bytes().enumerate() {
            let is_gap = byte.is_ascii_whitespace() || (byte == b'>' && is_in_prefix);
            is_in_prefix = is_gap && self == Self::Prefixed && (is_in_prefix || byte == b'\n');
            match gaps.last_mut() {
                _ if !is_gap => {}
                Some(last) if last.end == at => last.end += 1,
                _ => gaps.push(at..at + 1),
            }
        }
        gaps
    }

    /// The text with a space for each wrap, so that it is the same at any width.
    pub fn unwrapped(self, text: &str) -> String {
        if self == Self::Fixed || !text.contains('\n') {
            return text.to_owned();
        }
        let mut unwrapped = String::new();
        let mut done = 0;
        for gap in self.gaps(text) {
            let spelt = &text[gap.clone()];
            // Markdown breaks a line after two spaces or a backslash.
            let is_break = self == Self::Prefixed
                && (spelt.starts_with("  ") || text[..gap.start].ends_with('\\'));
            if spelt.matches('\n').count() == 1 && !is_break {
                unwrapped += &text[done..gap.start];
                unwrapped.push(' ');
                done = gap.end;
            }
        }
        unwrapped + &text[done..]
    }
}

/// The rules by which a passage's characters are escaped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Quoting {
    /// The sign before a value, a cell or an attribute. Prose has none.
    pub after: Option<char>,
    /// What encloses a value: a quotation mark, `|` for a block of YAML, or `<` for a target of XLIFF.
    pub delimiter: Option<char>,
}

/// The signs that a value follows.
const VALUE_SIGNS: [char; 2] = [':', '='];

/// What a message's value follows, whatever its format.
pub(super) const AFTER_KEY: Option<char> = Some(':');

/// The sign at the end of the `markup` before a passage, if it changes how that passage is spelt.
pub(super) fn sign_after(markup: &str) -> Option<char> {
    let last = markup.trim_end_matches(' ').chars().next_back()?;
    (VALUE_SIGNS.contains(&last) || "|\"'".contains(last)).then_some(last)
}

impl Quoting {
    /// That of a `text` that stands `after` a sign, and where the text lies within its delimiters.
    pub fn of(text: &str, after: Option<char>) -> (Self, Range<usize>) {
        let is_value = after.is_some_and(|sign| VALUE_SIGNS.contains(&sign));
        match delimited(text).filter(|_| is_value) {
            Some((delimiter, inside)) => (
                Self {
                    after,
                    delimiter: Some(delimiter),
                },
                inside,
            ),
            None => (
                Self {
                    after,
                    delimiter: None,
                },
                0..text.len(),
            ),
        }
    }

    /// Whether `text`, which is spelt in this way, means the same in the `other`.
    pub fn carries_over(self, text: &str, other: Self) -> bool {
        let is_harmless =
            |character: char| character.is_alphanumeric() || " .,!?-()%…’“”«»".contains(character);
        let goes_into_quotes = other.delimiter.is_some() && self.after == other.after;
        self == other
            || (text.starts_with(char::is_alphanumeric) && text.chars().all(is_harmless))
            || (goes_into_quotes && !text.contains(['"', '\'', '\\', '\n']))
    }
}

fn delimited(value: &str) -> Option<(char, Range<usize>)> {
    match value.chars().next()? {
        quote @ ('"' | '\'') if value.len() > 1 && value.ends_with(quote) => {
            Some((quote, 1..value.len() - 1))
        }
        '|' | '>' => {
            let body = value.split_once('\n')?.1.trim_start();
            Some(('|', value.len() - body.len()..value.len()))
        }
        '<' if value.starts_with("<target") && value.ends_with("</target>") => {
            Some(('<', value.find('>')? + 1..value.len() - "</target>".len()))
                .filter(|(_, inside)| !inside.is_empty())
        }
        _ => None,
    }
}
