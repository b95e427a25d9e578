//! Why a document was refused.

/// A document that breaks the rules of its format, or a limit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct DocumentError {
    /// Counted from 1.
    pub line: usize,
    pub cause: String,
}

impl DocumentError {
    /// In the line that has this `offset`.
    pub(crate) fn at(source: &str, offset: usize, cause: impl Into<String>) -> Self {
        let before = &source[..source.floor_char_boundary(offset)];
        let line_ends = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        Self {
            line: line_ends + 1,
            cause: cause.into(),
        }
    }
}
