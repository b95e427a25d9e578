//! A file to translate.

use std::fmt;
use std::path::{Path, PathBuf};

use neroli::Format;

use crate::{Encoding, Result};

/// A file's bytes, with what is known of them. Office documents and books are known by their content, and other files
/// by their name. What has neither is plain text, unless it is binary.
#[derive(Clone)]
#[must_use]
pub struct SourceFile {
    pub(super) bytes: Vec<u8>,
    format: Option<Format>,
    name: Option<PathBuf>,
    pub(super) encoding: Encoding,
}

impl SourceFile {
    /// How many of a file's first bytes decide its [format](Self::find_format).
    pub const HEAD_BYTES: usize = neroli_formats::HEAD_BYTES;

    /// Takes the bytes as they were saved.
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            bytes: bytes.into(),
            format: None,
            name: None,
            encoding: Encoding::default(),
        }
    }

    /// Sets the format, whatever the name says. [`Format::Text`] makes text of any file.
    pub fn format(mut self, format: Format) -> Self {
        self.format = Some(format);
        self
    }

    /// Sets the file's name, whose extension gives its format.
    pub fn named(mut self, name: impl AsRef<Path>) -> Self {
        self.name = Some(name.as_ref().to_owned());
        self
    }

    /// Sets the encoding of text that has no byte-order mark.
    pub fn encoding(mut self, encoding: Encoding) -> Self {
        self.encoding = encoding;
        self
    }

    /// The format that it would be read in, or a refusal that names a kind which is not read, such as a picture.
    pub fn find_format(&self) -> Result<Format> {
        let format = Format::of_file(
            self.format,
            self.name.as_deref(),
            &self.bytes,
            self.encoding,
        );
        Ok(format.map_err(neroli::Error::from)?)
    }

    /// Whether a name is that of a text file which a program reads, such as `robots.txt`. Those are refused too.
    pub fn is_for_a_program(name: impl AsRef<Path>) -> bool {
        neroli_formats::is_for_a_program(name.as_ref())
    }
}

impl fmt::Debug for SourceFile {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("SourceFile")
            .field("name", &self.name)
            .finish_non_exhaustive()
    }
}
