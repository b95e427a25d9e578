//! The output folder, which never takes the place of any input.

use std::collections::HashSet;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::failure::Failure;
use crate::output::{Output, hash};
use crate::update::stored;

/// The extended attribute that holds the hash of what a run wrote into a folder within its input.
#[cfg(unix)]
const WRITTEN_HASH: &str = "user.neroli.sha256";

/// Its paths are free of links.
pub struct Target {
    pub source: PathBuf,
    pub root: PathBuf,
    /// The files that links in the input name.
    pub linked: HashSet<PathBuf>,
}

impl Target {
    pub fn create(folder: &Path, output: &Path) -> Result<Self, Failure> {
        let source = fs::canonicalize(folder).map_err(Failure::read(folder.display()))?;
        let create = || {
            fs::create_dir_all(output.parent().unwrap_or(output))?;
            create_folder(output, &source)?;
            fs::canonicalize(output)
        };
        let root = create().map_err(Failure::write(output.display()))?;
        if source.starts_with(&root) {
            return Err(Failure::Usage(format!("{} holds the input, so give another output", output.display())));
        }
        Ok(Self { source, root, linked: HashSet::new() })
    }

    /// Writes the counterpart of the input's file `name`. If it `is_recorded`, what it replaces is an earlier output.
    pub fn write(&self, name: &Path, mut content: impl Read + Seek, is_recorded: bool) -> Result<(), Failure> {
        let (source, path) = (self.source.join(name), self.root.join(name));
        let real = path.ancestors().find_map(|path| fs::canonicalize(path).ok()).unwrap_or_default();
        let is_in_input = real.starts_with(&self.source);
        if (is_in_input && !real.starts_with(&self.root)) || self.linked.contains(&real) {
            return Err(Failure::Usage(format!("{} leads into the input, so remove that link", path.display())));
        }
        let mut new_hash = None;
        if is_in_input {
            let hashed = hash(&mut content).and_then(|hash| content.rewind().map(|()| hash));
            let hashed = hashed.map_err(Failure::read(source.display()))?;
            if !is_recorded {
                check_replaceable(&path, &hashed)?;
            }
            new_hash = Some(hashed);
        }

        let folders: Vec<&Path> = name.ancestors().skip(1).collect();
        for folder in folders.into_iter().rev() {
            create_folder(&self.root.join(folder), &self.source.join(folder))
                .map_err(Failure::write(path.display()))?;
        }
        let mut output = Output::open_like(&path, &fs::metadata(&source).map_err(Failure::read(source.display()))?)?;
        output.copy(&mut content)?;
        if let (Some(file), Some(hash)) = (output.file(), new_hash) {
            mark(file, &hash);
        }
        output.finish()
    }

    /// Warns of the updated files whose sources are gone. They may hold corrections, so they are never removed.
    pub fn tell_orphans(&self) {
        for record in WalkDir::new(&self.root).sort_by_file_name().into_iter().flatten() {
            let Some(name) = stored::output_of(record.path()).filter(|name| !name.is_empty()) else { continue };
            let output = record.path().with_file_name(name);
            if output.exists() && output.strip_prefix(&self.root).is_ok_and(|own| !self.source.join(own).exists()) {
                log::warn!(
                    "{}: its source is gone; move it and its record after the source, or remove them",
                    output.display()
                );
            }
        }
    }
}

/// A file within the input is the user's own, unless it is as a run left it, or as this run would.
fn check_replaceable(path: &Path, new_hash: &str) -> Result<(), Failure> {
    if !path.is_file() {
        return Ok(());
    }
    let old_hash = File::open(path).and_then(hash).map_err(Failure::read(path.display()))?;
    if old_hash == new_hash || is_marked(path, &old_hash) {
        return Ok(());
    }
    let cause = "it lies in the input and is not known to be an earlier output, so it is left alone; \
                 remove it, or give an output folder outside the input";
    Err(Failure::Input { name: path.display().to_string(), cause: cause.to_owned() })
}

#[cfg(unix)]
fn mark(file: &File, hash: &str) {
    if let Err(error) = xattr::FileExt::set_xattr(file, WRITTEN_HASH, hash.as_bytes()) {
        log::debug!("cannot mark a file as an output: {error}");
    }
}

#[cfg(unix)]
fn is_marked(path: &Path, hash: &str) -> bool {
    xattr::get(path, WRITTEN_HASH).is_ok_and(|mark| mark.as_deref() == Some(hash.as_bytes()))
}

#[cfg(not(unix))]
fn mark(_: &File, _: &str) {}

#[cfg(not(unix))]
fn is_marked(_: &Path, _: &str) -> bool {
    false
}

/// A new folder is open to no more people than `source` is.
#[cfg_attr(not(unix), expect(unused_variables))]
fn create_folder(path: &Path, source: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirBuilderExt, MetadataExt};
        builder.mode(fs::metadata(source)?.mode() & 0o777 | 0o700);
    }
    builder.recursive(true).create(path)
}
