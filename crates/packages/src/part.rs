//! A part that will change.

use std::ops::Range;

use neroli_formats::html::{self, Quoting};
use neroli_formats::slots::{Content, DocumentWriter, Slot, Spelling, Syntax, is_changed};
use neroli_formats::splice::splice;
use neroli_formats::xml;
use neroli_text::{Segment, TranslatedSegment};

use super::paragraph::Paragraph;
use crate::edits::Edits;
use crate::family::PartKind;
use crate::finish::Changed;

pub(super) struct Part {
    /// Its index in the archive.
    pub index: usize,
    pub kind: PartKind,
    pub source: String,
    /// Its share of the package's segments.
    pub segments: Range<usize>,
    pub writer: PartWriter,
    pub edits: Edits,
    /// Only a book's chapters are read if they are not.
    pub is_well_formed: bool,
    pub has_fields: bool,
}

pub(super) enum PartWriter {
    /// One for each segment.
    Paragraphs(Vec<Paragraph>),
    Chapter(html::HtmlWriter),
}

/// HTML's escapes, for a page that is XML too.
struct Xhtml(Quoting);

impl Syntax for Xhtml {
    fn escape(&self, character: char) -> Option<&'static str> {
        self.0.escape(character).or(xml::escape(character, false))
    }

    fn escape_moved(&self, character: char) -> Option<&'static str> {
        self.0.escape(character)
    }

    fn terminator(&self, spelling: &str) -> &'static str {
        self.0.terminator(spelling)
    }

    fn delimiter(&self) -> &'static str {
        self.0.delimiter()
    }
}

impl Part {
    /// The lists are the whole package's. It is `None` if nothing changes.
    pub fn render(self, segments: &[Segment], translated: &[TranslatedSegment]) -> Option<Changed> {
        let (segments, translated) = (&segments[self.segments.clone()], &translated[self.segments]);
        let mut slots = self.edits.into_slots(&self.source);
        let rendered = match &self.writer {
            PartWriter::Paragraphs(paragraphs) => {
                let changed = (0..segments.len())
                    .filter(|&index| is_changed(&segments[index], &translated[index]));
                // Edits may start where a paragraph does, and then lie inside it.
                slots.splice(
                    0..0,
                    changed
                        .map(|at| Slot::new(paragraphs[at].extent.range(), Content::Segment(at))),
                );
                let spell = |at: usize| {
                    Spelling::Draft(paragraphs[at].write(
                        &self.source,
                        &segments[at],
                        &translated[at],
                    ))
                };
                splice(&self.source, segments, translated, slots, &spell)
            }
            PartWriter::Chapter(writer) => {
                slots.extend(writer.slots(segments, translated, None));
                let syntaxes: Vec<Xhtml> = writer.quotings.iter().copied().map(Xhtml).collect();
                splice(&self.source, segments, translated, slots, &|at| {
                    Spelling::Escaped(&syntaxes[at])
                })
            }
        };
        // A part that only refers to others may yet change with them.
        let may_change = rendered.text != self.source || self.has_fields;
        may_change.then_some(Changed {
            index: self.index,
            kind: self.kind,
            source: self.source,
            text: rendered.text,
        })
    }
}
