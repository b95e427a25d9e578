//! Puts a folder in place of another.

use std::path::Path;
use std::{fs, io};

/// Whatever was at `place` is left in the folder that held `new`.
pub fn into_place(new: &Path, place: &Path) -> io::Result<()> {
    if !place.exists() {
        return fs::rename(new, place);
    }
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if renameat_with(CWD, new, CWD, place, RenameFlags::EXCHANGE).is_ok() {
            return Ok(());
        }
    }
    // Where one step cannot do it, the place is empty for a moment.
    let old = new.with_extension("old");
    fs::rename(place, &old)?;
    fs::rename(new, place).or_else(|error| fs::rename(&old, place).and(Err(error)))
}
