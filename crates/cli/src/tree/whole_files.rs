//! What an update knows of the files that it can only replace as a whole: copies, office documents and books.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::target::Target;
use crate::failure::Failure;
use crate::output::{Output, hash};
use crate::update::stored::{self, FolderRecord};

pub struct WholeFiles {
    path: PathBuf,
    old: FolderRecord,
    new: FolderRecord,
}

impl WholeFiles {
    pub fn open(target: &Target) -> Result<Self, Failure> {
        let path = stored::path_in(&target.root);
        let old: FolderRecord = stored::read(&path)?.unwrap_or_default();
        Ok(Self { path, new: old.clone(), old })
    }

    /// Whether the output of `name` is to be written. One that a person has replaced stays, with a warning.
    pub fn is_due(&mut self, target: &Target, name: &Path) -> Result<bool, Failure> {
        let output = target.root.join(name);
        if !output.exists() {
            return Ok(true);
        }
        let [source_hash, output_hash] = hashes(target, name)?;
        match self.old.files.get(&key(name)) {
            Some([source, _]) if *source == source_hash => {}
            Some([_, written]) if *written == output_hash => return Ok(true),
            _ if source_hash == output_hash => self.note(target, name)?,
            _ => log::warn!(
                "{}: it is not as an update left it, and may be older than its source; remove it to have it replaced",
                output.display()
            ),
        }
        Ok(false)
    }

    /// The output of `name` is as this run wrote it, or would have.
    pub fn note(&mut self, target: &Target, name: &Path) -> Result<(), Failure> {
        self.new.files.insert(key(name), hashes(target, name)?);
        Ok(())
    }

    pub fn finish(self) -> Result<(), Failure> {
        if self.new == self.old {
            return Ok(());
        }
        let mut output = Output::open(Some(&self.path))?;
        output.write(self.new.to_text().as_bytes())?;
        output.finish()
    }
}

fn key(name: &Path) -> String {
    name.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

fn hashes(target: &Target, name: &Path) -> Result<[String; 2], Failure> {
    let of = |path: PathBuf| File::open(&path).and_then(hash).map_err(Failure::read(path.display()));
    Ok([of(target.source.join(name))?, of(target.root.join(name))?])
}
