//! An extended attribute with the digest of what a run wrote into its own input, where it left no record.

use std::fs::File;
use std::path::Path;

use super::digest::Digest;

#[cfg(unix)]
const ATTRIBUTE: &str = "user.neroli.sha256";

#[cfg(unix)]
pub fn set(file: &File, digest: &Digest) {
    if let Err(error) = xattr::FileExt::set_xattr(file, ATTRIBUTE, digest.to_string().as_bytes()) {
        log::debug!("cannot mark a file as an output: {error}");
    }
}

#[cfg(unix)]
fn get(path: &Path) -> Option<Vec<u8>> {
    xattr::get(path, ATTRIBUTE).ok().flatten()
}

#[cfg(not(unix))]
pub fn set(_: &File, _: &Digest) {}

#[cfg(not(unix))]
fn get(_: &Path) -> Option<Vec<u8>> {
    None
}

pub fn is_present(path: &Path) -> bool {
    get(path).is_some()
}

/// Whether the file, whose content has this digest, is as a run left it.
pub fn proves(path: &Path, digest: &Digest) -> bool {
    get(path).is_some_and(|mark| mark == digest.to_string().as_bytes())
}
