//! Clients' glossaries on disk, as `OWNER/ID.json`.
//!
//! A file is replaced in one step, and is on the disk before its request is answered. The disk has the last word, so
//! several servers may share the folder.

use std::collections::{HashMap, HashSet};
use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use axum::http::StatusCode;

use super::record::{Record, Summary};
use crate::lock;
use crate::refusal::{Refusal, start_of};

/// For each owner.
const MOST_GLOSSARIES: usize = 1000;
const MOST_BYTES: u64 = 32 << 20;

pub struct Store {
    root: Option<PathBuf>,
    /// Each file has a lock of its own, so that those who ask together read it once.
    summaries: Mutex<HashMap<PathBuf, Arc<Mutex<Option<Known>>>>>,
}

/// A file as it was last read.
struct Known {
    bytes: u64,
    changed: Option<SystemTime>,
    summary: Arc<Summary>,
}

impl Store {
    pub fn new(root: Option<PathBuf>) -> Self {
        Self {
            root,
            summaries: Mutex::default(),
        }
    }

    /// The oldest first. One that cannot be read is logged and left out, so that the others stay in use.
    pub fn list(&self, owner: &str) -> Result<Vec<Arc<Summary>>, Refusal> {
        let Some(root) = &self.root else {
            return Ok(Vec::new());
        };
        let folder = root.join(owner);
        let paths: HashSet<PathBuf> = files(&folder)?.into_iter().collect();
        // Another server may have deleted some.
        lock(&self.summaries)
            .retain(|path, _| path.parent() != Some(&folder) || paths.contains(path));
        let mut summaries: Vec<_> = paths
            .iter()
            .filter_map(|path| self.summarise(path).ok().flatten())
            .collect();
        summaries.sort_by(|one, other| (&one.created, &one.id).cmp(&(&other.created, &other.id)));
        Ok(summaries)
    }

    /// The same one until the file changes.
    pub fn summary(&self, owner: &str, id: &str) -> Result<Arc<Summary>, Refusal> {
        self.summarise(&self.path(owner, id)?)?
            .ok_or_else(|| unknown(id))
    }

    /// Reads the whole file.
    pub fn get(&self, owner: &str, id: &str) -> Result<Record, Refusal> {
        read(&self.path(owner, id)?)?.ok_or_else(|| unknown(id))
    }

    /// By its id, or by its name if no other has that.
    pub fn find(&self, owner: &str, wanted: &str) -> Result<Arc<Summary>, Refusal> {
        if Record::is_id(wanted) {
            return self.summary(owner, wanted);
        }
        let mut namesakes = self
            .list(owner)?
            .into_iter()
            .filter(|summary| summary.name == wanted);
        let found = namesakes.next().ok_or_else(|| unknown(wanted))?;
        match namesakes.next() {
            Some(_) => Err(Refusal::bad(format!(
                "Several glossaries are called {:?}; give an id",
                start_of(wanted)
            ))),
            None => Ok(found),
        }
    }

    pub fn add(&self, owner: &str, record: &Record) -> Result<Summary, Refusal> {
        let _turn = self.take_turn(owner)?;
        self.write(owner, record)
    }

    pub fn change(
        &self,
        owner: &str,
        id: &str,
        change: impl FnOnce(&mut Record) -> Result<(), Refusal>,
    ) -> Result<Summary, Refusal> {
        let _turn = self.take_turn(owner)?;
        let mut record = self.get(owner, id)?;
        change(&mut record)?;
        self.write(owner, &record)
    }

    pub fn remove(&self, owner: &str, id: &str) -> Result<(), Refusal> {
        let (path, _turn) = (self.path(owner, id)?, self.take_turn(owner)?);
        let removed = fs::remove_file(&path);
        lock(&self.summaries).remove(&path);
        match removed {
            Err(error) if error.kind() == ErrorKind::NotFound => Err(unknown(id)),
            result => result
                .and_then(|()| sync_folder_of(&path))
                .map_err(failed(&path)),
        }
    }

    fn folder(&self, owner: &str) -> Result<PathBuf, Refusal> {
        let homeless = || {
            trouble(
                "there is no home folder to keep glossaries in; give --glossaries-dir".to_owned(),
            )
        };
        Ok(self.root.as_ref().ok_or_else(homeless)?.join(owner))
    }

    fn path(&self, owner: &str, id: &str) -> Result<PathBuf, Refusal> {
        if !Record::is_id(id) {
            return Err(unknown(id));
        }
        Ok(self
            .folder(owner)?
            .join(format!("{}.json", id.to_ascii_lowercase())))
    }

