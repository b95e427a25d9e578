//! One source, and the place of its output.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use neroli::{Repair, ReviewRow};

use crate::disk::{Access, Seen, Slot, Temporary, create_folder_like, read_whole};
use crate::error::{Error, Result};
use crate::event::State;
use crate::records::{Record, WholeRecord};

pub struct Item {
    /// Its path, or what messages call a source that is no file.
    pub source: PathBuf,
    /// The bytes of a source that is no file.
    pub content: Option<Vec<u8>>,
    /// The source's path within its folder, if the task is a folder.
    pub name: Option<PathBuf>,
    pub slot: Slot,
    pub treatment: Treatment,
    pub place: Place,
    /// Who may read the source.
    pub source_access: Access,
    /// Who may read the output. It need not repeat a limit that its folder sets.
    pub access: Access,
    /// What the folder's record says of it.
    pub listed: Option<WholeRecord>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Treatment {
    Translate,
    /// The task's patterns say so.
    CopyAsChosen,
    /// It is of a kind that is translated only on request, or never.
    CopyByDefault,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// The output lies within the source folder, so a file that is there may be a source.
    InInput,
    Apart,
}

/// How the work on an item ended.
pub struct Done {
    pub state: State,
    pub repairs: Vec<Repair>,
    pub review_rows: Vec<ReviewRow>,
}

impl Done {
    /// For work that delivered no new translation.
    pub fn untranslated(state: State) -> Self {
        Self {
            state,
            repairs: Vec::new(),
            review_rows: Vec::new(),
        }
    }
}

impl Item {
    pub fn read_source(&self) -> Result<Vec<u8>> {
        match &self.content {
            Some(bytes) => Ok(bytes.clone()),
            None => read_whole(&self.source),
        }
    }

    /// The path whose extension tells the format. A source that is no file goes by its output.
    pub fn telling_name(&self) -> &Path {
        if self.content.is_some() {
            &self.slot.output
        } else {
            &self.source
        }
    }

    pub fn record(&self, seen: &Seen) -> Result<Option<Record>> {
        match &seen.record {
            Some(text) => Record::parse(text, &self.slot.record).map(Some),
            None => Ok(self.listed.clone().map(Record::Whole)),
        }
    }

    /// Makes the folders that the output lies in, each as private as its source.
    pub fn create_folders(&self) -> Result<()> {
        if self.slot.folder().exists() {
            return Ok(());
        }
        let failed = || Error::write(&self.slot.output);
        let Some(name) = &self.name else {
            return fs::create_dir_all(self.slot.folder()).map_err(failed());
        };
        let pairs = self.slot.output.ancestors().zip(self.source.ancestors());
        let folders: Vec<_> = pairs.skip(1).take(name.iter().count()).collect();
        for (folder, source) in folders.into_iter().rev() {
            create_folder_like(folder, source).map_err(failed())?;
        }
        Ok(())
    }

    /// An unfinished file that can take the output's place.
    pub fn new_output(&self, content: impl Read) -> Result<Temporary> {
        self.slot.check_regular()?;
        self.create_folders()?;
        Temporary::with_content(&self.slot.file, content).map_err(Error::write(&self.slot.output))
    }
}
