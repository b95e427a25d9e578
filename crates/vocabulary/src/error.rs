//! Why a vocabulary file was refused.

/// Why a vocabulary file was refused. Offsets count bytes from the start of the file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum VocabularyError {
    /// The file is of some other type.
    #[error("not a SentencePiece vocabulary: no piece starts at byte 0")]
    NotSentencePiece,
    /// The file ends too early.
    #[error("the file is cut short: it ends at byte {offset}, without {missing}")]
    Truncated {
        offset: usize,
        missing: &'static str,
    },
    /// The file's structure or one of its values is impossible.
    #[error("damaged at byte {offset}: {cause}")]
    Damaged { offset: usize, cause: String },
    /// The file is sound, but of a kind that cannot be used for translation.
    #[error("unsupported at byte {offset}: {cause}")]
    Unsupported { offset: usize, cause: String },
}

impl VocabularyError {
    #[cold]
    pub(super) fn damaged(offset: usize, cause: impl ToString) -> Self {
        Self::Damaged {
            offset,
            cause: cause.to_string(),
        }
    }
}
