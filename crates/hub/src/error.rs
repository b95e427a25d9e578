//! Everything that can go wrong.

use std::io;
use std::path::PathBuf;

use neroli_text::DecodeError;

use crate::Language;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a model was not found, fetched or removed. The message gives the place, the cause and the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A text is neither a language's code nor its English name.
    #[error("{given:?} is not a language; {}", match suggestion {
        Some(language) => format!("did you mean {} ({language})?", language.name()),
        None => "give a code such as `de` or `pt-BR`, or an English name".to_owned(),
    })]
    #[non_exhaustive]
    UnknownLanguage {
        /// What was given.
        given: String,
        /// What was probably meant.
        suggestion: Option<Language>,
    },
    /// The language of a text is not clear.
    #[error("the text is too short or too mixed to tell its language; name the source language")]
    Undetected,
    /// Neither one model nor two through English translate a pair.
    #[error("no {kind} translates {} to {}, directly or through English; choose from the list of available models",
        from.name(), to.name(), kind = architecture.as_ref().map_or("model".to_owned(), |name| format!("{name} model")))]
    #[non_exhaustive]
    NoRoute {
        /// The source language.
        from: Language,
        /// The target language.
        to: Language,
        /// The architecture that was demanded.
        architecture: Option<String>,
    },
    /// Something must be downloaded, and that is forbidden.
    #[error("{what} is not in {}, and downloads are off; download it while online", models_dir.display())]
    #[non_exhaustive]
    Offline {
        /// What is missing.
        what: String,
        /// Where it was looked for.
        models_dir: PathBuf,
    },
    /// The registry's list or one of its files cannot be fetched.
    #[error(
        "cannot fetch {place}: {cause}; try again later, or name a mirror with NEROLI_REGISTRY"
    )]
    #[non_exhaustive]
    Unreachable {
        /// The address or path.
        place: String,
        /// The last attempt's failure.
        cause: String,
    },
    /// The registry served something that cannot be used. Nothing was installed.
    #[error("{place} was refused: {cause}; check the registry's address, or use another mirror")]
    #[non_exhaustive]
    Refused {
        /// The address or path.
        place: String,
        /// What is wrong with it.
        cause: String,
    },
    /// An installed file is not what was installed.
    #[error("{}: {cause}; remove the model and download it again", path.display())]
    #[non_exhaustive]
    Damaged {
        /// The file.
        path: PathBuf,
        /// How it differs.
        cause: String,
    },
    /// A model is not installed.
    #[error("{name} is not installed; download it first")]
    #[non_exhaustive]
    NotInstalled {
        /// The model's name.
        name: String,
    },
    /// A file or folder would be deleted or replaced that the hub did not put there.
    #[error("{} was not installed by this version of Neroli, so it is left alone; move or delete it yourself", path.display())]
    #[non_exhaustive]
    Foreign {
        /// The file or folder.
        path: PathBuf,
    },
    /// The models folder cannot be read or written.
    #[error("cannot use {}: {cause}; check its permissions and the free space, or choose another models folder", path.display())]
    #[non_exhaustive]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// A setting has a value that cannot be honoured, or one that is needed is missing.
    #[error("{0}")]
    Setting(String),
    /// A file has more markup than the translator's limit allows.
    #[error(
        "it has {parts} tags, lines and escapes, and the limit is {limit}; divide it into smaller files"
    )]
    #[non_exhaustive]
    TooManyParts {
        /// How many it has.
        parts: usize,
        /// How many it may have.
        limit: usize,
    },
    /// A file is not text in its encoding.
    #[error(transparent)]
    Encoding(#[from] DecodeError),
    /// An installed model does not load, the workers do not start, or a file cannot be read.
    #[error(transparent)]
    Model(#[from] neroli::Error),
}

impl Error {
    pub(crate) fn io(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Io {
            path: path.into(),
            cause,
        }
    }

    pub(crate) fn refused(place: impl ToString, cause: impl ToString) -> Self {
        Self::Refused {
            place: place.to_string(),
            cause: cause.to_string(),
        }
    }
}
