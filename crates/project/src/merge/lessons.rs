//! What a person has corrected in a text file, as entries for a memory.

use std::collections::HashMap;

use neroli::Paragraph;
use neroli_formats::contents::messages;
use neroli_formats::{Document, Format, FormatKind};
use neroli_text::Tagged;

use super::record::Record;
use super::spelling::{Wrapping, plain};
use super::{document, table};

/// Each corrected passage's source and translation, in an `output` that has this `record`.
///
/// A file that cannot be read teaches nothing. Its own update says why.
pub fn corrections(record: &Record, output: &str, format: Format) -> Vec<[Tagged; 2]> {
    let as_typed = |texts: [String; 2]| texts.map(|text| Tagged::from(text.as_str()));
    match format.kind() {
        FormatKind::Keyed => of_messages(record, output, format)
            .into_iter()
            .map(as_typed)
            .collect(),
        FormatKind::Table => table::corrections(&record.passages, output, format)
            .into_iter()
            .map(as_typed)
            .collect(),
        FormatKind::Prose => document::corrections(&record.passages, output, format)
            .iter()
            .filter_map(|texts| without_markup(texts, format))
            .collect(),
        _ => Vec::new(),
    }
}

fn of_messages(record: &Record, output: &str, format: Format) -> Vec<[String; 2]> {
    let passages = record.passages.iter();
    let by_key: HashMap<_, _> = passages
        .filter_map(|own| Some((own.key.as_deref()?, own)))
        .collect();
    let mut found = Vec::new();
    for message in messages(output, format).unwrap_or_default() {
        // A form of a plural is no translation of its source for every number.
        if let Some(passage) = by_key.get(message.key.as_str())
            && !message.is_plural_form()
            && passage.machine_text() != Some(&plain(&output[message.place]))
        {
            found.push([passage.source.clone(), message.text]);
        }
    }
    found
}

/// It is `None` unless each of the `texts` is one paragraph.
fn without_markup(texts: &[String; 2], format: Format) -> Option<[Tagged; 2]> {
    let read = |spelt: &String| {
        let text = Wrapping::of(format).unwrapped(spelt);
        match Document::parse(&text, format).ok()?.segments() {
            [only] => Some(Paragraph::new(only, &text)),
            _ => None,
        }
    };
    read(&texts[0])?.paired_with(&read(&texts[1])?)
}
