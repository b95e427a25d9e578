//! What Neroli's own files are called. They are hidden, since site generators and Android's tools pass over such files.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

/// The record of `a.md` is `.a.md.neroli.json`. That of a folder has this name alone.
pub const RECORD: &str = ".neroli.json";
// These are no longer than a record's, so any output that can have a record can be staged.
pub const STAGED_OUTPUT: &str = ".neroli-out";
pub const STAGED_RECORD: &str = ".neroli-rec";
pub const STAGED_DIGESTS: &str = ".neroli-sum";
pub const STAGED: [&str; 3] = [STAGED_OUTPUT, STAGED_RECORD, STAGED_DIGESTS];

pub const TEMPORARY_PREFIX: &str = ".neroli-";
pub const TEMPORARY_SUFFIX: &str = ".tmp";

pub fn beside(output: &Path, suffix: impl AsRef<OsStr>) -> PathBuf {
    let mut name = OsString::from(".");
    name.push(output.file_name().unwrap_or_default());
    name.push(suffix);
    output.with_file_name(name)
}

/// The reverse of [`beside`].
pub fn output_of(path: &Path, suffix: &str) -> Option<PathBuf> {
    let name = path
        .file_name()?
        .to_str()?
        .strip_suffix(suffix)?
        .strip_prefix('.')?;
    if matches!(name, "" | "." | "..") {
        None
    } else {
        Some(path.with_file_name(name))
    }
}

pub fn is_temporary(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(TEMPORARY_PREFIX) && name.ends_with(TEMPORARY_SUFFIX)
}

pub fn is_own(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    is_temporary(path)
        || name.ends_with(RECORD)
        || STAGED.iter().any(|suffix| name.ends_with(suffix))
}

pub fn is_hidden(path: &Path) -> bool {
    path.file_name()
        .unwrap_or_default()
        .as_encoded_bytes()
        .starts_with(b".")
}

/// The folder that a file lies in, in a form that can be opened.
pub fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|&parent| parent != "")
        .unwrap_or(Path::new("."))
}
