//! Where the translation goes.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::failure::Failure;
use crate::temporary::Temporary;

pub struct Output {
    name: String,
    sink: Sink,
}

enum Sink {
    /// Standard output, a pipe or a device.
    Stream(Box<dyn Write>),
    /// A file that takes the place of the path once it is complete, with these permissions or the usual ones.
    Replace(Temporary, PathBuf, Option<Permissions>),
}

impl Output {
    /// A file, or standard output for none or `-`.
    pub fn open(path: Option<&Path>) -> Result<Self, Failure> {
        let Some(path) = path.filter(|&path| path != "-") else {
            return Ok(Self { name: "standard output".to_owned(), sink: Sink::Stream(Box::new(io::stdout())) });
        };
        Self::at(path, None)
    }

    /// A file with the mode of its `source`.
    pub fn open_like(path: &Path, source: &Metadata) -> Result<Self, Failure> {
        Self::at(path, Some(source))
    }

    fn at(path: &Path, source: Option<&Metadata>) -> Result<Self, Failure> {
        let sink = Sink::file(path, source).map_err(Failure::write(path.display()))?;
        Ok(Self { name: path.display().to_string(), sink })
    }

    /// The unfinished file, unless this is a stream.
    pub fn file(&self) -> Option<&File> {
        match &self.sink {
            Sink::Stream(_) => None,
            Sink::Replace(temporary, ..) => Some(&temporary.file),
        }
    }

    /// Writes `bytes` through to the reader.
    pub fn write(&mut self, mut bytes: &[u8]) -> Result<(), Failure> {
        self.copy(&mut bytes)
    }

    pub fn copy(&mut self, reader: &mut impl Read) -> Result<(), Failure> {
        let writer: &mut dyn Write = match &mut self.sink {
            Sink::Stream(stream) => stream,
            Sink::Replace(temporary, ..) => &mut temporary.file,
        };
        io::copy(reader, writer).and_then(|_| writer.flush()).map_err(Failure::write(&self.name))
    }

    pub fn finish(self) -> Result<(), Failure> {
        let Sink::Replace(temporary, path, permissions) = self.sink else { return Ok(()) };
        if let Some(permissions) = permissions {
            temporary.file.set_permissions(permissions).map_err(Failure::write(&self.name))?;
        }
        temporary.rename(&path).map_err(Failure::write(&self.name))
    }
}

impl Sink {
    fn file(path: &Path, source: Option<&Metadata>) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return Ok(Self::Stream(Box::new(File::create(path)?)));
        }
        // Following links replaces the file that a link names, not the link.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let permissions = permissions(source, existing.as_ref());
        let temporary = Temporary::new(path.parent().unwrap_or(&path), permissions.is_some())?;
        Ok(Self::Replace(temporary, path, permissions))
    }
}

/// Those of the source, but never open to more people than the file that is replaced.
#[cfg_attr(not(unix), expect(unused_variables))]
fn permissions(source: Option<&Metadata>, replaced: Option<&Metadata>) -> Option<Permissions> {
    #[cfg(unix)]
    if let Some(source) = source {
        use std::os::unix::fs::{MetadataExt, PermissionsExt};
        let allowed = replaced.map_or(0o777, |replaced| replaced.mode() & 0o077 | 0o700);
        return Some(Permissions::from_mode(source.mode() & allowed));
    }
    replaced.map(Metadata::permissions)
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

/// SHA-256, in hexadecimal.
pub fn hash(mut content: impl Read) -> io::Result<String> {
    let mut hasher = Sha256::new();
    io::copy(&mut content, &mut hasher)?;
    Ok(format!("{:x}", hasher.finalize()))
}
