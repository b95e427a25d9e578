//! Prose between quotes: the titles of links, and some attributes of tags and shortcodes.

use std::ops::Range;

use super::dialects::is_phrase;
use crate::inline::spelling;
use crate::message::{Escapes, Value};
use crate::prose::tags::name;

const PROSE_ATTRIBUTES: [&str; 8] = [
    "alt",
    "aria-label",
    "caption",
    "description",
    "header",
    "label",
    "summary",
    "title",
];

/// Their title may be given without its name.
const TITLED_SHORTCODES: [&str; 7] = [
    "admonition",
    "alert",
    "callout",
    "details",
    "expand",
    "notice",
    "tab",
];

/// The title at the end of a link's target, or of a definition.
pub(super) fn of_link(source: &str, link: Range<usize>) -> Option<Value> {
    let text = source[link.clone()].trim_end();
    let text = text.strip_suffix(')').unwrap_or(text).trim_end();
    let quote = text
        .chars()
        .next_back()
        .filter(|last| matches!(last, '"' | '\''))?;
    let (before, _) = text[..text.len() - 1].rsplit_once(quote)?;
    before.ends_with(char::is_whitespace).then(|| {
        value(
            source,
            link.start + before.len() + 1..link.start + text.len() - 1,
        )
    })?
}

pub(super) fn of_tag(source: &str, tag: Range<usize>) -> Vec<Value> {
    let (mut values, mut at) = (Vec::new(), tag.start);
    if source[tag.clone()].contains("translate=\"no\"") {
        return values;
    }
    let has_title =
        name(&source[tag.clone()]).is_some_and(|name| TITLED_SHORTCODES.contains(&name));
    while let Some(start) = source[at..tag.end]
        .find(['"', '\''])
        .map(|offset| at + offset)
    {
        let Some(len) = source[start + 1..tag.end].find(&source[start..=start]) else {
            break;
        };
        let name = source[at..start]
            .strip_suffix('=')
            .and_then(|before| before.rsplit(char::is_whitespace).next());
        let text = &source[start + 1..start + 1 + len];
        // A single word in lower case is as likely an id, or a file's name.
        let is_prose = match name {
            Some("label") => is_phrase(text),
            Some(name) => {
                PROSE_ATTRIBUTES.contains(&name)
                    && (text.contains(' ') || text.starts_with(char::is_uppercase))
            }
            None => has_title && text.starts_with(char::is_uppercase) && is_phrase(text),
        };
        values.extend(
            is_prose
                .then(|| value(source, start + 1..start + 1 + len))
                .flatten(),
        );
        at = start + len + 2;
    }
    values
}

fn value(source: &str, place: Range<usize>) -> Option<Value> {
    let is_simple =
        !source[place.clone()].contains(['\\', '\n', '\r', '{', '<', '[', '`', '|', '"']);
    is_simple.then(|| Value::new(place.clone(), spelling(source, place), Escapes::Unquotable))
}
