//! Lets threads and processes take turns.

use std::fs::{File, TryLockError};
use std::path::Path;

use crate::{Error, Result};

/// Waits for the lock on `path`, which holds until the file is dropped. The system frees that of a process that is
/// killed. `holder` is what the log says it is waiting for.
pub fn lock(path: &Path, holder: &str) -> Result<File> {
    let file = File::create(path).map_err(Error::io(path))?;
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => {
            log::info!("waiting for {holder}");
            file.lock().map_err(Error::io(path))?;
        }
        Err(TryLockError::Error(cause)) => {
            return Err(Error::Io {
                path: path.to_owned(),
                cause,
            });
        }
    }
    Ok(file)
}
