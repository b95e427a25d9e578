//! The lines of a page, as far as they can be told without parsing it.

/// What may stand before a line's first word: its indent, and the signs of quotations.
pub(super) const PREFIX: [char; 3] = [' ', '\t', '>'];
pub(super) const BLANKS: [char; 2] = [' ', '\t'];

const TAB_WIDTH: usize = 4;
/// CommonMark's limit for the number of a list's item.
const MOST_ITEM_DIGITS: usize = 9;

/// What the line before was, which decides whether a tag is part of a sentence.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Previous {
    /// Nothing runs on from it: it was blank, syntax, a heading, or the definition of a link.
    Boundary,
    UnfinishedSentence,
    FinishedProse,
    TableRow,
}

impl Previous {
    /// What a `line` that follows this one will be for the next.
    pub fn then(self, line: &str) -> Self {
        let defines_link = line.starts_with('[') && line.contains("]:");
        if line.is_empty() || line.starts_with('#') || is_fence(line) || defines_link {
            return Self::Boundary;
        }
        // A template's loop may lie between the rows of a table.
        if line.starts_with('|') || (line.starts_with('{') && self == Self::TableRow) {
            return Self::TableRow;
        }
        if line.ends_with(|last: char| last.is_alphanumeric() || last == ',') {
            return Self::UnfinishedSentence;
        }
        Self::FinishedProse
    }

    pub fn is_prose(self) -> bool {
        matches!(self, Self::UnfinishedSentence | Self::FinishedProse)
    }
}

/// A line without its end.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub text: &'a str,
    /// The offset of its end, in the text that it was found in.
    pub end: usize,
}

impl Line<'_> {
    pub fn is_blank(self) -> bool {
        self.text.trim().is_empty()
    }
}

/// The length of the first line.
pub(super) fn line_len(text: &str) -> usize {
    text.find(['\n', '\r']).unwrap_or(text.len())
}

pub(super) fn first_line(text: &str) -> &str {
    &text[..line_len(text)]
}

/// Where the line after the one that ends at `end` starts. That is past the text, if there is none.
pub(super) fn next_line_start(text: &str, end: usize) -> usize {
    if text[end..].starts_with("\r\n") {
        end + 2
    } else {
        end + 1
    }
}

/// The lines of `text` after its first.
pub(super) fn later_lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut end = line_len(text);
    std::iter::from_fn(move || {
        let start = next_line_start(text, end);
        let line = first_line(text.get(start..)?);
        end = start + line.len();
        Some(Line { text: line, end })
    })
}

pub(super) fn is_fence(line: &str) -> bool {
    let line = line.trim_start_matches(PREFIX);
    line.starts_with("```") || line.starts_with("~~~")
}

/// The column of a line's first word.
pub(super) fn indent(line: &str) -> usize {
    let mut column = 0;
    for sign in line.chars().take_while(|sign| PREFIX.contains(sign)) {
        column += if sign == '\t' {
            TAB_WIDTH - column % TAB_WIDTH
        } else {
            1
        };
    }
    column
}

/// The length of the marker of a list item or a definition, with the spaces after it. It is 0 if there is none.
pub(super) fn item_marker_len(line: &str) -> usize {
    let digits = line
        .bytes()
        .take(MOST_ITEM_DIGITS)
        .take_while(u8::is_ascii_digit)
        .count();
    let signs: &[char] = if digits > 0 {
        &['.', ')']
    } else {
        &['-', '*', '+', ':']
    };
    match line[digits..].strip_prefix(signs) {
        Some(rest) if rest.starts_with(BLANKS) => {
            line.len() - rest.trim_start_matches(BLANKS).len()
        }
        _ => 0,
    }
}
