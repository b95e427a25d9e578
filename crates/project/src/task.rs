//! What to translate, and what a run may do to what is there.

use std::path::PathBuf;

use crate::languages::Languages;
use crate::settings::Settings;

/// One file or folder, into one language.
#[derive(Clone)]
pub struct Task {
    pub source: PathBuf,
    pub target: PathBuf,
    pub languages: Languages,
    pub settings: Settings,
    pub patterns: Patterns,
}

/// Globs that choose among the files of a folder. Each matches a file's name, its path or a folder that it lies in.
#[derive(Clone, Debug, Default)]
pub struct Patterns {
    /// If there are any, only these are translated, and the others are copied.
    pub include: Vec<String>,
    /// Copied instead of translated.
    pub exclude: Vec<String>,
    /// Neither translated nor copied.
    pub skip: Vec<String>,
}

impl Patterns {
    pub fn is_empty(&self) -> bool {
        self.include.is_empty() && self.exclude.is_empty() && self.skip.is_empty()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// Translates everything. Where there is a record, it refuses to replace a person's work, and keeps the record in
    /// step.
    #[default]
    Plain,
    /// As `Plain`, but replaces a person's work.
    Overwrite,
    /// As `Overwrite`, and leaves a record where there is none.
    Restart,
    /// Translates what has changed, keeps a person's work, and leaves a record.
    Update,
    /// Tells what `Update` would change. It writes nothing, and loads no model.
    Check,
}

impl Mode {
    pub(crate) fn overwrites(self) -> bool {
        matches!(self, Self::Overwrite | Self::Restart)
    }

    pub(crate) fn is_incremental(self) -> bool {
        matches!(self, Self::Update | Self::Check)
    }

    /// Whether an output without a record gets one.
    pub fn starts_records(self) -> bool {
        !matches!(self, Self::Plain | Self::Overwrite)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Policy {
    pub mode: Mode,
    /// Whether a setting that a record names may be left out. Otherwise that is taken for an oversight, and refused.
    pub drops_settings: bool,
    /// Whether a person has dealt with the corrections that were set aside so far, and with the whole files that they
    /// changed.
    pub settles: bool,
    /// Whether uncorrected outputs of deleted sources are removed.
    pub prunes: bool,
    /// Whether each outcome has a row for every sentence that was translated.
    pub gives_review_rows: bool,
}
