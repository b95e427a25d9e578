//! Where the text comes from.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::failure::Failure;

/// The most text that is held as one piece: a line, a wrapped paragraph, or the whole input where that is needed.
pub const MAX_PIECE_BYTES: usize = 256 << 20;

pub struct Input {
    /// What messages call it.
    pub name: String,
    pub reader: Box<dyn Read + Send>,
    /// Its length in bytes, if known.
    pub len: Option<u64>,
    /// The offset of the reader's first byte, which is past 0 once detection has passed text on.
    pub start: u64,
}

impl Input {
    /// A file, or standard input for none or `-`.
    pub fn open(path: Option<&Path>) -> Result<Self, Failure> {
        let Some(path) = path.filter(|&path| path != "-") else {
            return Ok(Self { name: "standard input".to_owned(), reader: Box::new(io::stdin()), len: None, start: 0 });
        };
        let file = File::open(path).map_err(Failure::read(path.display()))?;
        let len = file.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len());
        Ok(Self { name: path.display().to_string(), reader: Box::new(file), len, start: 0 })
    }

    pub fn from_argument(text: OsString) -> Self {
        Self {
            name: "the text".to_owned(),
            reader: Box::new(io::Cursor::new(text.into_encoded_bytes())),
            len: None,
            start: 0,
        }
    }

    pub fn read_bytes(&mut self) -> Result<Vec<u8>, Failure> {
        let mut bytes = Vec::new();
        self.reader
            .by_ref()
            .take(MAX_PIECE_BYTES as u64 + 1)
            .read_to_end(&mut bytes)
            .map_err(Failure::read(&self.name))?;
        if bytes.len() > MAX_PIECE_BYTES {
            return Err(self.too_long("it"));
        }
        Ok(bytes)
    }

    pub fn read_all(mut self) -> Result<String, Failure> {
        String::from_utf8(self.read_bytes()?).map_err(|error| self.not_utf8(error.utf8_error().valid_up_to() as u64))
    }

    pub fn not_utf8(&self, offset: u64) -> Failure {
        let cause = format!("the text is not UTF-8 at byte {offset}; save it as UTF-8, or convert it with `iconv`");
        Failure::Input { name: self.name.clone(), cause }
    }

    pub fn too_long(&self, piece: &str) -> Failure {
        let cause =
            format!("{piece} passes the limit of {} MiB for one piece of text; split it", MAX_PIECE_BYTES >> 20);
        Failure::Input { name: self.name.clone(), cause }
    }
}
