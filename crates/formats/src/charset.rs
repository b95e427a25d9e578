//! Keeps what a document says about its encoding true.

use std::borrow::Cow;

use crate::Format;

/// `text` with UTF-8 in the place of any other encoding that it declares: in a page's `meta` or XML declaration, or in
/// a catalogue's header. It is for a document that is written without being translated; rendering does the same.
pub fn declare_utf8(text: &str, format: Format) -> Cow<'_, str> {
    let Ok(reader) = format.reader() else {
        return Cow::Borrowed(text);
    };
    let start = &text[..text.floor_char_boundary(neroli_text::MAX_TEXT_BYTES)];
    let labels = reader.other_encodings(start);
    if labels.is_empty() {
        return Cow::Borrowed(text);
    }
    let mut output = String::with_capacity(text.len());
    let mut done = 0;
    for label in labels {
        output += &text[done..label.place.start];
        output += label.utf8;
        done = label.place.end;
    }
    Cow::Owned(output + &text[done..])
}
