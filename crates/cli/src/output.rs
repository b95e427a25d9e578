//! Where the translation goes.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::failure::Failure;

pub struct Output {
    name: String,
    sink: Sink,
}

enum Sink {
    /// Standard output, a pipe or a device.
    Stream(Box<dyn Write>),
    /// A file that takes the place of the path once it is complete.
    Replace(NamedTempFile, PathBuf),
}

impl Output {
    /// A file, or standard output for none or `-`.
    pub fn open(path: Option<&Path>) -> Result<Self, Failure> {
        let Some(path) = path.filter(|&path| path != "-") else {
            return Ok(Self { name: "standard output".to_owned(), sink: Sink::Stream(Box::new(io::stdout())) });
        };
        Ok(Self { name: path.display().to_string(), sink: Sink::file(path).map_err(Failure::write(path.display()))? })
    }

    /// Writes `bytes` through to the reader.
    pub fn write(&mut self, mut bytes: &[u8]) -> Result<(), Failure> {
        self.copy(&mut bytes)
    }

    pub fn copy(&mut self, reader: &mut impl Read) -> Result<(), Failure> {
        let writer: &mut dyn Write = match &mut self.sink {
            Sink::Stream(stream) => stream,
            Sink::Replace(file, _) => file.as_file_mut(),
        };
        io::copy(reader, writer).and_then(|_| writer.flush()).map_err(Failure::write(&self.name))
    }

    pub fn finish(self) -> Result<(), Failure> {
        match self.sink {
            Sink::Stream(_) => Ok(()),
            Sink::Replace(file, path) => {
                file.persist(path).map(drop).map_err(|error| Failure::write(self.name)(error.error))
            }
        }
    }
}

impl Sink {
    fn file(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return Ok(Self::Stream(Box::new(File::create(path)?)));
        }
        // Following links replaces the file that a link names, not the link.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        // `create_new` gives the usual permissions, where a temporary file's own would be private.
        let file = tempfile::Builder::new()
            .prefix(".neroli-")
            .make_in(path.parent().unwrap_or(&path), |path| File::create_new(path))?;
        if let Some(existing) = existing {
            file.as_file().set_permissions(existing.permissions())?;
        }
        Ok(Self::Replace(file, path))
    }
}

/// Refuses to let a translation replace its own source.
pub fn check_distinct(input: Option<&Path>, output: Option<&Path>) -> Result<(), Failure> {
    let real = |path: Option<&Path>| fs::canonicalize(path?).ok().filter(|path| path.is_file());
    match real(input).zip(real(output)) {
        Some((input, output)) if input == output => {
            Err(Failure::Usage(format!("{} is both the input and the output, so give another output", input.display())))
        }
        _ => Ok(()),
    }
}