    /// Other writers wait until the file is dropped, or its process dies.
    fn take_turn(&self, owner: &str) -> Result<File, Refusal> {
        let (folder, mut builder) = (self.folder(owner)?, DirBuilder::new());
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder
            .recursive(true)
            .create(&folder)
            .and_then(|()| sync_folder_of(&folder))
            .map_err(failed(&folder))?;
        let file = File::create(folder.join(".lock")).map_err(failed(&folder))?;
        file.lock().map_err(failed(&folder))?;
        Ok(file)
    }

    fn summarise(&self, path: &Path) -> Result<Option<Arc<Summary>>, Refusal> {
        let file = match path.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            result => result.map_err(failed(path))?,
        };
        let (bytes, changed) = (file.len(), file.modified().ok());
        let slot = Arc::clone(lock(&self.summaries).entry(path.to_owned()).or_default());
        let mut known = lock(&slot);
        if let Some(known) = known
            .as_ref()
            .filter(|known| (known.bytes, known.changed) == (bytes, changed))
        {
            return Ok(Some(Arc::clone(&known.summary)));
        }
        let Some(record) = read(path)? else {
            return Ok(None);
        };
        let summary = Arc::new(record.summary(bytes as usize));
        *known = Some(Known {
            bytes,
            changed,
            summary: Arc::clone(&summary),
        });
        Ok(Some(summary))
    }

    /// The caller has the turn.
    fn write(&self, owner: &str, record: &Record) -> Result<Summary, Refusal> {
        let (folder, path) = (self.folder(owner)?, self.path(owner, &record.id)?);
        let bytes = serde_json::to_vec(record).map_err(Refusal::internal)?;
        let others: Vec<PathBuf> = files(&folder)?
            .into_iter()
            .filter(|other| *other != path)
            .collect();
        let held: u64 = others
            .iter()
            .filter_map(|other| other.metadata().ok())
            .map(|file| file.len())
            .sum();
        if others.len() >= MOST_GLOSSARIES || held + bytes.len() as u64 > MOST_BYTES {
            let quota = format!(
                "A key may have {MOST_GLOSSARIES} glossaries, of {} MiB in all",
                MOST_BYTES >> 20
            );
            return Err(Refusal(
                StatusCode::from_u16(456).map_err(Refusal::internal)?,
                quota + "; delete some",
            ));
        }
        // With one name for all drafts, a kill leaves at most one behind.
        let draft = folder.join(".draft");
        let replace = || {
            let mut file = File::create(&draft)?;
            file.write_all(&bytes)?;
            file.sync_all()?;
            drop(file);
            fs::rename(&draft, &path)?;
            sync_folder_of(&path)
        };
        let result = replace().map_err(failed(&path));
        lock(&self.summaries).remove(&path);
        result.map(|()| record.summary(bytes.len()))
    }
}

fn read(path: &Path) -> Result<Option<Record>, Refusal> {
    let file = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        result => result.map_err(failed(path))?,
    };
    Record::parse(&file)
        .map(Some)
        .map_err(|cause| trouble(format!("{}: {cause}", path.display())))
}

fn files(folder: &Path) -> Result<Vec<PathBuf>, Refusal> {
    let entries = match folder.read_dir() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        result => result.map_err(failed(folder))?,
    };
    let paths = entries.flatten().map(|entry| entry.path());
    Ok(paths
        .filter(|path| {
            path.extension()
                .is_some_and(|extension| extension == "json")
        })
        .collect())
}

/// Makes a change of name last through a power cut. Windows cannot open a folder for that.
fn sync_folder_of(path: &Path) -> io::Result<()> {
    match path.parent().filter(|_| cfg!(unix)) {
        Some(folder) => File::open(folder)?.sync_all(),
        None => Ok(()),
    }
}

fn unknown(wanted: &str) -> Refusal {
    Refusal::not_found(format!(
        "Glossary not found: {:?}; GET /v3/glossaries lists yours",
        start_of(wanted)
    ))
}

fn failed(path: &Path) -> impl FnOnce(io::Error) -> Refusal {
    move |error| {
        trouble(format!(
            "cannot use {}: {error}; check its permissions, or give --glossaries-dir",
            path.display()
        ))
    }
}

fn trouble(cause: String) -> Refusal {
    Refusal(
        Refusal::internal(cause).0,
        "Cannot use the stored glossaries: the server's log has the cause".to_owned(),
    )
}
