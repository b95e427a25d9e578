//! Where the text comes from.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use neroli_hub::Encoding;
use neroli_project::Access;

use crate::failure::Failure;

/// The most text that is held as one piece: a line, a wrapped paragraph, or the whole input where that is needed.
pub const MAX_PIECE_BYTES: usize = 256 << 20;

pub struct Input {
    /// What messages call it.
    pub name: String,
    pub reader: Box<dyn Read + Send>,
    /// Its length in bytes, if known.
    pub len: Option<u64>,
    /// Who may read it, and so what is made from it.
    pub access: Access,
}

impl Input {
    /// The text of a file, or of standard input for none or `-`.
    pub fn open(path: Option<&Path>, encoding: Option<Encoding>) -> Result<Self, Failure> {
        Ok(Self::undecoded(path)?.decoded(encoding))
    }

    pub fn undecoded(path: Option<&Path>) -> Result<Self, Failure> {
        match path.filter(|&path| path != "-") {
            Some(path) => Self::file(path),
            None => Ok(Self {
                access: access_to_stdin(),
                ..Self::new("standard input", io::stdin())
            }),
        }
    }

    pub fn file(path: &Path) -> Result<Self, Failure> {
        let file = File::open(path).map_err(Failure::read(path.display()))?;
        let len = file
            .metadata()
            .ok()
            .filter(|metadata| metadata.is_file())
            .map(|metadata| metadata.len());
        Ok(Self {
            len,
            access: access_to(&file),
            ..Self::new(path.display(), file)
        })
    }

    pub fn from_argument(text: OsString) -> Self {
        Self::new("the text", io::Cursor::new(text.into_encoded_bytes()))
    }

    pub fn new(name: impl ToString, bytes: impl Read + Send + 'static) -> Self {
        Self {
            name: name.to_string(),
            reader: Box::new(bytes),
            len: None,
            access: Access::default(),
        }
    }

    pub fn decoded(self, encoding: Option<Encoding>) -> Self {
        Self {
            reader: Box::new(
                encoding
                    .unwrap_or_default()
                    .reader(self.reader, MAX_PIECE_BYTES),
            ),
            ..self
        }
    }

    /// The first bytes, as many as one read gives. They are still to be read.
    pub fn peek(&mut self, most: usize) -> Result<Vec<u8>, Failure> {
        let mut reader = BufReader::with_capacity(
            most,
            std::mem::replace(&mut self.reader, Box::new(io::empty())),
        );
        let head = reader
            .fill_buf()
            .map_err(Failure::read(&self.name))?
            .to_vec();
        self.reader = Box::new(reader);
        Ok(head)
    }

    pub fn read_bytes(&mut self) -> Result<Vec<u8>, Failure> {
        let (mut bytes, most) = (Vec::new(), MAX_PIECE_BYTES as u64);
        if self.len.is_some_and(|len| len > most) {
            return Err(self.too_long("it"));
        }
        self.reader
            .by_ref()
            .take(most + 1)
            .read_to_end(&mut bytes)
            .map_err(Failure::read(&self.name))?;
        if bytes.len() > MAX_PIECE_BYTES {
            Err(self.too_long("it"))
        } else {
            Ok(bytes)
        }
    }

    pub fn read_all(&mut self) -> Result<String, Failure> {
        let bytes = self.read_bytes()?;
        self.text(bytes)
    }

    pub fn text(&self, whole_characters: Vec<u8>) -> Result<String, Failure> {
        String::from_utf8(whole_characters)
            .map_err(|error| Failure::read(&self.name)(io::Error::other(error)))
    }

    pub fn too_long(&self, piece: &str) -> Failure {
        let cause = format!(
            "{piece} passes the limit of {} MiB for one piece of text; split it",
            MAX_PIECE_BYTES >> 20
        );
        Failure::Input {
            name: self.name.clone(),
            cause,
        }
    }
}

/// The mode of a pipe or a terminal says nothing of the text.
fn access_to(file: &File) -> Access {
    file.metadata()
        .ok()
        .filter(|metadata| metadata.is_file())
        .map(|file| Access::within(&file))
        .unwrap_or_default()
}

fn access_to_stdin() -> Access {
    #[cfg(unix)]
    if let Ok(descriptor) = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned() {
        return access_to(&File::from(descriptor));
    }
    Access::default()
}
