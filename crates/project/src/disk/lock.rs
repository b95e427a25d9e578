//! Keeps two runs from changing the files of one folder at the same moment.

use std::fs::File;
use std::io;
use std::path::Path;

use super::digest::Digest;

/// The system releases it when this is dropped, or the process dies.
pub struct FolderLock {
    _file: File,
}

impl FolderLock {
    /// Waits for its turn.
    pub fn take(folder: &Path) -> io::Result<Self> {
        if cfg!(unix)
            && let Ok(file) = File::open(folder)
            && file.lock().is_ok()
        {
            return Ok(Self { _file: file });
        }
        // Windows and NFS cannot lock a folder. The file that stands in for it lies outside the project.
        let digest = Digest::of(folder.canonicalize()?.as_os_str().as_encoded_bytes());
        let path = std::env::temp_dir().join(format!("neroli-{digest}.lock"));
        let file = File::create_new(&path).or_else(|_| File::open(&path))?;
        file.lock()?;
        Ok(Self { _file: file })
    }
}
