//! What had to be put right in a translation, and what is still doubtful.

use std::ops::Range;
use std::sync::Arc;

/// A fault of the model's that was caught: mended, or else [left in doubt](RepairKind::is_doubtful).
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Repair {
    /// What was found or done.
    pub kind: RepairKind,
    /// The index of the sentence, counted through the whole text, file or list of segments.
    pub sentence: usize,
    /// The bytes of the source text that it concerns: a part of the sentence, or all of it.
    #[cfg_attr(feature = "serde", serde(serialize_with = "super::serialize_range"))]
    pub range: Range<usize>,
    /// The sentence and its translation, which all its repairs share.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) texts: Arc<(String, String)>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) cause: Range<usize>,
}

impl Repair {
    /// The sentence as a reader sees it, without markup. U+FFFC stands for what its format copies, such as code.
    pub fn source(&self) -> &str {
        &self.texts.0
    }

    /// Its translation, likewise.
    pub fn translation(&self) -> &str {
        &self.texts.1
    }

    /// The bytes of [`source`](Self::source) that it concerns.
    pub fn cause(&self) -> Range<usize> {
        self.cause.clone()
    }
}

/// The kinds of [`Repair`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize),
    serde(rename_all = "lowercase")
)]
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
    /// A figure, a bracket or a quotation mark is still missing or changed, or a figure was added.
    Changed,
    /// The translation is far too short for its source.
    Short,
    /// Nothing in the translation aligns to this stretch of the source, so it may be missing.
    Unaligned,
    /// The sentence was left as it is, only because the rest of its paragraph or file is in the target language.
    Untranslated,
    /// A memory has the sentence, but its translation there has lost or doubled a placeholder, so the model's is used.
    Unmatched,
}

impl RepairKind {
    /// Whether the translation may well be wrong still, as opposed to mended.
    pub fn is_doubtful(self) -> bool {
        !matches!(
            self,
            Self::Retranslated | Self::Repetition | Self::Invention
        )
    }

    /// Says what happened, in English, for a reader who sees the [cause](Repair::cause) marked in the source.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Retranslated => {
                "The marked text came back changed, so the sentence was translated again."
            }
            Self::Placed => {
                "The marked text was lost and put back; check its place and the words around it."
            }
            Self::Repetition => "The translation repeated itself.",
            Self::Invention => "The translation said more than the source.",
            Self::Omission => "The first translation was empty.",
            Self::Short => "The translation is far shorter than the source.",
            Self::Unaligned => "The marked text seems to be missing from the translation.",
            Self::Untranslated => {
                "It was left as it is, since the text around it is in the target language."
            }
            Self::Unmatched => {
                "The memory has this sentence, but with a placeholder lost or doubled, so the model translated it."
            }
            Self::Changed => "The translation may differ from the source in the marked text.",
        }
    }
}
