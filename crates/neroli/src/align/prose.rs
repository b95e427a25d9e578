//! The sentences of one file, with the markup that their tags stand for.

use std::ops::Range;

use neroli_formats::{Document, Format, Locator, Place};
use neroli_packages::PackageSettings;
use neroli_text::{Encoding, Segment, SplitMode, Splitter, is_line_end};

use super::Paragraph;
use crate::{Error, Options, Result};

/// The sentences of a document, for [`AlignedFiles`](crate::AlignedFiles).
pub struct Prose {
    /// The text of the file, or of each file in its archive.
    sources: Vec<String>,
    /// Each with the index of its source.
    segments: Vec<(Segment, usize)>,
    sentences: Vec<Sentence>,
}

struct Sentence {
    segment: usize,
    range: Range<usize>,
    /// The same for sentences with no line end between them.
    line: usize,
    place: Place,
}

impl Prose {
    /// Reads a file in UTF-8, or in UTF-16 with a byte order mark. The code of its `language` helps to find sentences.
    pub fn read(file: Vec<u8>, format: Format, language: Option<&str>) -> Result<Self> {
        let mut prose = Self {
            sources: Vec::new(),
            segments: Vec::new(),
            sentences: Vec::new(),
        };
        let splitter = Splitter::new(language);
        if format.is_package() {
            let settings = PackageSettings {
                source_language: language,
                ..PackageSettings::default()
            };
            let mut package = crate::container::Container::open(file, format, settings)?;
            let places = package.places();
            for (source, indices) in package.sources() {
                for index in indices {
                    prose.add(&package.segments()[index], &splitter, |_| {
                        places[index].clone()
                    });
                }
                prose.sources.push(source.to_owned());
            }
            return Ok(prose);
        }
        let text = Encoding::default()
            .decode(&file)
            .map_err(Error::undecoded)?;
        let options = Options::new();
        let mut hints = options.hints(SplitMode::Paragraph);
        hints.languages.source = language;
        let document =
            Document::parse_with(&text, format, hints).map_err(|error| Error::Document {
                line: error.line,
                cause: error.cause,
            })?;
        let locator = Locator::new(&text, format);
        for segment in document.segments() {
            prose.add(segment, &splitter, |at| locator.place(at));
        }
        drop(locator);
        prose.sources.push(text);
        Ok(prose)
    }

    /// The `segment` is of the next source. `place` takes an offset in that.
    fn add(&mut self, segment: &Segment, splitter: &Splitter, place: impl Fn(usize) -> Place) {
        let (text, index) = (segment.text(), self.segments.len());
        for range in splitter.split(text, SplitMode::Paragraph) {
            if !text[range.clone()].contains(char::is_alphabetic) {
                continue;
            }
            let line = match self.sentences.last() {
                Some(last)
                    if last.segment == index
                        && !text[last.range.end..range.start].contains(is_line_end) =>
                {
                    last.line
                }
                _ => self.sentences.len(),
            };
            let place = place(segment.origins().range(range.clone()).start);
            self.sentences.push(Sentence {
                segment: index,
                range,
                line,
                place,
            });
        }
        self.segments.push((segment.clone(), self.sources.len()));
    }

    /// Each sentence that has letters.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.sentences
            .iter()
            .map(|own| &self.segments[own.segment].0.text()[own.range.clone()])
    }

    pub(super) fn place(&self, sentence: usize) -> Place {
        self.sentences[sentence].place.clone()
    }

    pub(super) fn are_in_one_line(&self, sentences: Range<usize>) -> bool {
        let sentences = &self.sentences[sentences];
        sentences.first().map(|own| own.line) == sentences.last().map(|own| own.line)
    }

    /// Some `sentences` as one text, with a space in place of a line end.
    pub(super) fn part(&self, sentences: Range<usize>) -> Paragraph {
        let mut parts = Vec::new();
        for line in self.sentences[sentences].chunk_by(|one, next| one.line == next.line) {
            let (segment, source) = &self.segments[line[0].segment];
            let range = line[0].range.start..line[line.len() - 1].range.end;
            parts.push(Paragraph::of_part(segment, range, &self.sources[*source]));
        }
        Paragraph::joined(&parts)
    }

    /// Each stretch of running text, such as a paragraph or a cell.
    pub fn paragraphs(&self) -> impl Iterator<Item = Paragraph> {
        self.segments
            .iter()
            .map(|(segment, source)| Paragraph::new(segment, &self.sources[*source]))
    }
}
