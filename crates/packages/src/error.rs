//! Why a file was refused.

use neroli_formats::ENCRYPTED;
use neroli_formats::xml::XmlError;

/// The message names the cause and a way forward.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PackageError {
    /// It is encrypted, damaged or of another kind.
    #[error("{0}")]
    Unreadable(String),
    /// It passes a limit.
    #[error("{0}; divide the document")]
    TooLarge(String),
    /// What would have been written is not well-formed, which is a bug.
    #[error("the translation of {0} is not well-formed")]
    Unsound(String),
}

impl PackageError {
    pub(super) fn damaged(cause: impl std::fmt::Display) -> Self {
        Self::Unreadable(format!(
            "the file is damaged: {cause}; get a whole copy, or open it and save it again"
        ))
    }

    pub(super) fn encrypted() -> Self {
        Self::Unreadable(ENCRYPTED.to_owned())
    }

    pub(super) fn of_xml(part: &str, error: XmlError) -> Self {
        match error {
            XmlError::Malformed { offset, cause } => Self::damaged(format_args!(
                "{part} is not well-formed at byte {offset} ({cause})"
            )),
            XmlError::TooDeep(limit) => Self::TooLarge(format!(
                "{part} passes the limit of {limit} nested elements"
            )),
            XmlError::TooManyElements(limit) => {
                Self::TooLarge(format!("{part} passes the limit of {limit} elements"))
            }
        }
    }
}
