//! Java's `.properties`. Any text is one, so none is refused.

use neroli_text::placeholders::MessageSyntax;

use super::entry::{Catalogue, Entry};
use crate::error::DocumentError;
use crate::inline::spelling;
use crate::message::{Escapes, Value, unescape};

const SPACES: [char; 3] = [' ', '\t', '\u{C}'];

pub(super) fn read(source: &str, start: usize) -> Result<Catalogue, DocumentError> {
    let mut rest = &source[start..];
    let (mut catalogue, escapes) = (
        Catalogue::default(),
        Escapes::Properties {
            is_ascii: rest.is_ascii(),
        },
    );
    loop {
        rest =
            rest.trim_start_matches(|next| SPACES.contains(&next) || matches!(next, '\n' | '\r'));
        if rest.is_empty() {
            return Ok(catalogue);
        }
        if rest.starts_with(['#', '!']) {
            rest = &rest[rest.find(['\n', '\r']).unwrap_or(rest.len())..];
            continue;
        }
        let offset = |text: &str| source.len() - text.len();
        let after_key = skip_to(rest, &['\n', '\r', '=', ':', ' ', '\t', '\u{C}']);
        let key = unescape(&spelling(source, offset(rest)..offset(after_key)))
            .text()
            .to_owned();
        let separator = skip_spaces(after_key);
        let start = skip_spaces(separator.strip_prefix(['=', ':']).unwrap_or(separator));
        rest = skip_to(start, &['\n', '\r']);
        let place = offset(start)..offset(rest);
        let value = Value::new(
            place.clone(),
            unescape(&spelling(source, place)),
            escapes.clone(),
        );
        let syntax = if value.text.text().contains('{') {
            MessageSyntax::Java
        } else {
            MessageSyntax::Printf
        };
        catalogue
            .entries
            .push(Entry::new(key, value.formatted_as(syntax)));
    }
}

/// What follows a backslash and a line end, which join two lines.
fn after_join(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('\\')?;
    Some(
        rest.strip_prefix("\r\n")
            .or(rest.strip_prefix(['\n', '\r']))?
            .trim_start_matches(SPACES),
    )
}

fn skip_spaces(mut text: &str) -> &str {
    text = text.trim_start_matches(SPACES);
    while let Some(rest) = after_join(text) {
        text = rest;
    }
    text
}

/// The text from the first of the `ends` that is not escaped.
fn skip_to<'a>(mut text: &'a str, ends: &[char]) -> &'a str {
    loop {
        text = &text[text
            .find(|next| next == '\\' || ends.contains(&next))
            .unwrap_or(text.len())..];
        if !text.starts_with('\\') {
            return text;
        }
        text = after_join(text).unwrap_or(&text[text.ceil_char_boundary(2)..]);
    }
}
