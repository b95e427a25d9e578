//! Who may read what is made from a source. Only Unix has modes; elsewhere a file inherits from its folder.

#![cfg_attr(not(unix), allow(dead_code, unused_variables, unused_mut))]

use std::fs::{self, DirBuilder, File, Metadata};
use std::io;
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::Path;

const OWNER: u32 = 0o700;
const GROUP: u32 = 0o070;
const OTHERS: u32 = 0o007;
const READ: u32 = 0o444;
const EXECUTE: u32 = 0o111;

/// The default sets no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Access {
    /// The mode to start from. Without one, it is that of the file that is replaced, or else the usual one.
    mode: Option<u32>,
    /// The bits that must not be set.
    denied: u32,
    /// The one group that may read, where others may not.
    group: Option<u32>,
}

impl Access {
    /// Open to nobody who cannot read `source`.
    pub fn within(source: &Metadata) -> Self {
        Self::of_those_who(READ, source)
    }

    /// The same, and with the mode of `source`.
    pub(crate) fn like(source: &Metadata) -> Self {
        Self {
            mode: mode_and_group(source).map(|(mode, _)| mode),
            ..Self::within(source)
        }
    }

    /// Open to nobody who cannot enter `folder`.
    pub(crate) fn behind(folder: &Metadata) -> Self {
        Self::of_those_who(EXECUTE, folder)
    }

    fn of_those_who(right: u32, file: &Metadata) -> Self {
        let Some((mode, group)) = mode_and_group(file) else {
            return Self::default();
        };
        let mut access = Self::default();
        for class in [GROUP, OTHERS] {
            if mode & class & right == 0 {
                access.denied |= class;
            }
        }
        if access.denied == OTHERS {
            access.group = Some(group);
        }
        access
    }

    /// Open only to those whom both allow.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        let mut denied = self.denied | other.denied;
        if self
            .group
            .zip(other.group)
            .is_some_and(|(own, other)| own != other)
        {
            denied |= GROUP;
        }
        Self {
            mode: self.mode,
            denied,
            group: self.group.or(other.group),
        }
    }

    /// The same, with the file at `path` as the other, if there is one.
    pub(crate) fn and_file(self, path: &Path) -> Self {
        fs::metadata(path).map_or(self, |file| self.and(Self::within(&file)))
    }

    /// For a record, which its owner may edit and nobody runs.
    pub(crate) fn for_record(self) -> Self {
        Self {
            mode: self.mode.map(|mode| mode & !EXECUTE | 0o600),
            ..self
        }
    }

    /// Sets the mode of a `file` that is to take the place of `replaced`. It is never opened to more people than that.
    pub(super) fn apply(
        self,
        file: &File,
        replaced: &Path,
        usual: impl FnOnce() -> io::Result<Metadata>,
    ) -> io::Result<()> {
        let replaced = fs::metadata(replaced).ok();
        let old_mode = replaced
            .as_ref()
            .and_then(mode_and_group)
            .map(|(mode, _)| mode);
        let mode = match self.mode.or(old_mode) {
            Some(mode) => mode,
            None => mode_and_group(&usual()?).map_or(0, |(mode, _)| mode),
        };
        let limit = replaced.map_or(self, |replaced| self.and(Self::within(&replaced)));
        let mut mode = mode & !limit.denied & (old_mode.unwrap_or(mode) | OWNER);
        #[cfg(unix)]
        {
            if limit.group.is_some() && std::os::unix::fs::fchown(file, None, limit.group).is_err()
            {
                mode &= !GROUP;
            }
            if file.metadata()?.mode() & 0o777 != mode {
                file.set_permissions(fs::Permissions::from_mode(mode))?;
            }
        }
        Ok(())
    }

    /// Closes a file that is there already, if its source has become private.
    pub(super) fn narrow(self, path: &Path) -> io::Result<()> {
        #[cfg(unix)]
        if let Ok(file) = fs::metadata(path) {
            let mut denied = self.denied;
            if self.group.is_some_and(|group| group != file.gid()) {
                denied |= GROUP;
            }
            if file.mode() & denied != 0 {
                fs::set_permissions(path, fs::Permissions::from_mode(file.mode() & !denied))?;
            }
        }
        Ok(())
    }
}

fn mode_and_group(file: &Metadata) -> Option<(u32, u32)> {
    #[cfg(unix)]
    return Some((file.mode() & 0o777, file.gid()));
    #[cfg(not(unix))]
    None
}

/// Makes a folder that is open to no more people than `source` is, unless it is there.
pub fn create_folder_like(path: &Path, source: &Path) -> io::Result<()> {
    if let Some(parent) = path.parent() {
        fs::create_dir_all(parent)?;
    }
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    builder.mode(fs::metadata(source)?.mode() & 0o777 | OWNER);
    builder.recursive(true).create(path)
}
