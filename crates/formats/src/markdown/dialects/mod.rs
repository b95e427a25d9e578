//! The syntax that site generators add to Markdown.
//!
//! The parser knows only CommonMark, so it reads a disguise of the page, in which every byte keeps its offset. A line
//! of syntax becomes an empty heading, which no paragraph runs into. If its body is indented, it becomes a list item
//! too, so that the body is no code. Syntax within a line becomes a run of per cent signs.
//!
//! What only looks like syntax, inside code, is disguised as well. That is harmless: the parser passes over code.

mod directives;
mod scripts;
mod tags;

use std::ops::Range;

pub(super) use directives::is_phrase;
use tags::Tags;

/// The most columns by which one list marker can indent.
const WIDEST_MARKER: usize = 5;

pub(super) struct Disguise {
    pub text: String,
    /// In order.
    pub spans: Vec<Span>,
}

#[derive(Clone, Debug)]
pub(super) struct Span {
    pub range: Range<usize>,
    pub role: Role,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// It stands for a word.
    Atom,
    /// It belongs to what it follows, as `{ .class }` does.
    Attributes,
    /// No word may cross it, as none may cross `{% else %}`.
    Statement,
    /// Whole lines, of which only this title is prose.
    Lines(Option<Range<usize>>),
}

/// Whole lines of syntax.
struct Block {
    len: usize,
    title: Option<Range<usize>>,
    /// By how many columns its body may be indented.
    body_indents: Range<usize>,
}

impl Block {
    fn new(len: usize) -> Self {
        Self {
            len,
            title: None,
            body_indents: 0..0,
        }
    }
}

/// What the line before was.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Previous {
    /// Or syntax, or a heading, or the definition of a link.
    Blank,
    UnfinishedSentence,
    TableRow,
    Other,
}

/// Ranges count from the start of `source`.
pub(super) fn disguise(source: &str) -> Disguise {
    let mut scanner = Scanner {
        source,
        bytes: source.as_bytes().to_vec(),
        spans: Vec::new(),
        tags: Tags::new(source),
    };
    let (mut at, mut previous) = (0, Previous::Blank);
    while at < source.len() {
        let start = source.len() - source[at..].trim_start_matches([' ', '\t', '>']).len();
        let end = match scanner.read_block(at, start, previous) {
            Some(end) => {
                previous = Previous::Blank;
                end
            }
            None => {
                let end = scanner.read_line(start);
                previous = kind_of_line(source[start..end].trim_end(), previous);
                end
            }
        };
        at = end
            + if source[end..].starts_with("\r\n") {
                2
            } else {
                1
            };
    }
    // The parser takes a lone carriage return for a line end in some places only.
    for (at, _) in source
        .match_indices('\r')
        .filter(|&(at, _)| !source[at..].starts_with("\r\n"))
    {
        if scanner.bytes[at] == b'\r' {
            scanner.bytes[at] = b'\n';
        }
    }
    let text = String::from_utf8(scanner.bytes).expect("only whole characters are replaced");
    Disguise {
        text,
        spans: scanner.spans,
    }
}

impl Previous {
    fn is_prose(self) -> bool {
        matches!(self, Self::UnfinishedSentence | Self::Other)
    }
}

/// The length of the marker of a list item or a definition, with the spaces after it.
fn item_marker_len(line: &str) -> usize {
    let digits = line.bytes().take(9).take_while(u8::is_ascii_digit).count();
    let signs: &[char] = if digits > 0 {
        &['.', ')']
    } else {
        &['-', '*', '+', ':']
    };
    let content = line[digits..]
        .strip_prefix(signs)
        .filter(|rest| rest.starts_with([' ', '\t']));
    content.map_or(0, |rest| {
        line.len() - rest.trim_start_matches([' ', '\t']).len()
    })
}

fn kind_of_line(line: &str, previous: Previous) -> Previous {
    match line.chars().next() {
        None | Some('#') => Previous::Blank,
        _ if is_fence(line) || line.starts_with('[') && line.contains("]:") => Previous::Blank,
        Some('|') => Previous::TableRow,
        Some('{') if previous == Previous::TableRow => previous,
        _ if line.ends_with(|last: char| last.is_alphanumeric() || last == ',') => {
            Previous::UnfinishedSentence
        }
        _ => Previous::Other,
    }
}

fn line_len(text: &str) -> usize {
    text.find(['\n', '\r']).unwrap_or(text.len())
}

/// The lines of `text` after its first, each with the offset of its end.
fn later_lines(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let mut end = line_len(text);
    std::iter::from_fn(move || {
        let start = end
            + if text[end..].starts_with("\r\n") {
                2
            } else {
                1
            };
        end = start + line_len(text.get(start..)?);
        Some((&text[start..end], end))
    })
}

