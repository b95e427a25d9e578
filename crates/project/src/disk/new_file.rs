//! A file without a record, which appears once it is complete.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::access::Access;
use super::names;
use super::reading::resolve;
use super::temporary::{Temporary, remove_abandoned_files};

/// Dropping it leaves what was there before.
pub struct NewFile {
    temporary: Temporary,
    path: PathBuf,
}

impl NewFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        // Following links replaces the file that a link names, not the link.
        let path = resolve(path);
        remove_abandoned_files(names::folder_of(&path));
        Ok(Self {
            temporary: Temporary::beside(&path)?,
            path,
        })
    }

    pub fn finish(self, access: Access) -> io::Result<()> {
        self.temporary.grant(access, &self.path)?;
        self.temporary.rename(&self.path)
    }
}

impl Write for NewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.temporary.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.temporary.file.flush()
    }
}
