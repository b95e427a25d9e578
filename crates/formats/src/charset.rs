//! Keeps what a document says about its encoding true.

use std::borrow::Cow;

#[cfg(feature = "documents")]
use crate::po;
use crate::{Format, html};

/// `text` with UTF-8 in the place of any other encoding that it declares: in a page's `meta` or XML declaration, or in
/// a catalogue's header. It is for a document that is written without being translated; rendering does the same.
pub fn declare_utf8(text: &str, format: Format) -> Cow<'_, str> {
    let start = &text[..text.floor_char_boundary(neroli_text::MAX_TEXT_BYTES)];
    let (labels, utf8) = match format {
        Format::Html => (html::other_encodings(start), html::UTF8),
        #[cfg(feature = "documents")]
        Format::Po => (Vec::from_iter(po::other_charset(start)), po::UTF8),
        Format::Android | Format::Xliff => {
            (Vec::from_iter(html::other_xml_encoding(start)), html::UTF8)
        }
        _ => return Cow::Borrowed(text),
    };
    if labels.is_empty() {
        return Cow::Borrowed(text);
    }
    let (mut output, mut done) = (String::with_capacity(text.len()), 0);
    for label in labels {
        output.extend([&text[done..label.start], utf8]);
        done = label.end;
    }
    Cow::Owned(output + &text[done..])
}
