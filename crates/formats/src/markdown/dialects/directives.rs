//! Lines that start with a generator's own signs: admonitions, tabs, containers, callouts and snippets.

use std::ops::Range;

use super::lines::{first_line, indent, is_fence, later_lines};
use super::syntax::{BlockSyntax, Body};

/// The most lines in which the end of a list of snippets is sought.
const MOST_SNIPPETS: usize = 64;

/// The first line of a directive.
struct Directive<'a> {
    line: &'a str,
    /// The page from that line on.
    text: &'a str,
    /// Of its first word.
    column: usize,
}

/// The block that starts `text`, whose first word is in this `column`.
pub(super) fn read(text: &str, column: usize, is_quoted: bool) -> Option<BlockSyntax> {
    let directive = || Directive {
        line: first_line(text).trim_end(),
        text,
        column,
    };
    match text.as_bytes() {
        [b'!', b'!', b'!', ..] | [b'?', b'?', b'?', ..] => directive().admonition(),
        [b'=', b'=', b'=', ..] => directive().tab(),
        [b':', b':', b':', ..] => Some(directive().container()),
        [b'/', b'/', b'/', ..] => directive().slashed_block(),
        [b'[', b'!', ..] if is_quoted => directive().callout(),
        [b'*', b'[', ..] => directive().abbreviation(),
        _ if text.starts_with("<FileTree") => directive().file_tree(),
        [b'-' | b'<' | b'[' | b'{', ..] => directive().inclusion(),
        _ => None,
    }
}

/// `[label]: address`, with no title.
pub(super) fn is_link_definition(text: &str) -> bool {
    let Some(rest) = text.strip_prefix('[') else {
        return false;
    };
    let Some((label, address)) = first_line(rest).split_once("]:") else {
        return false;
    };
    !label.contains(['^', ']']) && address.split_whitespace().count() == 1
}

impl Directive<'_> {
    /// `!!! note "Title"`, or `??? note` and `???+ note` for one that folds.
    fn admonition(&self) -> Option<BlockSyntax> {
        let rest = ["!!!", "???+", "???"]
            .iter()
            .find_map(|signs| self.line.strip_prefix(signs))?;
        let (kinds, title) = match rest.split_once('"') {
            Some((kinds, quoted)) => (kinds, quoted.strip_suffix('"')),
            None => (rest, None),
        };
        let is_kind = |word: &str| {
            word.starts_with(|first: char| first.is_ascii_alphabetic()) && is_name(word)
        };
        let is_bare = title.is_none() && kinds.trim().is_empty();
        if is_bare || !kinds.split_whitespace().all(is_kind) {
            return None;
        }
        Some(self.block(title, Body::FourColumns))
    }

    /// `=== "Label"`
    fn tab(&self) -> Option<BlockSyntax> {
        let quoted = self
            .line
            .strip_prefix("===")?
            .trim_start_matches(['+', '!'])
            .trim_start();
        let label = quoted.strip_prefix('"')?.strip_suffix('"')?;
        Some(self.block(is_phrase(label).then_some(label), Body::FourColumns))
    }

    /// `:::note Title`, `:::note[Title]{.wide}`, `::: {.note}`, the closing `:::`, and `::: package.module`.
    fn container(&self) -> BlockSyntax {
        let rest = self.line.trim_start_matches(':').trim_start();
        let name_end = if rest.starts_with('{') {
            rest.find('}').map(|at| at + 1)
        } else {
            rest.find([' ', '[', '{'])
        };
        let (name, rest) = rest.split_at(name_end.unwrap_or(rest.len()));
        let mut block = self.block(container_title(rest.trim_start()), Body::Slight);
        if !name.is_empty() {
            block.len = len_with_options(self.text, self.column);
        }
        block
    }

    /// `/// note | Title`
    fn slashed_block(&self) -> Option<BlockSyntax> {
        let rest = self.line.trim_start_matches('/');
        let (name, argument) = rest.split_once('|').unwrap_or((rest, ""));
        let is_title = match name.trim() {
            "html" => false,
            "tab" => is_phrase(argument),
            other if is_name(other) => true,
            _ => return None,
        };
        let block = self.block(is_title.then_some(argument), Body::Flush);
        Some(BlockSyntax {
            len: len_with_options(self.text, self.column),
            ..block
        })
    }

    /// `> [!warning]- Title`, as opposed to a link.
    fn callout(&self) -> Option<BlockSyntax> {
        let (kind, rest) = self.line.strip_prefix("[!")?.split_once(']')?;
        if kind.contains('[') || rest.starts_with(['(', '[']) {
            return None;
        }
        Some(self.block(Some(rest.trim_start_matches(['+', '-'])), Body::Flush))
    }

    /// `*[HTML]: Its meaning`
    fn abbreviation(&self) -> Option<BlockSyntax> {
        let (_, meaning) = self.line.strip_prefix("*[")?.split_once("]:")?;
        Some(self.block(Some(meaning), Body::Flush))
    }

    /// A line that stands for other files, or for the table of contents.
    fn inclusion(&self) -> Option<BlockSyntax> {
        let line = self.line;
        if line.trim_matches('-') == "8<" {
            // Two such lines enclose a list of files.
            let mut files = later_lines(self.text)
                .take(MOST_SNIPPETS)
                .take_while(|own| !is_fence(own.text));
            let closing = files.find(|own| own.text.trim() == line);
            return Some(BlockSyntax::bare(closing.map_or(line.len(), |own| own.end)));
        }
        let is_snippet =
            line.trim_start_matches('-').starts_with("8<-") || line.starts_with("<<< ");
        let is_contents = ["[toc]", "[[toc]]", "[[_toc_]]"]
            .iter()
            .any(|mark| mark.eq_ignore_ascii_case(line));
        let is_include = line.starts_with("{!") && line.ends_with("!}");
        (is_snippet || is_contents || is_include).then(|| BlockSyntax::bare(line.len()))
    }

    /// Starlight draws the list in it as files and folders.
    fn file_tree(&self) -> Option<BlockSyntax> {
        let mut lines = later_lines(self.text)
            .take_while(|own| !is_fence(own.text) && !own.text.contains("<FileTree"));
        Some(BlockSyntax::bare(
            lines.find(|own| own.text.contains("</FileTree>"))?.end,
        ))
    }

    /// The line alone. The `title` must be a part of it.
    fn block(&self, title: Option<&str>, body: Body) -> BlockSyntax {
        BlockSyntax {
            len: self.line.len(),
            title: title.and_then(|title| place(self.line, title)),
            body,
        }
    }
}

