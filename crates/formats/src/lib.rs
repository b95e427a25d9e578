//! Documents to segments and back. A format finds the [`Segment`](neroli_text::Segment)s of a document, and their
//! translations are spliced into its original bytes.

#![forbid(unsafe_code)]
#![cfg_attr(not(feature = "documents"), allow(dead_code))]

mod document;
mod draft;
#[cfg(feature = "encodings")]
mod encoding;
mod format;
mod html;
mod language;
#[cfg(feature = "documents")]
mod markdown;
mod plain;
#[cfg(feature = "documents")]
mod po;
#[cfg(feature = "documents")]
mod prose;
mod splice;
#[cfg(feature = "documents")]
mod subtitles;

pub use document::{Document, DocumentError};
#[cfg(feature = "encodings")]
pub use encoding::{DecodeError, Encoding, UnknownEncoding};
pub use format::Format;
pub use splice::Rendered;
