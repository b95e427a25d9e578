//! One of a model's files: read, unpacked, and told apart from what failed downloads leave behind.

use std::io::{self, Read};
use std::ops::DerefMut;
use std::path::Path;

use neroli_engine::FormatError;
use neroli_kernels::AlignedBuffer;

use crate::{Error, Fault, Result};

/// Twice the largest Marian model in float.
const MAX_FILE_BYTES: u64 = 2 << 30;

const GZIP_MAGIC: [u8; 3] = [0x1F, 0x8B, 8];

/// Memory that a file can be read into.
pub(crate) trait Buffer: DerefMut<Target = [u8]> + From<Vec<u8>> {
    fn try_zeroed(len: usize) -> Option<Self>;
}

impl Buffer for AlignedBuffer {
    fn try_zeroed(len: usize) -> Option<Self> {
        Self::try_zeroed(len)
    }
}

impl Buffer for Vec<u8> {
    fn try_zeroed(len: usize) -> Option<Self> {
        let mut bytes = Self::new();
        bytes.try_reserve_exact(len).ok()?;
        bytes.resize(len, 0);
        Some(bytes)
    }
}

pub(crate) struct File<B> {
    /// What errors call it.
    pub name: String,
    pub bytes: B,
}

impl<B: Buffer> File<B> {
    /// The bytes that were given, or else those at the paths.
    pub fn gather<'a>(
        role: &str,
        given: impl IntoIterator<Item = B>,
        paths: impl IntoIterator<Item = &'a std::path::PathBuf>,
    ) -> Result<Vec<Self>> {
        let given: Vec<B> = given.into_iter().collect();
        let name = |number| match given.len() {
            1 => format!("the bundle's {role}"),
            count => format!("the bundle's {role} ({number} of {count})"),
        };
        match (1..=given.len()).map(name).collect::<Vec<_>>() {
            names if names.is_empty() => paths.into_iter().map(|path| Self::read(path)).collect(),
            names => names
                .into_iter()
                .zip(given)
                .map(|(name, bytes)| Self::new(name, bytes))
                .collect(),
        }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let read = || {
            let (mut file, len) = open(path)?;
            let mut bytes = usize::try_from(len)
                .ok()
                .and_then(B::try_zeroed)
                .ok_or(io::ErrorKind::OutOfMemory)?;
            file.read_exact(&mut bytes)?;
            Ok(bytes)
        };
        Self::new(path.display().to_string(), read().map_err(Error::io(path))?)
    }

    fn new(name: String, mut bytes: B) -> Result<Self> {
        if bytes.starts_with(&GZIP_MAGIC) {
            bytes = unpack(&name, &bytes)?.into();
        }
        let start = bytes[..bytes.len().min(64)].to_ascii_lowercase();
        let start = start
            .strip_prefix("\u{FEFF}".as_bytes())
            .unwrap_or(&start)
            .trim_ascii_start();
        if start.starts_with(b"version https://git-lfs") {
            return Err(Fault::LfsPointer.at(
                name,
                "it is a Git LFS pointer, not the file that it points to",
            ));
        }
        if ["<!doctype", "<html", "<head", "<?xml"]
            .iter()
            .any(|tag| start.starts_with(tag.as_bytes()))
        {
            return Err(Fault::WebPage.at(name, "it is an HTML or XML error page"));
        }
        Ok(Self { name, bytes })
    }

    /// Hands the bytes to `parse`, and puts the file's name on its error.
    pub fn parse<T>(self, parse: impl FnOnce(B) -> Result<T, FormatError>) -> Result<T> {
        if self.bytes.is_empty() {
            return Err(Fault::Incomplete.at(self.name, "it is empty"));
        }
        parse(self.bytes).map_err(|error| refusal(self.name, error))
    }
}

/// Opens a file within the limit, and gives its length.
pub(crate) fn open(path: &Path) -> io::Result<(std::fs::File, u64)> {
    let file = std::fs::File::open(path)?;
    let len = file.metadata()?.len();
    if len > MAX_FILE_BYTES {
        return Err(io::Error::new(
            io::ErrorKind::FileTooLarge,
            "it passes the limit of 2 GiB for a model's file",
        ));
    }
    Ok((file, len))
}

pub(crate) fn refusal(name: impl ToString, error: FormatError) -> Error {
    let fault = match error {
        FormatError::Truncated { .. } => Fault::Incomplete,
        FormatError::Malformed(_) => Fault::Damaged,
        FormatError::Unsupported(_) => Fault::Unsupported,
        FormatError::Mismatch(_) => Fault::Mismatch,
    };
    fault.at(name, error)
}

#[cfg(not(feature = "gzip"))]
fn unpack(name: &str, _: &[u8]) -> Result<Vec<u8>> {
    Err(Fault::Unsupported.at(
        name,
        "it is gzipped, and this build lacks the `gzip` feature",
    ))
}

#[cfg(feature = "gzip")]
fn unpack(name: &str, packed: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match flate2::bufread::MultiGzDecoder::new(packed)
        .take(MAX_FILE_BYTES + 1)
        .read_to_end(&mut bytes)
    {
        Ok(len) if len as u64 > MAX_FILE_BYTES => {
            Err(Fault::Damaged.at(name, "it unpacks past the limit of 2 GiB"))
        }
        Ok(_) => Ok(bytes),
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            Err(Fault::Incomplete.at(name, "its gzip data ends early"))
        }
        Err(error) => {
            Err(Fault::Damaged.at(name, format!("its gzip data cannot be unpacked ({error})")))
        }
    }
}
