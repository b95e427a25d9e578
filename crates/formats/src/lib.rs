//! Documents to segments and back. A format finds the [`Segment`](neroli_text::Segment)s of a document, and their
//! translations are spliced into its original bytes.

#![forbid(unsafe_code)]
#![cfg_attr(not(feature = "documents"), allow(dead_code))]

mod charset;
mod document;
mod draft;
#[cfg(feature = "encodings")]
mod encoding;
mod error;
mod format;
mod hints;
mod html;
mod inline;
mod language;
#[cfg(feature = "documents")]
mod markdown;
mod parts;
mod plain;
#[cfg(feature = "documents")]
mod po;
#[cfg(feature = "documents")]
mod prose;
mod slots;
mod splice;
#[cfg(feature = "documents")]
mod subtitles;

pub use charset::declare_utf8;
pub use document::Document;
#[cfg(feature = "encodings")]
pub use encoding::{DecodeError, Encoding, UnknownEncoding};
pub use error::DocumentError;
pub use format::Format;
pub use hints::Hints;
pub use splice::Rendered;
