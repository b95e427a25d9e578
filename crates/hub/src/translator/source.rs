//! A file to translate.

use std::fmt;
use std::path::Path;

use neroli::Format;

use crate::{Encoding, Result};

/// A file's bytes, with what is known of them. By default they are plain text in UTF-8.
#[must_use]
pub struct SourceFile {
    bytes: Vec<u8>,
    pub(super) format: Format,
    encoding: Encoding,
}

impl SourceFile {
    /// Takes the bytes as they were saved.
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self { bytes: bytes.into(), format: Format::default(), encoding: Encoding::default() }
    }

    /// Sets the format.
    pub fn format(mut self, format: Format) -> Self {
        self.format = format;
        self
    }

    /// Sets the format by the extension of a file's name, if that is a known one.
    pub fn named(mut self, name: impl AsRef<Path>) -> Self {
        self.format = Format::from_path(name).unwrap_or(self.format);
        self
    }

    /// Sets the encoding of text that has no byte-order mark.
    pub fn encoding(mut self, encoding: Encoding) -> Self {
        self.encoding = encoding;
        self
    }

    pub(super) fn into_text(self) -> Result<String> {
        Ok(self.encoding.decode(&self.bytes)?)
    }
}

impl fmt::Debug for SourceFile {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("SourceFile").field("format", &self.format).finish_non_exhaustive()
    }
}
