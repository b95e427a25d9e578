//! An output and its record, which are read and changed together, under a lock.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::access::Access;
use super::digest::Digest;
use super::lock::FolderLock;
use super::names::{self, RECORD, STAGED_RECORD};
use super::operations;
use super::reading::{if_present, read_whole, resolve};
use super::staging::{Digests, Staging};
use super::temporary::{Temporary, hold_off_signals};
use crate::error::{Error, Result};

#[derive(Clone)]
pub struct Slot {
    pub output: PathBuf,
    pub record: PathBuf,
    /// The file that the output names, if that is a link.
    pub file: PathBuf,
}

/// What a slot held when it was read. A change goes through only if it still holds that.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Seen {
    pub output: Option<Digest>,
    pub record: Option<String>,
}

/// Whether a record protects the file at `output`. Such a file is written only through a [`Run`](crate::Run).
pub fn has_record(output: &Path) -> bool {
    has_own_record(output) || (output.is_symlink() && has_own_record(&resolve(output)))
}

fn has_own_record(output: &Path) -> bool {
    [RECORD, STAGED_RECORD]
        .iter()
        .any(|suffix| names::beside(output, suffix).exists())
}

impl Slot {
    pub fn new(output: &Path) -> Self {
        let file = if output.is_symlink() {
            resolve(output)
        } else {
            output.to_owned()
        };
        let output = if has_own_record(&file) && !has_own_record(output) {
            &file
        } else {
            output
        };
        Self {
            output: output.to_owned(),
            record: names::beside(output, RECORD),
            file,
        }
    }

    pub fn folder(&self) -> &Path {
        names::folder_of(&self.record)
    }

