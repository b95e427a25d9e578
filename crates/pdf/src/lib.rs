//! PDF files to segments and back.
//!
//! A PDF only says where each letter is drawn. `read` finds the letters, `layout` gathers them into lines, blocks and
//! paragraphs, and `write` takes the old letters out and sets the translation in the room that they leave.

mod error;
mod glyph;
mod layout;
mod read;
mod typefaces;
mod write;

use std::panic::{AssertUnwindSafe, catch_unwind};

use lopdf::{Document, ObjectId};
use neroli_text::{Segment, TranslatedSegment};

pub use crate::error::PdfError;
use crate::layout::{Paragraph, Plane};
use crate::read::{Annotations, Contents};
pub use crate::write::FontFile;

/// Where XML is limited by its bytes, a letter counts as so many.
pub const BYTES_PER_LETTER: usize = 25;

/// The segments of a file, and what is needed to put their translations in.
pub struct Pdf {
    document: Document,
    contents: Contents,
    annotations: Annotations,
    planes: Vec<Plane>,
    /// One for each of the first segments.
    paragraphs: Vec<Paragraph>,
    /// One for each of the other segments.
    bookmarks: Vec<ObjectId>,
    segments: Vec<Segment>,
    source: String,
    warnings: Vec<String>,
}

/// A translated file.
pub struct WrittenPdf {
    pub bytes: Vec<u8>,
    /// What its user should know, such as text that had to stay as it was.
    pub warnings: Vec<String>,
}

impl Pdf {
    pub fn open(bytes: &[u8]) -> Result<Self, PdfError> {
        Self::open_within(bytes, usize::MAX)
    }

    /// With a lower limit on its letters, which take most of the memory.
    pub fn open_within(bytes: &[u8], most_letters: usize) -> Result<Self, PdfError> {
        without_panic(|| Self::read(bytes, most_letters))
    }

    fn read(bytes: &[u8], most_letters: usize) -> Result<Self, PdfError> {
        let mut document = read::load(bytes)?;
        let annotations = Annotations::read(&mut document);
        let (contents, pages) = read::scan(&document, most_letters)?;
        let mut warnings = read::warnings_of_pages(&pages)?;
        warnings.extend(annotations.warnings(&document));
        let planes = layout::planes(pages, &annotations)?;
        warnings.extend(layout::warning_of_code(&planes));
        let mut source = String::new();
        let (paragraphs, mut segments) = layout::paragraphs(&planes, &mut source);
        let (bookmarks, titles): (_, Vec<String>) = read::bookmarks(&document).into_iter().unzip();
        for title in titles {
            let mut segment = Segment::default();
            segment.push_text(&title, source.len());
            source += &title;
            segments.push(segment);
        }
        Ok(Self {
            document,
            contents,
            annotations,
            planes,
            paragraphs,
            bookmarks,
            segments,
            source,
            warnings,
        })
    }

    /// The paragraphs in reading order, and then the bookmarks.
    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }

    /// The text that the offsets of the segments count in. It spells out their formulas and their formatting.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Where each segment starts, such as `page 3`.
    pub fn places(&self) -> impl Iterator<Item = String> {
        let page_of =
            |own: &Paragraph| format!("page {}", self.planes[own.parts[0].plane].page + 1);
        self.paragraphs
            .iter()
            .map(page_of)
            .chain(self.bookmarks.iter().map(|_| "a bookmark".to_owned()))
    }

    /// Writes the file with one translation for each segment. The `fonts` serve for scripts that Neroli's own lack.
    pub fn write(
        self,
        translated: &[TranslatedSegment],
        language: Option<&str>,
        fonts: &[FontFile],
    ) -> Result<WrittenPdf, PdfError> {
        without_panic(|| write::write(self, translated, language, fonts))
    }

    /// Writes the text alone.
    pub fn write_markdown(self, translated: &[TranslatedSegment]) -> WrittenPdf {
        WrittenPdf {
            bytes: write::markdown(&self, translated).into_bytes(),
            warnings: self.warnings,
        }
    }
}

/// The parsers of PDF and of fonts are other people's, and a damaged file may stop one.
fn without_panic<T>(work: impl FnOnce() -> Result<T, PdfError>) -> Result<T, PdfError> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(PdfError::damaged("a part of it cannot be read")))
}
