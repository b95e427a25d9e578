//! Reading files, and finding where they really are.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::error::{Error, Result};

/// The largest file that is held in memory.
const MOST_BYTES: u64 = 256 << 20;

pub fn read_whole(path: &Path) -> Result<Vec<u8>> {
    let too_long = || {
        let cause = format!(
            "it passes the limit of {} MiB for one piece of text; split it",
            MOST_BYTES >> 20
        );
        Error::content(path, cause)
    };
    let file = File::open(path).map_err(Error::read(path))?;
    if file
        .metadata()
        .is_ok_and(|metadata| metadata.len() > MOST_BYTES)
    {
        return Err(too_long());
    }
    let mut bytes = Vec::new();
    file.take(MOST_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(Error::read(path))?;
    if bytes.len() as u64 > MOST_BYTES {
        Err(too_long())
    } else {
        Ok(bytes)
    }
}

/// Makes `None` of a file that is not there.
pub fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

/// Where a file is or will be, free of links.
pub fn resolve(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    if let Ok(real) = absolute.canonicalize() {
        return real;
    }
    let Some(parent) = absolute.parent() else {
        return absolute;
    };
    let mut real = resolve(parent);
    match absolute.components().next_back() {
        Some(Component::ParentDir) => {
            real.pop();
        }
        Some(last) => real.push(last),
        None => {}
    }
    real.canonicalize().unwrap_or(real)
}
