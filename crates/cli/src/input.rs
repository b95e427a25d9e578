//! Where the text comes from.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::Encoding;

use crate::decode::Decoded;
use crate::failure::Failure;

/// The most text that is held as one piece: a line, a wrapped paragraph, or the whole input where that is needed.
pub const MAX_PIECE_BYTES: usize = 256 << 20;

pub struct Input {
    /// What messages call it.
    pub name: String,
    /// It gives UTF-8.
    pub reader: Box<dyn Read + Send>,
    /// Its length in bytes, if known.
    pub len: Option<u64>,
}

impl Input {
    /// A file, or standard input for none or `-`.
    pub fn open(path: Option<&Path>, encoding: Option<&'static Encoding>) -> Result<Self, Failure> {
        let Some(path) = path.filter(|&path| path != "-") else {
            return Ok(Self::new("standard input", io::stdin(), encoding));
        };
        let file = File::open(path).map_err(Failure::read(path.display()))?;
        let len = file.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len());
        Ok(Self { len, ..Self::new(path.display(), file, encoding) })
    }

    pub fn from_argument(text: OsString) -> Self {
        Self::new("the text", io::Cursor::new(text.into_encoded_bytes()), None)
    }

    pub fn new(name: impl ToString, bytes: impl Read + Send + 'static, encoding: Option<&'static Encoding>) -> Self {
        Self { name: name.to_string(), reader: Box::new(Decoded::new(bytes, encoding)), len: None }
    }

    pub fn read_all(&mut self) -> Result<String, Failure> {
        let (mut text, most) = (String::new(), MAX_PIECE_BYTES as u64);
        if self.len.is_none_or(|len| len <= most) {
            let mut reader = self.reader.by_ref().take(most + 1);
            let result = reader.read_to_string(&mut text);
            if reader.limit() > 0 {
                return result.map(|_| text).map_err(Failure::read(&self.name));
            }
        }
        Err(self.too_long("it"))
    }

    pub fn too_long(&self, piece: &str) -> Failure {
        let cause =
            format!("{piece} passes the limit of {} MiB for one piece of text; split it", MAX_PIECE_BYTES >> 20);
        Failure::Input { name: self.name.clone(), cause }
    }
}
