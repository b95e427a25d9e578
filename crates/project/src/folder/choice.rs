//! Which files of a folder are translated, copied or skipped.

use std::ffi::OsStr;
use std::path::Path;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use neroli::Format;
use neroli_hub::SourceFile;

use crate::error::{Error, Result};
use crate::file::Treatment;
use crate::task::Task;

/// Office marks an open `a.docx` with `~$a.docx`.
const COMPANION_PREFIX: &[u8] = b"~$";

pub struct Choice {
    include: GlobSet,
    exclude: GlobSet,
    skip: GlobSet,
    /// Whether a format was given, which files with any extension can then be read in.
    has_format: bool,
}

impl Choice {
    pub fn new(task: &Task) -> Result<Self> {
        Ok(Self {
            include: globs(&task.patterns.include)?,
            exclude: globs(&task.patterns.exclude)?,
            skip: globs(&task.patterns.skip)?,
            has_format: task.settings.format.is_some(),
        })
    }

    /// `name` is a path within the folder.
    pub fn is_skipped(&self, name: &Path) -> bool {
        matches(&self.skip, name)
    }

    pub fn treatment(&self, name: &Path) -> Treatment {
        if self.is_translated(name) {
            Treatment::Translate
        } else if self.include.is_empty() && !matches(&self.exclude, name) {
            Treatment::CopyByDefault
        } else {
            Treatment::CopyAsChosen
        }
    }

    pub fn is_translated(&self, name: &Path) -> bool {
        let file = name.file_name().unwrap_or_default().as_encoded_bytes();
        if file.starts_with(COMPANION_PREFIX) || matches(&self.exclude, name) {
            return false;
        }
        if !self.include.is_empty() {
            // `docs/**` means the documents there and not the pictures, unless they are forced to be text.
            let has_format = self.has_format
                || Format::from_path(name)
                    .is_some_and(|it| it != Format::Android || has_strings(name));
            return (has_format && self.include.is_match(name))
                || (is_prose(name) && matches(&self.include, name));
        }
        is_prose(name)
    }
}

/// Whether a file of XML may hold Android's strings, and is no layout or manifest.
fn has_strings(name: &Path) -> bool {
    let starts = |part: Option<&OsStr>, start: &str| {
        part.is_some_and(|own| own.to_string_lossy().starts_with(start))
    };
    starts(name.parent().and_then(Path::file_name), "values")
        || ["string", "plural", "array"].iter().any(|word| {
            name.file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .contains(word)
        })
}

/// Most tables, JSON and YAML in a project are data for a program.
fn is_prose(name: &Path) -> bool {
    Format::from_path(name)
        .is_some_and(|format| format.kind() != neroli::FormatKind::Table && !format.has_keys())
        && !SourceFile::is_for_a_program(name)
}

/// Whether a file, or a folder that it lies in, matches.
fn matches(globs: &GlobSet, name: &Path) -> bool {
    name.ancestors()
        .any(|path| path != "" && globs.is_match(path))
}

/// As in `.gitignore`, a pattern without a slash matches a name at any depth, and `*` stops at a slash.
fn globs(patterns: &[String]) -> Result<GlobSet> {
    let build = || {
        let mut set = GlobSetBuilder::new();
        for pattern in patterns.iter().map(|pattern| pattern.trim_end_matches('/')) {
            let depth = if pattern.contains('/') { "" } else { "**/" };
            let pattern = format!(
                "{depth}{}",
                pattern.trim_start_matches("./").trim_start_matches('/')
            );
            set.add(
                GlobBuilder::new(&pattern)
                    .literal_separator(true)
                    .case_insensitive(true)
                    .build()?,
            );
        }
        set.build()
    };
    build().map_err(|error: globset::Error| Error::Task(error.to_string()))
}
