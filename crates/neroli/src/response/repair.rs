//! What had to be put right in a translation.

use std::ops::Range;

/// A fault of the model's that was caught and mended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Repair {
    /// What was done.
    pub kind: RepairKind,
    /// The index of the sentence.
    pub sentence: usize,
    /// The bytes of the source text that it concerns: a protected span, or the whole sentence.
    #[cfg_attr(feature = "serde", serde(serialize_with = "super::serialize_range"))]
    pub range: Range<usize>,
}

/// The kinds of [`Repair`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum RepairKind {
    /// A protected span came back changed, so the sentence was translated again with a stand-in for it.
    Retranslated,
    /// A protected span was still lost or doubled, so it was placed by alignment.
    Placed,
    /// The translation looped.
    Repetition,
    /// The translation of a word or two said far more than they do.
    Invention,
    /// The translation was empty. If no other could be found, the source was kept.
    Omission,
}
