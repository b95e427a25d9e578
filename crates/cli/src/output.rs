//! Where the translation goes.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use neroli_project::{Access, NewFile, Run};

use crate::failure::Failure;
use crate::signals;

/// An output without a record.
pub struct Output {
    name: String,
    sink: Sink,
    access: Access,
}

enum Sink {
    /// Standard output, a pipe or a device.
    Stream(Box<dyn Write>),
    /// A file that takes the place of the path once it is complete.
    Replace(NewFile, PathBuf),
}

impl Output {
    /// A file, or standard output for none or `-`.
    pub fn open(path: Option<&Path>) -> Result<Self, Failure> {
        let access = Access::default();
        let Some(path) = path.filter(|&path| path != "-") else {
            return Ok(Self {
                name: "standard output".to_owned(),
                sink: Sink::Stream(Box::new(io::stdout())),
                access,
            });
        };
        check_unrecorded(path)?;
        let sink = Sink::file(path).map_err(Failure::write(path.display()))?;
        Ok(Self {
            name: path.display().to_string(),
            sink,
            access,
        })
    }

    /// Keeps a file from those whom `access` does not allow.
    pub fn restrict(&mut self, access: Access) {
        self.access = self.access.and(access);
    }

    /// Writes `bytes` through to the reader.
    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        let writer: &mut dyn Write = match &mut self.sink {
            Sink::Stream(stream) => stream,
            Sink::Replace(file, _) => file,
        };
        writer
            .write_all(bytes)
            .and_then(|()| writer.flush())
            .map_err(Failure::write(&self.name))
    }

    pub fn finish(self) -> Result<(), Failure> {
        let Sink::Replace(file, path) = self.sink else {
            return Ok(());
        };
        // Another run may have left a record meanwhile.
        check_unrecorded(&path)?;
        file.finish(self.access).map_err(Failure::write(&self.name))
    }
}

impl Sink {
    fn file(path: &Path) -> io::Result<Self> {
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return Ok(Self::Stream(Box::new(File::create(path)?)));
        }
        signals::watch();
        Ok(Self::Replace(NewFile::create(path)?, path.to_owned()))
    }
}

fn check_unrecorded(path: &Path) -> Result<(), Failure> {
    if !Run::is_protected(path) {
        return Ok(());
    }
    let cause = "it is a translation with a record, which only --update or --overwrite can write, and never with JSON \
                 or a report; give another file";
    Err(Failure::Input {
        name: path.display().to_string(),
        cause: cause.to_owned(),
    })
}

/// A file that is there may hold a person's work, which exists nowhere else.
pub fn check_is_new(path: &Path, may_overwrite: bool) -> Result<(), Failure> {
    if may_overwrite
        || !path
            .metadata()
            .is_ok_and(|file| file.is_file() && file.len() > 0)
    {
        return Ok(());
    }
    Err(Failure::Input {
        name: path.display().to_string(),
        cause: "it exists and may hold a person's work, so it is left alone; give another name, or --overwrite".to_owned(),
    })
}

/// Refuses to let a translation replace its own source.
pub fn check_distinct(input: Option<&Path>, output: Option<&Path>) -> Result<(), Failure> {
    let real = |path: Option<&Path>| fs::canonicalize(path?).ok().filter(|path| path.is_file());
    match real(input).zip(real(output)) {
        Some((input, output)) if input == output => Err(Failure::Usage(format!(
            "{} is both the input and the output, so give another output",
            input.display()
        ))),
        _ => Ok(()),
    }
}
