//! Why a file cannot be used. The caller knows the file's name, and adds it.

/// What is wrong with the contents of a file.
#[derive(Debug, thiserror::Error)]
pub enum FormatError {
    /// It is shorter than its own headers say.
    #[error("it ends at byte {len}, inside {place}")]
    Truncated {
        /// The length of the file.
        len: usize,
        /// What was being read.
        place: String,
    },
    /// It contradicts its format or itself.
    #[error("{0}")]
    Malformed(String),
    /// It is sound, but uses something that is not implemented.
    #[error("{0} is not supported")]
    Unsupported(String),
    /// It is sound, but belongs to another model.
    #[error("{0}")]
    Mismatch(String),
}

/// Returns [`FormatError::Malformed`] with a formatted message.
macro_rules! malformed {
    ($($message:tt)*) => {
        return Err($crate::FormatError::Malformed(format!($($message)*)))
    };
}
pub(crate) use malformed;
