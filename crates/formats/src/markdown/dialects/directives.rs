//! Lines that start with a generator's own signs: admonitions, tabs, containers, callouts and snippets.

use std::ops::Range;

use super::{Block, indent, is_fence, later_lines, line_len};

/// The most lines in which the end of a list of snippets is sought.
const MOST_SNIPPETS: usize = 64;

/// The block that starts `text`, whose first word is in this `column`.
pub(super) fn read(text: &str, column: usize, is_quoted: bool) -> Option<Block> {
    if !text.starts_with(['!', '?', '=', ':', '/', '[', '-', '<', '*', '{']) {
        return None;
    }
    let line = text[..line_len(text)].trim_end();
    let titled = |title: Option<&str>| Block {
        title: title.and_then(|it| place(line, it)),
        ..Block::new(line.len())
    };
    // Python-Markdown indents a body by four columns, and code in it by eight.
    let indented = |title| Block {
        body_indents: 4..5,
        ..titled(title)
    };
    if let Some(rest) = ["!!!", "???+", "???"]
        .iter()
        .find_map(|signs| line.strip_prefix(signs))
    {
        let (kinds, title) = rest.split_once('"').map_or((rest, None), |(kinds, title)| {
            (kinds, title.strip_suffix('"'))
        });
        let is_kind = |word: &str| {
            word.starts_with(|first: char| first.is_ascii_alphabetic()) && is_name(word)
        };
        let has_kind = title.is_some() || kinds.split_whitespace().next().is_some();
        (has_kind && kinds.split_whitespace().all(is_kind)).then(|| indented(title))
    } else if let Some(rest) = line.strip_prefix("===") {
        let label = rest
            .trim_start_matches(['+', '!'])
            .trim_start()
            .strip_prefix('"')?
            .strip_suffix('"')?;
        Some(indented(Some(label).filter(|label| is_phrase(label))))
    } else if line.starts_with(":::") {
        Some(container(text, line, column))
    } else if line.starts_with("///") {
        let rest = line.trim_start_matches('/');
        let (name, title) = rest
            .split_once('|')
            .map_or((rest, None), |(name, title)| (name, Some(title)));
        let title = title
            .filter(|title| name.trim() != "html" && (name.trim() != "tab" || is_phrase(title)));
        is_name(name.trim()).then(|| Block {
            len: with_options(text, column).max(line.len()),
            ..titled(title)
        })
    } else if let Some((kind, rest)) = line
        .strip_prefix("[!")
        .filter(|_| is_quoted)
        .and_then(|it| it.split_once(']'))
    {
        (!kind.contains('[') && !rest.starts_with(['(', '[']))
            .then(|| titled(Some(rest.trim_start_matches(['+', '-']))))
    } else if let Some((_, meaning)) = line
        .strip_prefix("*[")
        .and_then(|rest| rest.split_once("]:"))
    {
        Some(titled(Some(meaning)))
    } else if line.trim_matches('-') == "8<" {
        let mut files = later_lines(text)
            .take(MOST_SNIPPETS)
            .take_while(|(own, _)| !is_fence(own));
        Some(Block::new(
            files
                .find(|(own, _)| own.trim() == line)
                .map_or(line.len(), |(_, end)| end),
        ))
    } else {
        let is_snippet =
            line.trim_start_matches('-').starts_with("8<-") || line.starts_with("<<< ");
        let is_contents = ["[toc]", "[[toc]]", "[[_toc_]]"]
            .iter()
            .any(|mark| mark.eq_ignore_ascii_case(line));
        let is_include = line.starts_with("{!") && line.ends_with("!}");
        (is_snippet || is_contents || is_include).then(|| Block::new(line.len()))
    }
}

/// `[label]: address`, with no title.
pub(super) fn is_link_definition(text: &str) -> bool {
    let definition = text
        .strip_prefix('[')
        .and_then(|rest| rest[..line_len(rest)].split_once("]:"));
    definition.is_some_and(|(label, address)| {
        !label.contains(['^', ']']) && address.split_whitespace().count() == 1
    })
}

/// `:::note Title`, `:::note[Title]{.wide}`, `::: {.note}`, the closing `:::`, and `::: package.module`.
fn container(text: &str, line: &str, column: usize) -> Block {
    let rest = line.trim_start_matches(':').trim_start();
    let name_len = match rest.strip_prefix('{') {
        Some(inside) => inside.find('}').map_or(rest.len(), |end| end + 2),
        None => rest.find([' ', '[', '{']).unwrap_or(rest.len()),
    };
    let rest = rest[name_len..].trim_start();
    let title = match rest.strip_prefix('[') {
        Some(label) => label.rsplit_once(']').map(|(label, _)| label),
        None => rest
            .split('{')
            .next()
            .map(|title| title.trim_end_matches(':'))
            .filter(|title| !title.contains('=')),
    };
    let len = if name_len == 0 {
        line.len()
    } else {
        with_options(text, column).max(line.len())
    };
    Block {
        len,
        title: title.and_then(|title| place(line, title)),
        body_indents: 2..4,
    }
}

/// The length of a directive with the options in the lines after it: `    show_source: true` or `:class: wide`.
fn with_options(text: &str, column: usize) -> usize {
    let is_option = |line: &str| {
        let (key, _) = line
            .trim()
            .trim_start_matches(':')
            .split_once(':')
            .unwrap_or_default();
        !key.is_empty() && is_name(key) && !key.starts_with(char::is_uppercase)
    };
    let mut len = 0;
    for (line, end) in
        later_lines(text).take_while(|(line, _)| !line.trim().is_empty() && !is_fence(line))
    {
        let is_inside = indent(line) > column;
        if !((is_inside && len > 0)
            || (is_option(line) && (is_inside || line.trim_start().starts_with(':'))))
        {
            break;
        }
        len = end;
    }
    len
}

fn is_name(word: &str) -> bool {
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
fn place(line: &str, part: &str) -> Option<Range<usize>> {
    let start = part
        .trim()
        .as_ptr()
        .addr()
        .checked_sub(line.as_ptr().addr())?;
    Some(start..start + part.trim().len()).filter(|range| !range.is_empty())
}
