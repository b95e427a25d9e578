//! What Git ignores.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

/// The files and folders within `root` that are neither hidden nor ignored. `root` is free of links.
pub fn unignored_paths(root: &Path) -> HashSet<PathBuf> {
    let repository = root.ancestors().find(|folder| folder.join(".git").exists());
    let walk = |folder: &Path| {
        let mut walk = WalkBuilder::new(folder);
        // The rules count in a copy that has no `.git` too, such as an unpacked archive.
        walk.ignore(false)
            .require_git(repository.is_some())
            .current_dir(repository.unwrap_or(root));
        walk
    };
    let is_ignored = |folder: &Path| {
        let Some(parent) = folder.parent() else {
            return false;
        };
        let mut siblings = walk(parent).hidden(false).max_depth(Some(1)).build();
        !siblings.any(|entry| entry.is_err() || entry.is_ok_and(|entry| entry.path() == folder))
    };
    // Who names an ignored folder, such as a built site, wants what is in it. Only its own rules count then.
    let has_rules = |folder: &Path| {
        folder
            .ancestors()
            .skip(1)
            .any(|above| above.join(".gitignore").exists())
    };
    let mut folders = root
        .ancestors()
        .take_while(|&folder| Some(folder) != repository);
    let is_root_ignored = folders.any(|folder| has_rules(folder) && is_ignored(folder));
    let mut walk = walk(root);
    if is_root_ignored {
        walk.parents(false).require_git(false);
    }
    // The listing itself reports what cannot be read.
    walk.build()
        .flatten()
        .map(ignore::DirEntry::into_path)
        .collect()
}
