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
/// In bytes, unless it has a selector.
const LONGEST_PLACEABLE: usize = 1000;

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
        let (text, has_selector) = decode(source, place.end - spelt.len()..place.end)?;
        let value = Value {
            syntax: MessageSyntax::Fluent,
            ..Value::new(place.end - spelt.len()..place.end, text, Escapes::Fluent)
        };
        if has_selector && !Builder::can_read(&value) {
            let cause = "this selector cannot be read; give each variant and the closing `}` a line, mark one with `*`, and nest fewer than 8";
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
    let (mut braces, mut opened_at) = (Braces::default(), 0);
    for line in lines(source).filter(|own| !own.text.trim().is_empty()) {
        let (text, end) = (line.text, line.start + line.text.trim_end().len());
        let is_in_braces = braces.depth > 0 || line.start < braces.read_to;
        let is_indented = source[..line.start].ends_with([' ', '\t']);
        if !is_in_braces && text.starts_with('#') && !(is_open && is_indented) {
            is_open = false;
            continue;
        }
        let name = text
            .split_once('=')
            .map(|(name, after)| (name.trim_end(), after));
        match name.filter(|own| {
            !is_in_braces && is_name(own.0) && (own.0.starts_with('.') || !is_indented)
        }) {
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
                is_open = true;
            }
            None if is_open && (is_in_braces || is_indented || text.starts_with('{')) => {}
            None => {
                let cause = "a line must read `key = text`, be indented, or be a comment that starts with #; mend it";
                return Err(DocumentError::at(source, line.start, cause));
            }
        }
        if let Some(last) = all.last_mut() {
            last.place.end = end.max(last.place.start);
        }
        if !is_in_braces {
            opened_at = line.start;
        }
        braces.read(source, line.start..end).ok_or_else(|| {
            DocumentError::at(
                source,
                line.start,
                "a `}` closes nothing; write it as {\"}\"}",
            )
        })?;
    }
    if braces.depth > 0 {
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

/// Follows a file's braces from line to line.
#[derive(Default)]
struct Braces {
    /// How many selectors are open.
    depth: usize,
    /// It is past the last line that was read if a placeable goes on from there.
    read_to: usize,
}

impl Braces {
    /// It is `None` if a `}` closes nothing.
    fn read(&mut self, source: &str, line: Range<usize>) -> Option<()> {
        self.read_to = self.read_to.max(line.start);
        while let Some(rest) = source.get(self.read_to..line.end)
            && let Some(offset) = rest.find(['{', '}'])
        {
            let at = self.read_to + offset;
            let len = placeable_len(&source[at..]);
            match len {
                Some(_) => {}
                None if source[at..].starts_with('{') => self.depth += 1,
                None => self.depth = self.depth.checked_sub(1)?,
            }
            self.read_to = at + len.unwrap_or(1);
        }
        Some(())
    }
}

/// The length of the `{ … }` that starts `text`, unless it has a selector.
fn placeable_len(text: &str) -> Option<usize> {
    let (mut depth, mut is_quoted, mut is_escaped) = (1, false, false);
    let inside = text.strip_prefix('{')?.as_bytes();
    for (at, &byte) in inside.iter().take(LONGEST_PLACEABLE).enumerate() {
        match byte {
            b'\n' | b'\r' if is_quoted => return None,
            b'"' if !is_escaped => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b'-' if inside[at..].starts_with(b"->") => return None,
            b'{' => depth += 1,
            b'}' if depth == 1 => return Some(at + 2),
            b'}' => depth -= 1,
            _ => {}
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    None
}

/// Whether `text` starts as `{ $count ->` does, in one line.
fn starts_selector(text: &str) -> bool {
    let head = text[1..].split(['{', '}', '\n', '\r']).next();
    head.is_some_and(|own| own.contains("->"))
}

/// The text as it is spelt, with an atom for each placeable that could be taken for syntax, and whether it has a
/// selector.
fn decode(source: &str, place: Range<usize>) -> Result<(Segment, bool), DocumentError> {
    let (mut text, mut has_selector) = (Segment::default(), false);
    let (mut done, mut at) = (place.start, place.start);
    while let Some(offset) = source[at..place.end].find('{') {
        at += offset;
        let rest = &source[at..place.end];
        let Some(len) = placeable_len(rest) else {
            if !starts_selector(rest) {
                let cause = format!(
                    "this `{{` cannot be read; close it within {LONGEST_PLACEABLE} bytes, or put its `->` on the same line"
                );
                return Err(DocumentError::at(source, at, cause));
            }
            (has_selector, at) = (true, at + 1);
            continue;
        };
        let inside = &rest[1..len - 1];
        if len > LONGEST_NAMED || inside.contains(['{', '}', '\n', '\r']) || inside.contains("->") {
            text.push_text(&source[done..at], done);
            text.push_atom(at..at + len);
            done = at + len;
        }
        at += len;
    }
    text.push_text(&source[done..place.end], done);
    Ok((text, has_selector))
}
