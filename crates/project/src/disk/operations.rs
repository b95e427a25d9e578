//! The steps that change the disk. Tests make each of them fail in turn.

use std::fs::{self, File};
use std::io;
use std::path::Path;

#[cfg(test)]
pub use crate::tests::faults::step;

/// Comes before every change.
#[cfg(not(test))]
pub fn step() -> io::Result<()> {
    Ok(())
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    step()?;
    fs::rename(from, to)
}

/// A file that is not there counts as removed.
pub fn remove(path: &Path) -> io::Result<()> {
    step()?;
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

/// Makes a file's content outlast a loss of power.
pub fn sync(file: &File) -> io::Result<()> {
    step()?;
    match file.sync_all() {
        // Some file systems, such as shared folders, have no such call.
        Err(error)
            if matches!(
                error.kind(),
                io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput
            ) =>
        {
            Ok(())
        }
        result => result,
    }
}

/// The same for the names in a folder. Windows offers no way to ask for it.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) {
        sync(&File::open(folder)?)
    } else {
        Ok(())
    }
}
