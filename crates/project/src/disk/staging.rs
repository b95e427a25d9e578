//! Replaces an output and its record as one, through a crash at any point.
//!
//! 1. The new output is staged under a fixed name, and then the new record.
//! 2. The output is renamed into its place. This is the moment at which the change counts.
//! 3. The record is renamed into its place.
//!
//! So a staged output means that nothing has changed yet, and a staged record alone means that only step 3 is missing.
//! Neither depends on what the output holds, which a person may edit before the next run. The caller holds the lock.

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::digest::Digest;
use super::names::{self, STAGED_DIGESTS, STAGED_OUTPUT, STAGED_RECORD};
use super::operations::{remove, rename, sync_folder};
use super::reading::if_present;
use super::temporary::Temporary;
use crate::error::{Error, Result};

/// Lets the next run see whether the old files were put back after a crash, as `git checkout` does.
#[derive(Serialize, Deserialize)]
pub struct Digests {
    pub old_output: Option<Digest>,
    pub old_record: Option<Digest>,
    pub new_output: Digest,
}

pub struct Staging<'a> {
    output: &'a Path,
    record: &'a Path,
    staged_output: PathBuf,
    staged_record: PathBuf,
    staged_digests: PathBuf,
}

impl<'a> Staging<'a> {
    /// `name` is what the output is called beside its `record`. That is a link, if it differs from `output`.
    pub fn new(name: &Path, output: &'a Path, record: &'a Path) -> Self {
        Self {
            output,
            record,
            staged_output: names::beside(output, STAGED_OUTPUT),
            staged_record: names::beside(name, STAGED_RECORD),
            staged_digests: names::beside(name, STAGED_DIGESTS),
        }
    }

    pub fn has_leftovers(&self) -> bool {
        [
            &self.staged_output,
            &self.staged_record,
            &self.staged_digests,
        ]
        .iter()
        .any(|path| path.exists())
    }

    pub fn stage(&self, output: Temporary, record: Temporary, digests: &Digests) -> io::Result<()> {
        Temporary::with_content(self.record, &serde_json::to_vec(digests)?[..])?
            .rename(&self.staged_digests)?;
        output.rename(&self.staged_output)?;
        sync_folder(names::folder_of(self.output))?;
        record.rename(&self.staged_record)?;
        sync_folder(names::folder_of(self.record))
    }

    pub fn commit(&self) -> io::Result<()> {
        rename(&self.staged_output, self.output)?;
        self.roll_forward()
    }

    fn roll_forward(&self) -> io::Result<()> {
        sync_folder(names::folder_of(self.output))?;
        rename(&self.staged_record, self.record)?;
        remove(&self.staged_digests)
    }

    fn roll_back(&self) -> io::Result<()> {
        // The record goes first, since alone it would be rolled forward.
        remove(&self.staged_record)?;
        sync_folder(names::folder_of(self.record))?;
        remove(&self.staged_output)?;
        remove(&self.staged_digests)
    }

    /// Completes or undoes a change that was cut short.
    pub fn recover(&self) -> Result<()> {
        if !self.has_leftovers() {
            return Ok(());
        }
        let is_staged = |path: &Path| path.try_exists().map_err(Error::read(path));
        let is_committed = is_staged(&self.staged_record)? && !is_staged(&self.staged_output)?;
        let recovered = if is_committed && !self.was_undone()? {
            self.roll_forward()
        } else {
            self.roll_back()
        };
        recovered.map_err(Error::write(self.record))
    }

    fn was_undone(&self) -> Result<bool> {
        let bytes = std::fs::read(&self.staged_digests).unwrap_or_default();
        // They are not synced, so a loss of power may have taken them.
        let Ok(digests) = serde_json::from_slice::<Digests>(&bytes) else {
            return Ok(false);
        };
        let digest = |path: &Path| if_present(Digest::of_file(path)).map_err(Error::read(path));
        let output = digest(self.output)?;
        if output.as_ref() == Some(&digests.new_output) {
            return Ok(false);
        }
        if output == digests.old_output {
            return Ok(true);
        }
        if digest(self.record)? != digests.old_record {
            return Err(Error::TwoRecords {
                staged: self.staged_record.clone(),
                record: self.record.to_owned(),
            });
        }
        Ok(false)
    }
}
