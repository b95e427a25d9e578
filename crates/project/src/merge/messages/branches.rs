//! A record has each message with the branches that Neroli gave it for the target language. A later release may give
//! it others, such as one for 0. That is no change of its source, so it must not cost a person's correction.

use std::collections::HashMap;

use neroli_formats::contents::messages;
use neroli_formats::{Document, Format, Hints};

use super::known::Known;
use crate::merge::record::Passage;
use crate::merge::spelling::plain;

/// Gives a corrected message its `new` source, if only those branches differ.
pub(super) fn bring_up_to_date(old: &mut [Known], new: &[Passage], format: Format, hints: Hints) {
    let sources: HashMap<_, _> = new.iter().map(|own| (&own.key, &own.source)).collect();
    for Known { passage, .. } in old {
        if let Some(&source) = sources.get(&passage.key)
            && passage.corrected
            && passage.source != *source
            && passage.source.contains('{')
            && with_branches(&passage.source, format, hints).as_ref() == Some(source)
        {
            passage.source.clone_from(source);
            // It had the old branches, so it cannot show which of the new ones are a person's.
            passage.machine = None;
        }
    }
}

/// The message as an update would record it now.
fn with_branches(message: &str, format: Format, hints: Hints) -> Option<String> {
    // Every other format spells its choices as JSON does.
    let (file, format) = if format == Format::Fluent {
        (format!("text = {message}"), format)
    } else {
        (
            serde_json::json!({ "text": message }).to_string(),
            Format::Json,
        )
    };
    let document = Document::parse_with(&file, format, hints).ok()?;
    let rendered = document.render_untranslated(&file);
    Some(plain(&messages(&rendered.text, format).ok()?.first()?.text))
}