/// The length of a directive with the options in the lines after it: `    show_source: true` or `:class: wide`.
pub(super) fn len_with_options(text: &str, column: usize) -> usize {
    let mut last_end = None;
    for line in later_lines(text).take_while(|line| !line.is_blank() && !is_fence(line.text)) {
        let is_indented = indent(line.text) > column;
        let continues_option = is_indented && last_end.is_some();
        let starts_option =
            has_key(line.text) && (is_indented || line.text.trim_start().starts_with(':'));
        if !continues_option && !starts_option {
            break;
        }
        last_end = Some(line.end);
    }
    last_end.unwrap_or(first_line(text).trim_end().len())
}

/// It is in brackets, or else all that comes before the attributes.
fn container_title(rest: &str) -> Option<&str> {
    if let Some(bracketed) = rest.strip_prefix('[') {
        return bracketed.rsplit_once(']').map(|(title, _)| title);
    }
    let title = rest.split('{').next()?.trim_end_matches(':');
    (!title.contains('=')).then_some(title)
}

/// A key with a capital is more likely prose, as in `Note: this`.
fn has_key(line: &str) -> bool {
    let (key, _) = line
        .trim()
        .trim_start_matches(':')
        .split_once(':')
        .unwrap_or_default();
    !key.is_empty() && is_name(key) && !key.starts_with(char::is_uppercase)
}

pub(super) fn is_name(word: &str) -> bool {
    word.chars()
        .all(|character| character.is_ascii_alphanumeric() || "-_".contains(character))
}

/// Whether a tab's label is worth translating. Most are names, such as `pip`, `Windows` or `Visual Studio`.
pub(in crate::markdown) fn is_phrase(label: &str) -> bool {
    label
        .split_whitespace()
        .skip(1)
        .any(|word| word.chars().all(char::is_lowercase))
}

/// Where a `part` of `line` lies in it, without its spaces.
pub(super) fn place(line: &str, part: &str) -> Option<Range<usize>> {
    let start = part
        .trim()
        .as_ptr()
        .addr()
        .checked_sub(line.as_ptr().addr())?;
    Some(start..start + part.trim().len()).filter(|range| !range.is_empty())
}
