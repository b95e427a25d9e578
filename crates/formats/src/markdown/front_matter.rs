//! The settings at the top of a page, in YAML or TOML. Only those that a reader sees are translated.

use std::ops::Range;

use crate::catalogues::yaml;
use crate::inline::spelling;
use crate::message::{Escapes, Value};
use crate::prose::lines;

const PROSE_KEYS: [&str; 5] = [
    "title",
    "description",
    "subtitle",
    "linkTitle",
    "sidebar_label",
];

/// The parts of a home page or a page's frame, and the keys of the prose at any depth in them.
const SECTIONS: [&str; 6] = ["hero", "features", "sidebar", "banner", "prev", "next"];
const KEYS_IN_SECTIONS: [&str; 9] = [
    "title",
    "text",
    "tagline",
    "details",
    "description",
    "alt",
    "label",
    "linkText",
    "content",
];

fn is_prose(key: &str) -> bool {
    match key.split_once('.').zip(key.rsplit_once('.')) {
        Some(((section, _), (_, last))) => {
            SECTIONS.contains(&section) && KEYS_IN_SECTIONS.contains(&last)
        }
        None => PROSE_KEYS.iter().any(|own| own.eq_ignore_ascii_case(key)),
    }
}

/// The offset at which the body starts, and the values to translate.
pub(super) fn read(source: &str) -> (usize, Vec<Value>) {
    let Some((settings, end)) = find(source) else {
        return (neroli_text::start_of_text(source), Vec::new());
    };
    if source[..settings.start].ends_with('-') {
        // What the parser cannot read, a template may yet make sound.
        let entries = yaml::entries(source, settings)
            .unwrap_or_default()
            .into_iter();
        return (
            end,
            entries
                .filter(|entry| is_prose(&entry.key))
                .filter(|entry| !entry.key.contains('.') || !entry.value.text.text().contains('<'))
                .map(|entry| entry.value)
                .collect(),
        );
    }
    let mut values = Vec::new();
    for line in lines(&source[settings.clone()]).take_while(|line| !line.text.starts_with('[')) {
        if let Some((_, value)) = line
            .text
            .split_once('=')
            .filter(|(key, _)| is_prose(key.trim()))
        {
            let end = settings.start + line.range().end;
            values.extend(toml_string(&source[..end], end - value.trim_start().len()));
        }
    }
    (end, values)
}

/// What lies between the two fences, and the end of the second.
fn find(source: &str) -> Option<(Range<usize>, usize)> {
    let mut lines = lines(source);
    let fence = lines
        .next()
        .filter(|line| matches!(line.text, "---" | "+++"))?;
    // Between two rules there is prose, where front matter starts with a key.
    let first = lines.find(|line| !line.text.is_empty() && !line.text.starts_with('#'))?;
    first
        .text
        .split_once([':', '=', ']'])
        .filter(|(key, _)| key.split_whitespace().count() <= 3)?;
    let last = lines.find(|line| line.text == fence.text || line.text == "...")?;
    Some((fence.range().end..last.start, last.range().end))
}

/// A string that starts at `start` and ends within `source`.
fn toml_string(source: &str, start: usize) -> Option<Value> {
    match source[start..].strip_prefix('\'') {
        // It cannot hold an apostrophe, so its translation gets double quotes.
        Some(rest) => {
            let end = start + 1 + rest.find('\'')?;
            Some(Value::new(
                start..end + 1,
                spelling(source, start + 1..end),
                Escapes::Json,
            ))
        }
        None => Value::quoted(source, start, Escapes::Json),
    }
}
