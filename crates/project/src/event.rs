//! What a run tells its caller as it goes.

use std::fmt;
use std::path::PathBuf;

use neroli::{Repair, ReviewRow};
use neroli_hub::Detection;

use crate::disk::Access;
use crate::error::Error;
use crate::fingerprint::Setting;
use crate::merge::{Note, SetAside};

pub enum Event {
    /// Comes before each wait for a translation, and several times a second during it. It counts bytes of source.
    Progress {
        done: u64,
        total: u64,
    },
    Detected(Detection),
    Warning {
        path: PathBuf,
        warning: Warning,
    },
    Finished(Outcome),
    /// One file of a folder failed. The others go on.
    Failed(Error),
    /// A file of a folder, or a folder with all in it, is neither translated nor copied.
    LeftOut(LeftOut),
}

pub struct Outcome {
    /// The source's path within its folder, if the task is a folder.
    pub name: Option<PathBuf>,
    pub output: PathBuf,
    pub state: State,
    pub repairs: Vec<Repair>,
    /// The sentences that this run translated, if its policy asks for them.
    pub review_rows: Vec<ReviewRow>,
    /// Who may read the source, and so the sentences in `repairs` and `review_rows`.
    pub access: Access,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Translated,
    Copied,
    UpToDate,
    /// It stays with a warning, since nothing tells whether it is up to date.
    Kept,
    Pruned,
    /// Only a check finds this.
    Stale(Staleness),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Staleness {
    #[error("it is missing")]
    Missing,
    #[error("it has no record")]
    Unrecorded,
    #[error("it is not up to date with its source and the options")]
    Changed,
    #[error("a run was interrupted while it wrote this file")]
    Interrupted,
    #[error("its record holds a correction that was set aside")]
    SetAside,
    #[error("its source is gone")]
    Orphaned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LeftOut {
    Hidden,
    IgnoredByGit,
    /// A link that leads out of the folder, or nowhere.
    Link,
    Skipped,
    /// What another run wrote.
    Output,
}

pub enum Warning {
    SetAside {
        correction: SetAside,
        record: PathBuf,
    },
    Merged(Note),
    /// What the format has to say, such as text that had to stay as it was.
    Format(String),
    /// The record names these settings, and the task does not.
    Dropped(Vec<Setting>),
    /// A file that is handled as a whole was there before any record.
    Unproven,
    /// A person had changed an office document or a book, and this is where their version is now.
    OnlyTextKept(PathBuf),
    Orphaned,
    CorrectedOrphan,
    MovedFrom(PathBuf),
    /// No record says that it is an output, but its name and its content do.
    TakenForOutput,
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SetAside { correction, record } => write!(out, "{correction}; it is kept in {}", record.display()),
            Self::Merged(note) => note.fmt(out),
            Self::Format(text) => out.write_str(text),
            Self::Dropped(settings) => {
                let names: Vec<&str> = settings.iter().map(|setting| setting.name()).collect();
                write!(out, "it is now made without these options: {}", names.join(", "))
            }
            Self::Unproven => out.write_str(
                "it is not as an update left it, and may be older than its source; remove it to have it replaced",
            ),
            Self::OnlyTextKept(copy) => write!(
                out,
                "corrections to its text are kept, but its layout and pictures are the source's; the file as it was is in {}",
                copy.display()
            ),
            Self::Orphaned => out.write_str("its source is gone; remove it and its record"),
            Self::CorrectedOrphan => {
                out.write_str("its source is gone, but it holds a person's work; remove it if that is not needed")
            }
            Self::MovedFrom(old) => write!(out, "its source was renamed, so it takes the place of {}", old.display()),
            Self::TakenForOutput => {
                out.write_str("it looks like a translation of what lies beside it, and is left out; skip it, or translate it by itself")
            }
        }
    }
}
