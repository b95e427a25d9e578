//! Why a file, or a whole task, is left as it is.

use std::io;
use std::path::{Path, PathBuf};

use crate::fingerprint::Setting;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The message gives the place and the cause. A front end adds the remedies that have names of its own.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {cause}; check the path and its permissions", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("cannot write {}: {cause}; check the folder, its permissions and the free space", path.display())]
    Write { path: PathBuf, cause: io::Error },
    /// A file cannot be understood. The cause includes the remedy.
    #[error("{}: {cause}", path.display())]
    Content { path: PathBuf, cause: String },
    /// The paths or patterns of a task do not go together.
    #[error("{0}")]
    Task(String),
    /// The models that every file of the task needs are not to be had.
    #[error(transparent)]
    Models(Box<neroli_hub::Error>),
    #[error("{}: {cause}", path.display())]
    Translation {
        path: PathBuf,
        cause: Box<neroli_hub::Error>,
    },
    #[error("{}: it or its record holds a person's work, so it is left alone", .0.display())]
    Corrected(PathBuf),
    #[error("{}: it has no record and may be a person's work, so it is left alone", .0.display())]
    Unrecorded(PathBuf),
    #[error("{}: it lies in the input and is not known to be an earlier output, so it is left alone; \
             remove it, or give an output folder outside the input", .0.display())]
    InInput(PathBuf),
    #[error("{}: a person changed it, and its source or the options have changed since; \
             remove it to have it replaced, or bring it up to date yourself", .0.display())]
    Outdated(PathBuf),
    #[error("{}: it is now to be copied, but it or its record holds corrections; \
             have it translated again, or remove both", .0.display())]
    NoLongerTranslated(PathBuf),
    #[error("{}: it is in {recorded}, so give another output for {wanted}", path.display())]
    OtherLanguage {
        path: PathBuf,
        recorded: String,
        wanted: String,
    },
    #[error("{}: it was made with options that are not given now", path.display())]
    Forgotten {
        path: PathBuf,
        settings: Vec<Setting>,
    },
    #[error("{}: it kept changing during the run, so it is left alone; run again when it is saved", .0.display())]
    Overtaken(PathBuf),
    #[error("{}: an interrupted run left this record, and {} has changed since; \
             remove it if the output was restored too, or else put it in the record's place",
             staged.display(), record.display())]
    TwoRecords { staged: PathBuf, record: PathBuf },
}

impl Error {
    pub(crate) fn read(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Read {
            path: path.to_owned(),
            cause,
        }
    }

    pub(crate) fn write(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Write {
            path: path.to_owned(),
            cause,
        }
    }

    pub(crate) fn content(path: &Path, cause: impl ToString) -> Self {
        Self::Content {
            path: path.to_owned(),
            cause: cause.to_string(),
        }
    }

    pub(crate) fn models(cause: impl Into<neroli_hub::Error>) -> Self {
        Self::Models(Box::new(cause.into()))
    }

    pub(crate) fn translation<E: Into<neroli_hub::Error>>(path: &Path) -> impl FnOnce(E) -> Self {
        move |cause| Self::Translation {
            path: path.to_owned(),
            cause: Box::new(cause.into()),
        }
    }
}
