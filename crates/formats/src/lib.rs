//! Documents to segments and back. A format finds the [`Segment`](neroli_text::Segment)s of a document, and their
//! translations are spliced into its original bytes.

#![forbid(unsafe_code)]
#![cfg_attr(not(feature = "files"), allow(dead_code))]

#[cfg(feature = "documents")]
mod catalogues;
mod charset;
#[cfg(feature = "files")]
pub mod contents;
#[cfg(feature = "documents")]
mod csv;
mod document;
mod draft;
#[cfg(feature = "files")]
mod encoding;
mod error;
mod format;
mod hints;
mod html;
mod inline;
#[cfg(feature = "files")]
mod kind;
mod language;
mod line_breaks;
#[cfg(feature = "documents")]
mod markdown;
#[cfg(feature = "documents")]
mod message;
#[cfg(feature = "files")]
mod package;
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
#[cfg(feature = "files")]
mod tagged;
#[cfg(feature = "files")]
mod xml;

pub use charset::declare_utf8;
pub use document::Document;
#[cfg(feature = "files")]
pub use encoding::{DecodeError, Encoding, UnknownEncoding};
pub use error::DocumentError;
pub use format::Format;
pub use hints::{Hints, Site, TagRules};
#[cfg(feature = "files")]
pub use kind::{HEAD_BYTES, UnreadKind, is_for_a_program};
#[cfg(feature = "files")]
pub use package::{MOST_MARKUP_BYTES, Package, PackageError, PackageSettings, WrittenPackage};
pub use splice::Rendered;