fn is_fence(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '\t', '>']);
    line.starts_with("```") || line.starts_with("~~~")
}

/// The column of a line's first word.
fn indent(line: &str) -> usize {
    let signs = line.bytes().take_while(|byte| b" \t>".contains(byte));
    signs.fold(0, |column, byte| {
        if byte == b'\t' {
            column / 4 * 4 + 4
        } else {
            column + 1
        }
    })
}

struct Scanner<'a> {
    source: &'a str,
    bytes: Vec<u8>,
    spans: Vec<Span>,
    tags: Tags,
}

impl Scanner<'_> {
    /// Disguises the block whose first word is at `start`, if there is one, and gives the end of its last line.
    fn read_block(&mut self, line_start: usize, start: usize, previous: Previous) -> Option<usize> {
        let marker_len = item_marker_len(&self.source[start..]);
        let column = indent(&self.source[line_start..start]) + marker_len;
        if marker_len > 0 && self.source[start..].starts_with(':') {
            // A definition holds what a list item does.
            self.bytes[start] = b'-';
        }
        let (start, previous) = (
            start + marker_len,
            if marker_len > 0 {
                Previous::Blank
            } else {
                previous
            },
        );
        let text = &self.source[start..];
        if previous.is_prose() && directives::is_link_definition(text) {
            // CommonMark takes it for more of the paragraph, and Python-Markdown does not.
            return Some(self.hide(start, column, Block::new(0)));
        }
        let is_quoted = self.source[line_start..start].contains('>');
        let script = || {
            (start == line_start && previous == Previous::Blank)
                .then(|| scripts::statement_len(text))?
        };
        let block = match script() {
            Some(len) => {
                self.tags.is_mdx = true;
                Block::new(len)
            }
            None => directives::read(text, column, is_quoted)
                .or_else(|| self.tags.read_lines(text, previous))?,
        };
        Some(self.hide(start, column, block))
    }

    fn hide(&mut self, start: usize, column: usize, block: Block) -> usize {
        let end = start + block.len + line_len(&self.source[start + block.len..]);
        let body = later_lines(&self.source[end..])
            .find(|(line, _)| !line.trim_matches([' ', '\t', '>']).is_empty());
        let depth = body.map_or(0, |(line, _)| indent(line).saturating_sub(column));
        let depth = if depth < block.body_indents.start {
            0
        } else {
            depth.min(block.body_indents.end.saturating_sub(1))
        };
        self.bytes[start..end].fill(b' ');
        let marker = Some(marker(depth))
            .filter(|marker| marker.len() <= end - start)
            .unwrap_or("#".to_owned());
        self.bytes[start..start + marker.len()].copy_from_slice(marker.as_bytes());
        let title = block
            .title
            .map(|title| start + title.start..start + title.end);
        self.spans.push(Span {
            range: start..end,
            role: Role::Lines(title),
        });
        end
    }

    /// Disguises the syntax within a line, and gives its end. A tag may go on to a later line.
    fn read_line(&mut self, mut at: usize) -> usize {
        let is_heading = self.source[at..].starts_with('#');
        loop {
            let Some(offset) =
                self.source[at..].find(['\n', '\r', '`', '\\', '{', '<', '+', ':', '^'])
            else {
                return self.source.len();
            };
            at += offset;
            let (before, text) = self.source.split_at(at);
            if text.starts_with(['\n', '\r']) {
                return at;
            }
            let Some((len, role)) = self.tags.read_inline(before, text) else {
                at += self.tags.skipped_len(text);
                continue;
            };
            // The parser reads the attributes that end a heading.
            let is_last = || {
                text[len..]
                    .trim_start_matches([' ', '\t'])
                    .chars()
                    .next()
                    .is_none_or(|it| "\r\n".contains(it))
            };
            if !(is_heading
                && text.starts_with('{')
                && !text.starts_with("{{")
                && !text.starts_with("{%")
                && is_last())
            {
                self.bytes[at..at + len].fill(b'%');
                self.spans.push(Span {
                    range: at..at + len,
                    role,
                });
            }
            at += len;
        }
    }
}

/// An empty heading, inside as many list items as indent their content by `depth` columns.
fn marker(mut depth: usize) -> String {
    let mut marker = String::new();
    while depth > 1 {
        let width = if depth > WIDEST_MARKER {
            WIDEST_MARKER.min(depth - 2)
        } else {
            depth
        };
        marker += &format!("{:width$}", "-");
        depth -= width;
    }
    marker + "#"
}
