//! Everything that can go wrong.

use std::io;
use std::path::PathBuf;

use neroli_scheduler::Stopped;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a model did not load, or a request did not finish. The message gives the place, the cause and the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder cannot be read.
    #[error("cannot read {}: {cause}; check the path and its permissions", path.display())]
    #[non_exhaustive]
    Io {
        /// What was being read.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// One of a model's files, or its config, cannot be used.
    #[error("{file}: {detail}; {}", fault.remedy())]
    #[non_exhaustive]
    File {
        /// Its path, or its role if it came as bytes.
        file: String,
        /// The likely cause.
        fault: Fault,
        /// What was found.
        detail: String,
    },
    /// A document is not valid in its format.
    #[error("line {line}: {cause}")]
    #[non_exhaustive]
    Document {
        /// The line, from 1.
        line: usize,
        /// What is wrong there.
        cause: String,
    },
    /// A file to translate is encrypted, damaged, or of a kind that is not read.
    #[error("{0}")]
    Unreadable(String),
    /// A file to translate passes a limit.
    #[error("{0}")]
    TooLarge(String),
    /// A setting or an option has a value that cannot be honoured, or one that is needed is missing.
    #[error("{0}")]
    Setting(String),
    /// The service's queue is full.
    #[error("the service is busy: its queue is full; try again later, or raise its limits")]
    Busy,
    /// The request was cancelled.
    #[error("the request was cancelled")]
    Cancelled,
    /// A callback waited for another request of its service, which could wait for ever.
    #[error(
        "a callback must not wait for its own service; chain requests with `translate_then` instead"
    )]
    WaitInCallback,
    /// A worker thread cannot be started.
    #[error("cannot start a worker thread: {0}; ask for fewer workers")]
    Spawn(io::Error),
    /// A bug in Neroli ended this request. The service goes on working.
    #[error("internal error: {0}; please report this as a bug")]
    Internal(String),
}

/// The likely cause of an [`Error::File`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// It is empty, or ends early.
    Incomplete,
    /// It is Git LFS's stand-in for the real file.
    LfsPointer,
    /// It is a web page, saved in place of the real file.
    WebPage,
    /// It contradicts its format.
    Damaged,
    /// It is sound, but does not belong with the other files.
    Mismatch,
    /// It is sound, but uses something that Neroli does not implement.
    Unsupported,
    /// It is a config with a mistake, or a folder without a clear set of model files.
    Config,
}

impl Fault {
    fn remedy(self) -> &'static str {
        match self {
            Self::Incomplete => "this looks like an incomplete download, so download it again",
            Self::LfsPointer => "run `git lfs pull`, or download the file itself",
            Self::WebPage => {
                "the download probably failed, so check its address and download it again"
            }
            Self::Damaged => {
                "the file is damaged or of another kind, so check its name or download it again"
            }
            Self::Mismatch => {
                "it probably belongs to another model, so take all the files from one release"
            }
            Self::Unsupported => "use a model of a supported kind",
            Self::Config => "correct it and try again",
        }
    }

    pub(crate) fn at(self, file: impl ToString, detail: impl ToString) -> Error {
        Error::File {
            file: file.to_string(),
            fault: self,
            detail: detail.to_string(),
        }
    }
}

impl Error {
    pub(crate) fn io(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Io {
            path: path.into(),
            cause,
        }
    }
}

#[cfg(feature = "pdf")]
impl From<neroli_pdf::PdfError> for Error {
    fn from(error: neroli_pdf::PdfError) -> Self {
        match error {
            neroli_pdf::PdfError::Unreadable(cause) | neroli_pdf::PdfError::Font(cause) => {
                Self::Unreadable(cause)
            }
            neroli_pdf::PdfError::TooLarge(_) => Self::TooLarge(error.to_string()),
        }
    }
}

#[cfg(feature = "files")]
impl From<neroli_packages::PackageError> for Error {
    fn from(error: neroli_packages::PackageError) -> Self {
        match error {
            neroli_packages::PackageError::Unreadable(cause) => Self::Unreadable(cause),
            neroli_packages::PackageError::TooLarge(_) => Self::TooLarge(error.to_string()),
            neroli_packages::PackageError::Unsound(_) => Self::Internal(error.to_string()),
        }
    }
}

#[cfg(feature = "files")]
impl From<neroli_formats::UnreadKind> for Error {
    fn from(kind: neroli_formats::UnreadKind) -> Self {
        Self::Unreadable(kind.to_string())
    }
}

impl From<Stopped> for Error {
    fn from(cause: Stopped) -> Self {
        match cause {
            Stopped::Cancelled => Self::Cancelled,
            Stopped::Panicked(message) => Self::Internal(message),
        }
    }
}

#[cfg(feature = "files")]
impl Error {
    pub(crate) fn undecoded(error: neroli_text::DecodeError) -> Self {
        Self::Document {
            line: error.line,
            cause: format!(
                "the text is not {} at byte {}; save it as UTF-8",
                error.encoding, error.offset
            ),
        }
    }
}
