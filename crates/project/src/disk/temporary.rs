//! Unfinished files. Only their owner can read them, and none stays for good.
//!
//! Dropping one removes it, and so does a signal. Each is locked while its run lives, so the next run can tell those
//! that a kill has left.

use std::collections::BTreeSet;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard};

use super::access::Access;
use super::digest::Digest;
use super::names::{self, TEMPORARY_PREFIX, TEMPORARY_SUFFIX};
use super::operations;

/// Files are made, renamed and removed under this lock, so that a signal never finds one that is not listed.
static UNFINISHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
/// A signal waits for those who read this.
static SIGNALS: RwLock<()> = RwLock::new(());

pub struct Temporary {
    pub file: File,
    path: PathBuf,
}

impl Temporary {
    /// An empty file that can take the place of `path`.
    pub fn beside(path: &Path) -> io::Result<Self> {
        Self::with_mode(names::folder_of(path), 0o600)
    }

    pub fn with_content(path: &Path, mut content: impl Read) -> io::Result<Self> {
        let mut temporary = Self::beside(path)?;
        operations::step()?;
        io::copy(&mut content, &mut temporary.file)?;
        Ok(temporary)
    }

    #[cfg_attr(not(unix), expect(unused_variables))]
    fn with_mode(folder: &Path, mode: u32) -> io::Result<Self> {
        let mut options = OpenOptions::new();
        options.read(true).write(true).create_new(true);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
        let mut builder = tempfile::Builder::new();
        builder.prefix(TEMPORARY_PREFIX).suffix(TEMPORARY_SUFFIX);
        loop {
            operations::step()?;
            let mut unfinished = unfinished();
            let (file, path) = builder.make_in(folder, |path| options.open(path))?.keep()?;
            // Where locks do not work, no other run can take one either, and so none removes the file.
            let is_locked = file.lock().is_ok();
            // Another run may have taken it for abandoned just before it was locked.
            if !is_locked || path.exists() {
                unfinished.insert(path.clone());
                return Ok(Self { file, path });
            }
        }
    }

    pub fn digest(&mut self) -> io::Result<Digest> {
        self.file.rewind()?;
        Digest::of_reader(&self.file)
    }

    /// Gives it the mode that it is to have in the place of `replaced`.
    pub fn grant(&self, access: Access, replaced: &Path) -> io::Result<()> {
        // Only a new file shows what the umask and the folder allow.
        let usual = || {
            Self::with_mode(names::folder_of(&self.path), 0o666)?
                .file
                .metadata()
        };
        access.apply(&self.file, replaced, usual)
    }

    pub fn rename(self, path: &Path) -> io::Result<()> {
        let mut unfinished = unfinished();
        operations::rename(&self.path, path)?;
        unfinished.remove(&self.path);
        Ok(())
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        let mut unfinished = unfinished();
        if unfinished.remove(&self.path) {
            remove(&self.path);
        }
    }
}

fn unfinished() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

fn remove(path: &Path) {
    if let Err(error) = operations::remove(path) {
        log::warn!("cannot remove {}: {error}", path.display());
    }
}

/// While this is held, [`remove_unfinished_files`] waits.
pub fn hold_off_signals() -> RwLockReadGuard<'static, ()> {
    SIGNALS.read().unwrap_or_else(PoisonError::into_inner)
}

/// For a thread that handles signals. It lets a change that is under way complete, removes this process's unfinished
/// files, and calls `end_process` before any other can be made.
pub fn remove_unfinished_files(end_process: impl FnOnce()) {
    let _no_changes = SIGNALS.write().unwrap_or_else(PoisonError::into_inner);
    let unfinished = unfinished();
    for path in unfinished.iter() {
        remove(path);
    }
    end_process();
}

/// Removes the unfinished files that killed runs have left in `folder`.
pub fn remove_abandoned_files(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        if names::is_temporary(&path)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::open(&path)
            && file.try_lock().is_ok()
            && let Err(error) = operations::remove(&path)
        {
            // In a shared folder it may be someone else's.
            log::debug!("cannot remove {}: {error}", path.display());
        }
    }
}