    fn staging(&self) -> Staging<'_> {
        Staging::new(&self.output, &self.file, &self.record)
    }

    pub fn was_interrupted(&self) -> bool {
        self.staging().has_leftovers()
    }

    /// Takes the lock, and mends what an interrupted run left.
    fn lock(&self) -> Result<FolderLock> {
        let lock = FolderLock::take(self.folder()).map_err(Error::write(&self.output))?;
        self.staging().recover()?;
        Ok(lock)
    }

    pub fn recover(&self) -> Result<()> {
        if self.was_interrupted() {
            self.lock().map(drop)
        } else {
            Ok(())
        }
    }

    pub fn read(&self) -> Result<Seen> {
        if !self.folder().exists() {
            return Ok(Seen::default());
        }
        let _lock = self.lock()?;
        self.peek()
    }

    /// Reads without a lock, and mends nothing.
    pub fn peek(&self) -> Result<Seen> {
        let record = self.record_text()?;
        self.check_regular()?;
        let output = if_present(Digest::of_file(&self.file)).map_err(Error::read(&self.output))?;
        Ok(Seen { output, record })
    }

    /// A device, a pipe or a folder can be neither compared nor replaced.
    pub fn check_regular(&self) -> Result<()> {
        if fs::metadata(&self.file).is_ok_and(|output| !output.is_file()) {
            return Err(Error::content(
                &self.output,
                "it is no regular file; remove it, or give another output",
            ));
        }
        Ok(())
    }

    pub fn record_text(&self) -> Result<Option<String>> {
        if_present(fs::read_to_string(&self.record)).map_err(Error::read(&self.record))
    }

    /// The bytes of the output that was `seen`.
    pub fn output_bytes(&self, seen: &Seen) -> Result<Option<Vec<u8>>> {
        let Some(digest) = &seen.output else {
            return Ok(None);
        };
        let bytes = read_whole(&self.output)?;
        if Digest::of(&bytes) == *digest {
            Ok(Some(bytes))
        } else {
            Err(Error::Overtaken(self.output.clone()))
        }
    }

    fn verify(&self, seen: &Seen) -> Result<()> {
        if self.peek()? == *seen {
            Ok(())
        } else {
            Err(Error::Overtaken(self.output.clone()))
        }
    }

    /// Replaces the output and the record. The caller syncs the folder, once for all of its files.
    pub fn replace(
        &self,
        seen: &Seen,
        mut output: Temporary,
        record: &str,
        access: Access,
    ) -> Result<()> {
        let mut prepare = || -> io::Result<Digest> {
            output.grant(access, &self.file)?;
            operations::sync(&output.file)?;
            output.digest()
        };
        let new_output = prepare().map_err(Error::write(&self.output))?;
        let record = self.new_record(record, access)?;
        let _lock = self.lock()?;
        let _whole = hold_off_signals();
        if *seen == Seen::default() {
            // Nothing can be lost, and a record alone only has its output made again. So this needs no staging.
            self.verify(seen)?;
            record
                .rename(&self.record)
                .map_err(Error::write(&self.record))?;
            return output
                .rename(&self.file)
                .map_err(Error::write(&self.output));
        }
        let old_record = seen.record.as_ref().map(|text| Digest::of(text.as_bytes()));
        let digests = Digests {
            old_output: seen.output.clone(),
            old_record,
            new_output,
        };
        let staging = self.staging();
        let change = || {
            staging
                .stage(output, record, &digests)
                .map_err(Error::write(&self.output))?;
            // An editor takes no lock, so this comes as late as it can.
            self.verify(seen)?;
            staging.commit().map_err(Error::write(&self.output))
        };
        let changed = change();
        if changed.is_err()
            && let Err(error) = staging.recover()
        {
            log::debug!("the next run has to clean up: {error}");
        }
        changed
    }

    /// Replaces the record of an output that stays as it is.
    pub fn replace_record(&self, seen: &Seen, record: &str, access: Access) -> Result<()> {
        let record = self.new_record(record, access)?;
        let _lock = self.lock()?;
        self.verify(seen)?;
        record
            .rename(&self.record)
            .map_err(Error::write(&self.record))
    }

    /// A record quotes both the source and the output, so it is as private as either.
    fn new_record(&self, text: &str, access: Access) -> Result<Temporary> {
        let write = || -> io::Result<Temporary> {
            let record = Temporary::with_content(&self.record, text.as_bytes())?;
            record.grant(access.for_record().and_file(&self.file), &self.record)?;
            operations::sync(&record.file)?;
            Ok(record)
        };
        write().map_err(Error::write(&self.record))
    }

    pub fn narrow(&self, access: Access) -> Result<()> {
        access
            .narrow(&self.file)
            .map_err(Error::write(&self.output))?;
        access
            .narrow(&self.record)
            .map_err(Error::write(&self.record))
    }

    /// Removes `paths`, which are among the output and the record, in their order.
    pub fn remove(&self, seen: &Seen, paths: &[&Path]) -> Result<()> {
        let _lock = self.lock()?;
        self.verify(seen)?;
        paths
            .iter()
            .try_for_each(|path| operations::remove(path).map_err(Error::write(path)))
    }

    /// Moves the output of `old` here, unless there is one, and then its record.
    ///
    /// A crash between the two looks like an output that a person renamed, so the next run completes the move.
    pub fn take_over(&self, old: &Self) -> Result<()> {
        let _lock = self.lock()?;
        let _whole = hold_off_signals();
        if self.record.exists() {
            return Ok(());
        }
        if old.output.exists() && !self.output.exists() {
            operations::rename(&old.output, &self.output).map_err(Error::write(&self.output))?;
            operations::sync_folder(self.folder()).map_err(Error::write(&self.output))?;
        }
        let Some(text) = old.record_text()? else {
            return Ok(());
        };
        if old.output.exists() {
            // A person copied the output, so both need the record.
            let record = self.new_record(&text, Access::default().and_file(&old.record))?;
            return record
                .rename(&self.record)
                .map_err(Error::write(&self.record));
        }
        operations::rename(&old.record, &self.record).map_err(Error::write(&self.record))
    }
}
