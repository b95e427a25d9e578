//! A parsed document of any format.

use neroli_text::{MAX_TEXT_BYTES, Segment, TranslatedSegment};

use crate::Format;
use crate::error::DocumentError;
use crate::hints::Hints;
use crate::reader::Parsed;
use crate::splice::{Rendered, splice};

/// The segments of a document, and what its format needs to put their translations back.
#[derive(Clone, Debug)]
pub struct Document(Parsed);

impl Document {
    /// Finds the segments of `source`. Plain text, HTML and Markdown fail only at a limit.
    pub fn parse(source: &str, format: Format) -> Result<Self, DocumentError> {
        Self::parse_with(source, format, Hints::default())
    }

    /// The same, for a caller that knows more about the document.
    pub fn parse_with(source: &str, format: Format, hints: Hints) -> Result<Self, DocumentError> {
        if source.len() > MAX_TEXT_BYTES {
            return Err(DocumentError {
                line: 1,
                cause: "the document is larger than 1 GiB; divide it".to_owned(),
            });
        }
        format.reader()?.read(source, hints).map(Self)
    }

    /// The segments, ordered by where they start in the source.
    pub fn segments(&self) -> &[Segment] {
        &self.0.segments
    }

    /// Writes the document with each segment as it is. It has the target's plural forms, and shows where each segment
    /// will stand.
    pub fn render_untranslated(&self, source: &str) -> Rendered {
        let untranslated: Vec<_> = self.segments().iter().map(Segment::untranslated).collect();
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
        let Parsed { segments, writer } = &self.0;
        let slots = writer.slots(segments, translated, target_language);
        let spell =
            |index: usize| writer.spell(index, source, &segments[index], &translated[index]);
        splice(source, segments, translated, slots, &spell)
    }
}
