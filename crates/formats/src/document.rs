//! A parsed document of any format.

use neroli_text::{Segment, TranslatedSegment};

use crate::splice::{Rendered, is_changed, splice};
use crate::{Format, html, plain};
#[cfg(feature = "documents")]
use crate::{markdown, po, subtitles};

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
    #[cfg(feature = "documents")]
    Markdown(markdown::Layout),
    #[cfg(feature = "documents")]
    Subtitles(subtitles::Layout),
    #[cfg(feature = "documents")]
    Po(po::Layout),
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
    /// Finds the segments of `source`. Plain text, HTML and Markdown never fail.
    pub fn parse(source: &str, format: Format) -> Result<Self, DocumentError> {
        fn new<T>((segments, layout): (Vec<Segment>, T), wrap: fn(T) -> Layout) -> Document {
            Document { segments, layout: wrap(layout) }
        }
        Ok(match format {
            Format::Text => Self { segments: plain::parse(source), layout: Layout::Plain },
            Format::Html => new(html::parse(source), Layout::Html),
            #[cfg(feature = "documents")]
            Format::Markdown => new(markdown::parse(source), Layout::Markdown),
            #[cfg(feature = "documents")]
            Format::Srt => new(subtitles::parse(source, subtitles::Dialect::Srt)?, Layout::Subtitles),
            #[cfg(feature = "documents")]
            Format::Vtt => new(subtitles::parse(source, subtitles::Dialect::WebVtt)?, Layout::Subtitles),
            #[cfg(feature = "documents")]
            Format::Po => new(po::parse(source)?, Layout::Po),
            #[cfg(not(feature = "documents"))]
            _ => return Err(DocumentError { line: 1, cause: "this build reads only text and HTML".to_owned() }),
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
            #[cfg(feature = "documents")]
            Layout::Markdown(layout) => layout.slots(source, &self.segments, translated),
            #[cfg(feature = "documents")]
            Layout::Subtitles(layout) => layout.slots(source, &self.segments, translated),
            #[cfg(feature = "documents")]
            Layout::Po(layout) => layout.slots(source, &self.segments, translated, target_language),
        };
        splice(source, &self.segments, translated, slots)
    }
}
