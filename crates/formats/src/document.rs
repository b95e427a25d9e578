//! A parsed document of any format.

use neroli_text::{Segment, TranslatedSegment};

use crate::splice::{Rendered, is_changed, splice};
use crate::{Format, html, plain};

/// The segments of a document, and what its format needs to put their translations back.
#[derive(Clone, Debug)]
pub struct Document {
    segments: Vec<Segment>,
    layout: Layout,
}

#[derive(Clone, Debug)]
enum Layout {
    Plain,
    Html(html::Layout),
}

/// A document that breaks the rules of its format.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct DocumentError {
    /// Counted from 1.
    pub line: usize,
    pub cause: String,
}

impl Document {
    /// Finds the segments of `source`. Plain text and HTML never fail.
    pub fn parse(source: &str, format: Format) -> Result<Self, DocumentError> {
        Ok(match format {
            Format::Text => Self { segments: plain::parse(source), layout: Layout::Plain },
            Format::Html => {
                let (segments, layout) = html::parse(source);
                Self { segments, layout: Layout::Html(layout) }
            }
        })
    }

    /// The segments, ordered by where they start in the source.
    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }

    /// Writes the document with one translation for each segment. `source` must be the text that was parsed. The
    /// document's declaration of its language is updated if `target_language` is given.
    pub fn render(&self, source: &str, translated: &[TranslatedSegment], target_language: Option<&str>) -> Rendered {
        let slots = match &self.layout {
            Layout::Plain => plain::slots(source),
            Layout::Html(layout) => {
                let changed = self.segments.iter().zip(translated).any(|(before, after)| is_changed(before, after));
                layout.slots(target_language, changed)
            }
        };
        splice(source, &self.segments, translated, slots)
    }
}
