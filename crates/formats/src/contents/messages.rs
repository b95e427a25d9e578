//! The messages of a file that has keys.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use neroli_text::ATOM;

use crate::Format;
use crate::catalogues::{Entry, Review, translations};
use crate::error::DocumentError;
use crate::message::CATEGORIES;

/// One text under its key. In XLIFF, it is a unit's target.
#[derive(Clone, Debug)]
pub struct Message {
    /// With the keys of all that it lies in. One that repeats gets `#2`, `#3` and so on.
    pub key: String,
    /// Decoded.
    pub text: String,
    /// The value with all that says how to read it, so that it can be moved to another version of the file.
    pub place: Range<usize>,
    pub review: Option<Review>,
}

/// In the file's order.
pub fn messages(file: &str, format: Format) -> Result<Vec<Message>, DocumentError> {
    let mut counts: HashMap<String, usize> = HashMap::new();
    let mut messages = Vec::new();
    for entry in translations(file, format)? {
        let count = counts.entry(entry.key.clone()).or_default();
        *count += 1;
        let text = decoded(file, &entry);
        let key = if *count > 1 {
            format!("{}#{count}", entry.key)
        } else {
            entry.key
        };
        messages.push(Message {
            key,
            text,
            place: entry.whole_value,
            review: entry.review,
        });
    }
    Ok(messages)
}

fn decoded(file: &str, entry: &Entry) -> String {
    let segment = &entry.value.text;
    let mut text = String::new();
    for (at, character) in segment.text().char_indices() {
        match character {
            ATOM => text += &file[segment.origins().range(at..at + ATOM.len_utf8())],
            _ => text.push(character),
        }
    }
    text
}

/// The `source` with those of the `keys` that are further forms of its plurals. Each is a copy of the form `other`.
pub fn with_plural_forms(
    source: &str,
    format: Format,
    keys: &HashSet<&str>,
) -> Result<String, DocumentError> {
    let entries = translations(source, format)?;
    let own_keys: HashSet<&str> = entries.iter().map(|entry| entry.key.as_str()).collect();
    let mut text = String::new();
    let mut done = 0;
    for entry in &entries {
        let Some(other) = entry
            .plural
            .as_ref()
            .filter(|item| item.category == "other")
        else {
            continue;
        };
        let stem = entry.key.strip_suffix("other").unwrap_or_default();
        text += &source[done..other.whole.start];
        done = other.whole.start;
        for category in CATEGORIES {
            let key = format!("{stem}{category}");
            if keys.contains(key.as_str()) && !own_keys.contains(key.as_str()) {
                text += &source[other.whole.start..other.keyword.start];
                text += category;
                text += &source[other.keyword.end..other.whole.end];
                text += &other.separator;
            }
        }
    }
    Ok(text + &source[done..])
}
