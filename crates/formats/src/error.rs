//! Why a document was refused.

/// A document that breaks the rules of its format, or a limit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct DocumentError {
    /// Counted from 1.
    pub line: usize,
    pub cause: String,
}
