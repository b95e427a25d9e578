//! Temporary files that go even if the program is interrupted.

use std::collections::BTreeSet;
use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

/// Files are made, renamed and removed under this lock, so that a signal never finds one that is not listed.
static UNFINISHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Dropping it removes the file.
pub struct Temporary {
    pub file: File,
    path: PathBuf,
}

impl Temporary {
    /// It has the usual permissions or, if `private`, only its owner's.
    pub fn new(folder: &Path, private: bool) -> io::Result<Self> {
        static WATCH: Once = Once::new();
        WATCH.call_once(|| {
            if let Err(error) = watch_signals() {
                log::warn!("an interruption may leave a temporary file: {error}");
            }
        });
        let mut options = OpenOptions::new();
        options.write(true).create_new(true);
        if private {
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        let mut unfinished = unfinished();
        let (file, path) =
            tempfile::Builder::new().prefix(".neroli-").make_in(folder, |path| options.open(path))?.keep()?;
        unfinished.insert(path.clone());
        Ok(Self { file, path })
    }

    pub fn rename(self, path: &Path) -> io::Result<()> {
        let mut unfinished = unfinished();
        fs::rename(&self.path, path)?;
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
    if let Err(error) = fs::remove_file(path) {
        log::warn!("cannot remove {}: {error}", path.display());
    }
}

fn remove_all_and(end_process: impl FnOnce()) {
    let unfinished = unfinished();
    for path in unfinished.iter() {
        remove(path);
    }
    end_process();
}

#[cfg(unix)]
fn watch_signals() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    // `nohup` and a script's `&` make a program ignore signals, which must stay so. Only Linux tells which they are.
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let listed = status.lines().find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    let bit = |signal: i32| 1 << (signal - 1);
    let ignored = listed.unwrap_or(bit(SIGHUP));
    let watched = [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|&signal| ignored & bit(signal) == 0);
    let mut signals = signal_hook::iterator::Signals::new(watched)?;
    let watch = move || {
        for signal in &mut signals {
            // Dying of the signal itself lets a shell's loop stop too.
            remove_all_and(|| drop(signal_hook::low_level::emulate_default_handler(signal)));
        }
    };
    std::thread::Builder::new().name("signals".to_owned()).spawn(watch).map(drop)
}

#[cfg(windows)]
fn watch_signals() -> io::Result<()> {
    ctrlc::set_handler(|| remove_all_and(|| std::process::exit(130))).map_err(io::Error::other)
}
