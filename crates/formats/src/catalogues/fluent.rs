//! Mozilla's Fluent: `key = text`, with indented attributes and further lines.

use std::ops::Range;

use neroli_text::Segment;
use neroli_text::placeholders::MessageSyntax;

use super::entry::{Catalogue, Entry, child_key, shortened};
use crate::error::DocumentError;
use crate::message::{Builder, Escapes, Value};
use crate::prose::lines;

/// Attributes for the program.
const SETTINGS: [&str; 5] = ["accesskey", "key", "keycode", "modifiers", "style"];
/// A placeable that is longer is copied as a whole.
const LONGEST_NAMED: usize = 100;

/// A message's text, or an attribute's.
struct Pattern {
    key: String,
    place: Range<usize>,
    /// Terms are the names of products, and their attributes are grammar.
    is_translated: bool,
}

pub(super) fn read(source: &str, _start: usize) -> Result<Catalogue, DocumentError> {
    let mut catalogue = Catalogue::default();
    for Pattern { key, place, .. } in patterns(source)?
        .into_iter()
        .filter(|own| own.is_translated)
    {
        let spelt = source[place.clone()].trim_start();
        if spelt.is_empty() {
            continue;
        }
        let text = decode(source, place.end - spelt.len()..place.end);
        let value = Value {
            syntax: MessageSyntax::Fluent,
            ..Value::new(place.end - spelt.len()..place.end, text, Escapes::Fluent)
        };
        let has_selector = value.text.text().split('{').skip(1).any(|own| {
            own.split('}')
                .next()
                .is_some_and(|inside| inside.contains("->"))
        });
        if has_selector && !Builder::can_read(&value) {
            let cause = "this selector cannot be read; give each variant a line, mark one with `*`, and nest fewer than 8";
            return Err(DocumentError::at(source, value.source.start, cause));
        }
        catalogue.entries.push(Entry {
            whole_value: place,
            ..Entry::new(key, value)
        });
    }
    Ok(catalogue)
}

fn patterns(source: &str) -> Result<Vec<Pattern>, DocumentError> {
    let (mut all, mut message, mut is_open) = (Vec::<Pattern>::new(), String::new(), false);
    let (mut depth, mut opened_at) = (0, 0);
    for line in lines(source).filter(|own| !own.text.trim().is_empty()) {
        let (text, end) = (line.text, line.start + line.text.trim_end().len());
        let mut rest = text.trim_start_matches(' ');
        let is_indented = rest.len() < text.len();
        if depth == 0 && text.starts_with('#') {
            is_open = false;
            continue;
        }
        let name = rest
            .split_once('=')
            .map(|(name, after)| (name.trim_end(), after));
        match name
            .filter(|own| depth == 0 && is_name(own.0) && (own.0.starts_with('.') || !is_indented))
        {
            Some((name, after)) => {
                let key = match name.strip_prefix('.') {
                    Some(attribute) => child_key(&message, attribute),
                    None => {
                        message = shortened(name.to_owned());
                        message.clone()
                    }
                };
                let is_setting = name.starts_with('.')
                    && SETTINGS
                        .iter()
                        .any(|own| name[1..] == **own || name.ends_with("accesskey"));
                let start = line.range().end - after.len();
                all.push(Pattern {
                    key,
                    place: start..start,
                    is_translated: !message.starts_with('-') && !is_setting,
                });
                (rest, is_open) = (after, true);
            }
            None if is_open && (depth > 0 || is_indented || text.starts_with('{')) => {}
            None => {
                let cause = "a line must read `key = text`, be indented, or be a comment that starts with #; mend it";
                return Err(DocumentError::at(source, line.start, cause));
            }
        }
        if let Some(last) = all.last_mut() {
            last.place.end = end.max(last.place.start);
        }
        if depth == 0 {
            opened_at = line.start;
        }
        depth = depth_after(rest, depth).ok_or_else(|| {
            DocumentError::at(
                source,
                line.start,
                "a `}` closes nothing; write it as {\"}\"}",
            )
        })?;
    }
    if depth > 0 {
        return Err(DocumentError::at(
            source,
            opened_at,
            "a `{` is not closed; close it, or write it as {\"{\"}",
        ));
    }
    Ok(all)
}

fn is_name(text: &str) -> bool {
    let name = text.strip_prefix(['-', '.']).unwrap_or(text);
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

/// How many braces are open after a `line`.
fn depth_after(mut line: &str, mut depth: usize) -> Option<usize> {
    while let Some(at) = line.find(['{', '}']) {
        let len = placeable_len(&line[at..]);
        match len {
            Some(_) => {}
            None if line[at..].starts_with('{') => depth += 1,
            None => depth = depth.checked_sub(1)?,
        }
        line = &line[at + len.unwrap_or(1)..];
    }
    Some(depth)
}

/// The length of the `{ … }` that starts `text`, if it ends in its line with no other inside.
fn placeable_len(text: &str) -> Option<usize> {
    const LONGEST: usize = 1000;
    let (mut is_quoted, mut is_escaped) = (false, false);
    for (at, byte) in text.strip_prefix('{')?.bytes().take(LONGEST).enumerate() {
        match byte {
            b'\n' | b'\r' => return None,
            b'"' if !is_escaped => is_quoted = !is_quoted,
            b'{' if !is_quoted => return None,
            b'}' if !is_quoted => return Some(at + 2),
            _ => {}
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    None
}

/// The text as it is spelt, with an atom for each placeable that could be taken for syntax.
fn decode(source: &str, place: Range<usize>) -> Segment {
    let (mut text, mut done) = (Segment::default(), place.start);
    for (offset, _) in source[place.clone()].match_indices('{') {
        let at = place.start + offset;
        let is_odd = |&len: &usize| {
            let inside = &source[at + 1..at + len - 1];
            len > LONGEST_NAMED || inside.contains(['{', '}']) || inside.contains("->")
        };
        if let Some(len) =
            placeable_len(&source[at..place.end]).filter(|len| at >= done && is_odd(len))
        {
            text.push_text(&source[done..at], done);
            text.push_atom(at..at + len);
            done = at + len;
        }
    }
    text.push_text(&source[done..place.end], done);
    text
}
