//! Documents to segments and back. A format finds the [`Segment`](neroli_text::Segment)s of a document, and their
//! translations are spliced into its original bytes.
//!
//! A format is a module that implements the trait in `reader.rs`, and a row of the table in `format.rs`. Files that are
//! not text, such as office documents, have a row there too, but another crate reads them, with the public modules here.

#![forbid(unsafe_code)]
#![cfg_attr(not(feature = "files"), allow(dead_code))]

mod charset;
mod document;
pub mod draft;
mod error;
mod format;
mod hints;
pub mod html;
pub mod inline;
mod keyed;
pub mod language;
pub mod line_breaks;
mod place;
mod plain;
mod reader;
pub mod slots;
pub mod splice;

pub use charset::declare_utf8;
pub use document::Document;
pub use error::DocumentError;
pub use format::{Format, FormatKind};
pub use hints::{Hints, Languages, LineEnds, PlainTextRules, Site, TagRules};
pub use place::Place;
pub use splice::Rendered;

cfg_if::cfg_if! {
    if #[cfg(feature = "documents")] {
        mod catalogues;
        pub mod cells;
        mod csv;
        mod markdown;
        mod message;
        mod po;
        mod prose;
        mod subtitles;
    }
}

cfg_if::cfg_if! {
    if #[cfg(feature = "files")] {
        pub mod bilingual;
        pub mod contents;

        mod locator;
        mod recognise;
        mod tagged;
        pub mod xml;
        mod xml_catalogues;

        pub use locator::Locator;
        pub use markdown::addresses;
        pub use recognise::{ENCRYPTED, HEAD_BYTES, UnreadKind, is_for_a_program, is_zip, why_no_package};
    }
}
