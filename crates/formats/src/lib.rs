//! Documents to segments and back. A format finds the [`Segment`](neroli_text::Segment)s of a document, and their
//! translations are spliced into its original bytes.

#![forbid(unsafe_code)]

mod document;
mod format;
mod html;
mod language;
mod plain;
mod splice;

pub use document::{Document, DocumentError};
pub use format::Format;
pub use splice::Rendered;
