//! A source folder and its target, which never takes the place of any source.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::disk::{Access, Slot, has_record, resolve};
use crate::error::{Error, Result};
use crate::file::{Item, Place, Treatment};
use crate::records::FolderRecord;
use crate::task::Task;

pub struct Tree {
    /// As the task spells them, for messages.
    pub source: PathBuf,
    pub target: PathBuf,
    /// Free of links.
    pub real_source: PathBuf,
    pub real_target: PathBuf,
    pub record: FolderRecord,
}

impl Tree {
    pub fn new(task: &Task) -> Result<Self> {
        let real_source = resolve(&task.source);
        let real_target = resolve(&task.target);
        if real_source.starts_with(&real_target) {
            return Err(Error::Task(format!(
                "{} holds the input, so give another output",
                task.target.display()
            )));
        }
        if real_target.is_file() {
            return Err(Error::content(
                &task.target,
                "it is a file, and the input is a folder; give another output",
            ));
        }
        let record = FolderRecord::read(&task.target)?;
        Ok(Self {
            source: task.source.clone(),
            target: task.target.clone(),
            real_source,
            real_target,
            record,
        })
    }

    pub fn place(&self) -> Place {
        if self.real_target.starts_with(&self.real_source) {
            Place::InInput
        } else {
            Place::Apart
        }
    }

    /// `linked` are the files that links in the source name.
    pub fn item(
        &self,
        name: &Path,
        treatment: Treatment,
        linked: &HashSet<PathBuf>,
    ) -> Result<Item> {
        let source = self.source.join(name);
        let output = self.target.join(name);
        let real = resolve(&output);
        let is_source = real.starts_with(&self.real_source) && !real.starts_with(&self.real_target);
        if is_source || (linked.contains(&real) && !has_record(&output)) {
            return Err(Error::Task(format!(
                "{} leads into the input, so remove that link",
                output.display()
            )));
        }
        let metadata = fs::metadata(&source).map_err(Error::read(&source))?;
        let mut access = Access::like(&metadata);
        let mut source_access = Access::within(&metadata);
        for folder in name.ancestors().skip(1) {
            let path = self.source.join(folder);
            let limit = Access::behind(&fs::metadata(&path).map_err(Error::read(&path))?);
            source_access = source_access.and(limit);
            // A new folder is as private as its source. One that is there already may be more open.
            if let Ok(own) = fs::metadata(self.target.join(folder)).map(|own| Access::behind(&own))
                && own.and(limit) != own
            {
                access = access.and(limit);
            }
        }
        Ok(Item {
            source,
            content: None,
            name: Some(name.to_owned()),
            slot: Slot::new(&output),
            treatment,
            place: self.place(),
            source_access,
            access,
            listed: self.record.entry(name),
        })
    }
}
