//! Goes through a page line by line, and writes its disguise.

use std::ops::Range;

use super::lines::{
    BLANKS, PREFIX, Previous, indent, item_marker_len, later_lines, line_len, next_line_start,
};
use super::syntax::{BlockSyntax, Role, Span};
use super::tags::TagReader;
use super::{directives, inline, myst, scripts, tag_lines};

/// The most columns by which one list marker can indent.
const WIDEST_MARKER: usize = 5;
/// The narrowest is a hyphen and a space.
const NARROWEST_MARKER: usize = 2;
/// Where syntax within a line, or the line's end, may be.
const SIGNS: [char; 9] = ['\n', '\r', '`', '\\', '{', '<', '+', ':', '^'];

pub(in crate::markdown) struct Disguise {
    pub text: String,
    /// In order.
    pub spans: Vec<Span>,
    pub is_myst: bool,
}

/// Ranges count from the start of `source`.
pub(in crate::markdown) fn disguise(source: &str, is_myst: bool) -> Disguise {
    let mut scanner = Scanner {
        source,
        disguised: source.as_bytes().to_vec(),
        spans: Vec::new(),
        tags: TagReader::new(source),
        fences: myst::Fences::default(),
    };
    scanner.fences.is_myst = is_myst;
    let mut line_start = 0;
    let mut previous = Previous::Boundary;
    while line_start < source.len() {
        let first_word = source.len() - source[line_start..].trim_start_matches(PREFIX).len();
        let end;
        if let Some(block_end) = scanner.disguise_block(line_start, first_word, previous) {
            end = block_end;
            previous = Previous::Boundary;
        } else {
            end = scanner.disguise_within_line(first_word);
            previous = previous.then(source[first_word..end].trim_end());
        }
        line_start = next_line_start(source, end);
    }
    scanner.replace_lone_carriage_returns();
    let text = String::from_utf8(scanner.disguised).expect("only whole characters are replaced");
    Disguise {
        text,
        spans: scanner.spans,
        is_myst: scanner.fences.is_myst,
    }
}

struct Scanner<'a> {
    source: &'a str,
    /// As long as the source.
    disguised: Vec<u8>,
    spans: Vec<Span>,
    tags: TagReader,
    fences: myst::Fences,
}

impl Scanner<'_> {
    /// Disguises the block that starts in this line, if there is one, and gives the end of its last line.
    fn disguise_block(
        &mut self,
        line_start: usize,
        first_word: usize,
        mut previous: Previous,
    ) -> Option<usize> {
        let marker_len = item_marker_len(&self.source[first_word..]);
        if marker_len > 0 {
            previous = Previous::Boundary;
            // A definition holds what a list item does.
            if self.source[first_word..].starts_with(':') {
                self.disguised[first_word] = b'-';
            }
        }
        let column = indent(&self.source[line_start..first_word]) + marker_len;
        let start = first_word + marker_len;
        let block = self.read_block(line_start, start, column, previous)?;
        Some(self.hide_block(start, column, block))
    }

    fn read_block(
        &mut self,
        line_start: usize,
        start: usize,
        column: usize,
        previous: Previous,
    ) -> Option<BlockSyntax> {
        let text = &self.source[start..];
        // CommonMark takes it for more of the paragraph, and Python-Markdown does not.
        if previous.is_prose() && directives::is_link_definition(text) {
            return Some(BlockSyntax::bare(0));
        }
        if start == line_start
            && previous == Previous::Boundary
            && let Some(len) = scripts::statement_len(text)
        {
            self.tags.is_mdx = true;
            return Some(BlockSyntax::bare(len));
        }
        let is_quoted = self.source[line_start..start].contains('>');
        self.fences
            .read(text, column, &mut self.tags.patience)
            .or_else(|| directives::read(text, column, is_quoted))
            .or_else(|| tag_lines::read(&mut self.tags, text, previous))
    }

    /// Hides a block and the rest of its last line, and gives the end of that.
    fn hide_block(&mut self, start: usize, column: usize, block: BlockSyntax) -> usize {
        let end = start + block.len + line_len(&self.source[start + block.len..]);
        let next = later_lines(&self.source[end..])
            .find(|line| !line.text.trim_matches(PREFIX).is_empty());
        let next_indent = next.map_or(0, |line| indent(line.text).saturating_sub(column));
        let mut marker = empty_heading(block.body.indent_within(next_indent));
        if marker.len() > end - start {
            marker = empty_heading(0);
        }
        self.disguised[start..end].fill(b' ');
        self.disguised[start..start + marker.len()].copy_from_slice(marker.as_bytes());
        let title = block
            .title
            .map(|title| start + title.start..start + title.end);
        self.spans.push(Span {
            range: start..end,
            role: Role::Lines(title),
        });
        end
    }

    /// Disguises the syntax from `at` on, and gives the end of the line. A tag may go on to a later line.
    fn disguise_within_line(&mut self, mut at: usize) -> usize {
        let is_heading = self.source[at..].starts_with('#');
        while let Some(offset) = self.source[at..].find(SIGNS) {
            at += offset;
            let (before, text) = self.source.split_at(at);
            if text.starts_with(['\n', '\r']) {
                return at;
            }
            if let Some((len, title)) = myst::role(text) {
                match title {
                    Some(title) => {
                        self.hide(at..at + title.start, Role::Open);
                        self.hide(at + title.end..at + len, Role::Close);
                    }
                    None => self.hide(at..at + len, Role::Atom),
                }
                at += len;
                continue;
            }
            let Some(syntax) = inline::read(&mut self.tags, before, text) else {
                at += inline::skipped_len(&mut self.tags.patience, text);
                continue;
            };
            let range = at..at + syntax.len;
            at = range.end;
            // The parser itself reads the attributes that end a heading.
            if is_heading && are_last_attributes(text, syntax.len) {
                continue;
            }
            self.hide(range, syntax.role);
        }
        self.source.len()
    }

    fn hide(&mut self, range: Range<usize>, role: Role) {
        self.disguised[range.clone()].fill(b'%');
        self.spans.push(Span { range, role });
    }

    /// The parser takes a lone carriage return for a line end in some places only.
    fn replace_lone_carriage_returns(&mut self) {
        for (at, _) in self.source.match_indices('\r') {
            if self.disguised[at] == b'\r' && !self.source[at..].starts_with("\r\n") {
                self.disguised[at] = b'\n';
            }
        }
    }
}

/// Whether the first `len` bytes of `text` are in single braces, and end their line.
fn are_last_attributes(text: &str, len: usize) -> bool {
    let is_template = text.starts_with("{{") || text.starts_with("{%");
    if !text.starts_with('{') || is_template {
        return false;
    }
    let rest = text[len..].trim_start_matches(BLANKS);
    rest.is_empty() || rest.starts_with(['\r', '\n'])
}

/// An empty heading, inside as many list items as indent their content by this many `columns`.
fn empty_heading(mut columns: usize) -> String {
    let mut markers = String::new();
    while columns >= NARROWEST_MARKER {
        // What is left must be enough for another marker.
        let width = if columns > WIDEST_MARKER {
            WIDEST_MARKER.min(columns - NARROWEST_MARKER)
        } else {
            columns
        };
        markers += &format!("{:width$}", "-");
        columns -= width;
    }
    markers + "#"
}
