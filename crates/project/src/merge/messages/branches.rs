//! A record has each message with the branches that Neroli gave it for the target language. A later release may give
//! it others, such as one for 0. That is no change of its source, so it must not cost a person's correction.

use neroli_formats::{Format, Hints};

use super::draft::Draft;
use crate::merge::record::Passage;
use crate::merge::spelling::plain;

/// Gives a corrected message its new `source`, if only those branches differ.
pub(super) fn bring_up_to_date(passage: &mut Passage, source: &str, format: Format, hints: Hints) {
    if passage.corrected
        && passage.source != source
        && passage.source.contains('{')
        && with_branches(&passage.source, format, hints).as_deref() == Some(source)
    {
        passage.source = source.to_owned();
        // It had the old branches, so it cannot show which of the new ones are a person's.
        passage.machine = None;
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
    let draft = Draft::new(file, format, hints).ok()?;
    Some(plain(&draft.messages.first()?.text))
}
