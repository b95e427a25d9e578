//! What a request gives back.

mod alignment;
mod annotated;
mod file;
mod origin;
mod repair;
mod review_row;

pub use alignment::{Alignment, WordLink};
pub use annotated::{AnnotatedText, Sentence};
pub use file::TranslatedFile;
pub use origin::{MemoryMatch, Origin};
pub use repair::{Repair, RepairKind};
pub use review_row::ReviewRow;
pub(crate) use review_row::TermUse;

use crate::{Options, Quality};

/// A text's translation. Sentence `i` of the target translates sentence `i` of the source.
///
/// ```
/// use neroli::{Model, Options, Service};
/// # let model = Model::open(&neroli_testkit::small_model_folder())?;
///
/// let options = Options::new().alignments(true).quality(true);
/// let response = Service::new()?.translate(&model, "It rains. We stay in.", &options).wait()?;
/// for (index, sentence) in response.target.sentences().enumerate() {
///     println!("{} ({:.2})", sentence.text(), response.quality[index].score);
///     for link in response.word_links(index) {
///         println!("  {} ← {}", &response.target.text()[link.target], &response.source.text()[link.source]);
///     }
/// }
/// # Ok::<(), neroli::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Response {
    /// The text that was submitted.
    pub source: AnnotatedText,
    /// Its translation.
    pub target: AnnotatedText,
    /// One for each sentence, if asked for.
    pub alignments: Vec<Alignment>,
    /// One for each sentence, if asked for.
    pub quality: Vec<Quality>,
    /// What had to be put right or is still doubtful, in the order of the sentences.
    pub repairs: Vec<Repair>,
    /// The second-best translation, the third-best and so on, if asked for.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub alternatives: Vec<Alternative>,
    /// One for each sentence, if asked for.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub review_rows: Vec<ReviewRow>,
    /// For each sentence, if they were asked for by themselves.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) links: Vec<Vec<WordLink>>,
}

/// The whole text with each sentence's n-th best translation, or its last one if it has fewer.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Alternative {
    /// The translation.
    pub target: AnnotatedText,
    /// For each sentence, the score that the beam ranked it by.
    pub scores: Vec<f32>,
}

impl Response {
    /// The response for a text that needs no translation. It has no sentences. Like a translation, it declares UTF-8
    /// where the format of `options` names an encoding.
    pub fn unchanged(text: impl Into<String>, options: &Options) -> Self {
        let source = AnnotatedText::from_text(text.into());
        let target = AnnotatedText::from_text(
            neroli_formats::declare_utf8(source.text(), options.text_format()).into_owned(),
        );
        Self {
            source,
            target,
            ..Self::default()
        }
    }

    /// For each target word of a sentence, the source word that it most probably came from.
    ///
    /// It is empty unless alignments or word links were asked for.
    pub fn word_links(&self, sentence: usize) -> Vec<WordLink> {
        if let Some(links) = self.links.get(sentence) {
            return links.clone();
        }
        match (
            self.alignments.get(sentence),
            self.source.sentence(sentence),
            self.target.sentence(sentence),
        ) {
            (Some(alignment), Some(source), Some(target)) => alignment.word_links(source, target),
            _ => Vec::new(),
        }
    }

    /// The [`word_links`](Self::word_links) of each sentence.
    pub fn all_word_links(&self) -> impl Iterator<Item = Vec<WordLink>> {
        (0..self.links.len().max(self.alignments.len())).map(|sentence| self.word_links(sentence))
    }

    /// The response and [all its word links](Self::all_word_links), which are serialised as a pair.
    #[cfg(feature = "serde")]
    pub fn with_links(&self) -> impl serde::Serialize {
        (self, self.all_word_links().collect::<Vec<_>>())
    }
}

#[cfg(feature = "serde")]
pub(crate) fn serialize_range<S: serde::Serializer>(
    range: &std::ops::Range<usize>,
    out: S,
) -> Result<S::Ok, S::Error> {
    out.collect_seq([range.start, range.end])
}
