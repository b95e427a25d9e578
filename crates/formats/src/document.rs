//! A parsed document of any format.

use neroli_text::{MAX_TEXT_BYTES, Segment, TranslatedSegment};

use crate::error::DocumentError;
use crate::hints::Hints;
use crate::slots::{self, Spelling};
use crate::splice::{Rendered, splice};
#[cfg(feature = "files")]
use crate::tagged;
use crate::{Format, html, plain};
#[cfg(feature = "documents")]
use crate::{catalogues, csv, markdown, message, po, subtitles};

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
    Messages(message::Layout),
    #[cfg(feature = "documents")]
    Table(csv::Layout),
    #[cfg(feature = "files")]
    Tagged(tagged::Layout),
}

impl Document {
    /// Finds the segments of `source`. Plain text, HTML and Markdown fail only at a limit.
    pub fn parse(source: &str, format: Format) -> Result<Self, DocumentError> {
        Self::parse_with(source, format, Hints::default())
    }

    /// The same, for a caller that knows more about the document.
    pub fn parse_with(source: &str, format: Format, hints: Hints) -> Result<Self, DocumentError> {
        fn new<T>((segments, layout): (Vec<Segment>, T), wrap: fn(T) -> Layout) -> Document {
            Document {
                segments,
                layout: wrap(layout),
            }
        }
        if source.len() > MAX_TEXT_BYTES {
            return Err(DocumentError {
                line: 1,
                cause: "the document is larger than 1 GiB; divide it".to_owned(),
            });
        }
        #[cfg(feature = "files")]
        if let Some(rules) = hints.tags.filter(|rules| rules.is_xml) {
            return Ok(new(
                tagged::parse(source, rules, hints.language)?,
                Layout::Tagged,
            ));
        }
        Ok(match format {
            #[cfg(feature = "documents")]
            Format::Text
                if hints.reads_messages
                    && !hints.is_wrapped
                    && message::count_choices(source) > 0 =>
            {
                new(
                    message::among_lines(source, plain::parse(source, hints), hints),
                    Layout::Messages,
                )
            }
            Format::Text => Self {
                segments: plain::parse(source, hints),
                layout: Layout::Plain,
            },
            Format::Html => new(html::parse(source, hints), Layout::Html),
            #[cfg(feature = "documents")]
            Format::Markdown => new(markdown::parse(source, hints)?, Layout::Markdown),
            #[cfg(feature = "documents")]
            Format::Srt => new(
                subtitles::parse(source, subtitles::Dialect::Srt, hints)?,
                Layout::Subtitles,
            ),
            #[cfg(feature = "documents")]
            Format::Vtt => new(
                subtitles::parse(source, subtitles::Dialect::WebVtt, hints)?,
                Layout::Subtitles,
            ),
            #[cfg(feature = "documents")]
            Format::Po => new(po::parse(source, hints)?, Layout::Messages),
            #[cfg(feature = "documents")]
            _ if format.has_keys() => {
                new(catalogues::parse(source, format, hints)?, Layout::Messages)
            }
            #[cfg(feature = "documents")]
            Format::Csv => new(csv::parse(source, None, hints)?, Layout::Table),
            #[cfg(feature = "documents")]
            Format::Tsv => new(csv::parse(source, Some(b'\t'), hints)?, Layout::Table),
            #[cfg(feature = "documents")]
            _ => {
                let cause = format!(
                    "{} is a format of files and not of text; translate it as a file",
                    format.name()
                );
                return Err(DocumentError { line: 1, cause });
            }
            #[cfg(not(feature = "documents"))]
            _ => {
                return Err(DocumentError {
                    line: 1,
                    cause: "this build reads only text and HTML".to_owned(),
                });
            }
        })
    }

    /// The segments, ordered by where they start in the source.
    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }

    /// Writes the document with each segment as it is. It has the target's plural forms, and shows where each segment
    /// will stand.
    pub fn render_untranslated(&self, source: &str) -> Rendered {
        let untranslated: Vec<_> = self.segments.iter().map(Segment::untranslated).collect();
        self.render(source, &untranslated, None)
    }

    /// Writes the document with one translation for each segment. `source` must be the text that was parsed. The
    /// document's declaration of its language is updated if `target_language` is given, and one of its
    /// encoding becomes UTF-8.
    pub fn render(
        &self,
        source: &str,
        translated: &[TranslatedSegment],
        target_language: Option<&str>,
    ) -> Rendered {
        let segments = &self.segments[..];
        let slots = match &self.layout {
            Layout::Html(layout) => layout.slots(segments, translated, target_language),
            #[cfg(feature = "documents")]
            Layout::Messages(layout) => layout.slots(segments, translated),
            #[cfg(feature = "documents")]
            Layout::Markdown(layout) => layout.slots(segments, translated),
            _ => slots::in_place(segments),
        };
        let spell = |index: usize| match &self.layout {
            Layout::Plain => Spelling::Escaped(&plain::Plain),
            Layout::Html(layout) => layout.spell(index),
            #[cfg(feature = "documents")]
            Layout::Markdown(layout) => {
                layout.spell(index, source, &segments[index], &translated[index])
            }
            #[cfg(feature = "documents")]
            Layout::Subtitles(layout) => {
                layout.spell(index, source, &segments[index], &translated[index])
            }
            #[cfg(feature = "documents")]
            Layout::Messages(layout) => {
                layout.spell(index, source, &segments[index], &translated[index])
            }
            #[cfg(feature = "documents")]
            Layout::Table(layout) => layout.spell(index, &segments[index], &translated[index]),
            #[cfg(feature = "files")]
            Layout::Tagged(layout) => layout.spell(index),
        };
        splice(source, segments, translated, slots, &spell)
    }
}
