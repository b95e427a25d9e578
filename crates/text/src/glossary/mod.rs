//! Fixed translations, and terms to leave alone.

use std::ops::Range;

/// Fixed translations, and terms to leave alone.
#[derive(Clone, Debug, Default)]
pub struct Glossary {}

/// Why a glossary was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[error("invalid glossary")]
pub struct GlossaryError {}

impl Glossary {
    /// Builds a glossary from terms and their translations.
    pub fn new<S: AsRef<str>, T: AsRef<str>>(_: impl IntoIterator<Item = (S, T)>) -> Result<Self, GlossaryError> {
        Ok(Self {})
    }

    /// Reads a CSV or TSV file.
    pub fn parse(_file: &[u8]) -> Result<Self, GlossaryError> {
        Ok(Self {})
    }

    /// The number of terms.
    pub fn len(&self) -> usize {
        0
    }

    /// Whether there are no terms.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

/// A glossary's term, found in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    /// Where it lies in the text, in bytes.
    pub range: Range<usize>,
    /// What to put in its place, or `None` to copy the text as it is.
    pub translation: Option<String>,
}

/// The terms in `text`, sorted and disjoint.
pub fn find_terms(_glossary: &Glossary, _text: &str) -> Vec<Term> {
    Vec::new()
}
