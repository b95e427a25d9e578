//! What a memory had to do with a translation.

use std::ops::Range;

/// Where a sentence's translation comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// The model alone wrote it, or it is a copy of its source.
    Model,
    /// A memory has this very sentence.
    Memory,
    /// The model wrote it, and these entries of a memory steered it. The most alike comes first.
    Steered(Vec<MemoryMatch>),
}

/// An entry of a memory that is like a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoryMatch {
    /// The entry's text.
    pub source: String,
    /// Its translation.
    pub translation: String,
    /// The bytes of the sentence that the entry lacks.
    pub new_words: Vec<Range<usize>>,
    /// The bytes of `source` that the sentence lacks.
    pub old_words: Vec<Range<usize>>,
}
