//! A file of messages as it is before anything is translated.

use std::collections::HashSet;

use neroli_formats::contents::{Message, messages};
use neroli_formats::{Document, Format, Hints, Rendered};

use crate::merge::outcome::UpdateError;

/// The source, parsed and rendered without any translation. So it has the target's keys and the source's texts.
pub(super) struct Draft {
    pub source: String,
    pub document: Document,
    pub rendered: Rendered,
    pub messages: Vec<Message>,
}

impl Draft {
    pub fn new(source: String, format: Format, hints: Hints) -> Result<Self, UpdateError> {
        let document = Document::parse_with(&source, format, hints)?;
        let rendered = document.render_untranslated(&source);
        let messages = messages(&rendered.text, format)?;
        Ok(Self {
            source,
            document,
            rendered,
            messages,
        })
    }

    pub fn keys(&self) -> HashSet<&str> {
        self.messages
            .iter()
            .map(|message| message.key.as_str())
            .collect()
    }
}
