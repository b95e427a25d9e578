//! The messages of a file that has keys.

use std::collections::{HashMap, HashSet};

use crate::Format;
use crate::error::DocumentError;
use crate::keyed::Message;
use crate::message::CATEGORIES;

/// In the file's order.
pub fn messages(file: &str, format: Format) -> Result<Vec<Message>, DocumentError> {
    let mut counts: HashMap<String, usize> = HashMap::new();
    let mut messages = format.reader()?.messages(file)?;
    for message in &mut messages {
        let count = counts.entry(message.key.clone()).or_default();
        *count += 1;
        if *count > 1 {
            message.key = format!("{}#{count}", message.key);
        }
    }
    Ok(messages)
}

/// The `source` with those of the `keys` that are further forms of its plurals. Each is a copy of the form `other`.
pub fn with_plural_forms(
    source: &str,
    format: Format,
    keys: &HashSet<&str>,
) -> Result<String, DocumentError> {
    let entries = format.reader()?.messages(source)?;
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
