//! What the formats that people type share: Markdown, subtitles and PO.
//!
//! A reader finds [`Unit`]s, which become a segment. Its translation is laid out as [`Cell`]s, and a writer spells
//! each with its neighbours in view.

mod lines;
mod reflow;

use std::ops::Range;

pub(crate) use lines::{Line, lines};
use neroli_text::{ATOM, Edge, Piece, Segment, TranslatedSegment};
pub(crate) use reflow::{Break, reflow};

/// The smallest part of running text.
#[derive(Clone, Debug)]
pub(crate) struct Unit {
    pub kind: Kind,
    pub source: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Character(char),
    /// A line end inside a sentence, which reads as a space.
    Wrap,
    Atom,
    Open,
    Close,
    /// Markup without text, which stays beside its neighbouring word.
    Silent,
}

/// The characters of a part of `source` that spells each as itself.
pub(crate) fn characters(source: &str, part: Range<usize>) -> impl Iterator<Item = Unit> {
    source[part.clone()].char_indices().map(move |(offset, character)| Unit {
        kind: Kind::Character(character),
        source: part.start + offset..part.start + offset + character.len_utf8(),
    })
}

pub(crate) fn has_letters(units: &[Unit]) -> bool {
    units.iter().any(|unit| matches!(unit.kind, Kind::Character(character) if character.is_alphabetic()))
}

/// The segment of `units`, and the offsets in its text of their wraps.
pub(crate) fn segment(source: &str, units: &[Unit]) -> (Segment, Vec<usize>) {
    let (mut segment, mut wraps) = (Segment::default(), Vec::new());
    for Unit { kind, source: range } in units.iter().cloned() {
        match kind {
            Kind::Character(ATOM) | Kind::Atom => segment.push_atom(range),
            Kind::Character(character) if source[range.clone()].chars().eq([character]) => {
                segment.push_text(&source[range.clone()], range.start)
            }
            Kind::Character(character) => segment.push_decoded(character, range),
            Kind::Wrap => {
                wraps.push(segment.text().len());
                segment.push_decoded(' ', range);
            }
            Kind::Open => _ = segment.open(range),
            Kind::Close => segment.close(range),
            Kind::Silent => {
                segment.open(range.clone());
                segment.close(range.end..range.end);
            }
        }
    }
    (segment, wraps)
}

/// The smallest part of a translation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cell {
    New(char),
    /// The character at this offset in the source segment.
    Copied(char, usize),
    Edge(Edge),
    /// The wrap at this offset in the source segment, put back in place of `len` bytes.
    Wrap {
        at: usize,
        len: usize,
    },
}

impl Cell {
    pub fn character(self) -> Option<char> {
        match self {
            Self::New(character) | Self::Copied(character, _) => Some(character),
            Self::Edge(_) | Self::Wrap { .. } => None,
        }
    }

    /// Its bytes in the translated text.
    pub fn len(self) -> usize {
        match self {
            Self::Wrap { len, .. } => len,
            _ => self.character().map_or(0, char::len_utf8),
        }
    }

    /// The bytes of the document that it repeats.
    pub fn origin(self, segment: &Segment) -> Option<Range<usize>> {
        match self {
            Self::New(_) => None,
            Self::Copied(character, at) => Some(segment.origins().range(at..at + character.len_utf8())),
            Self::Edge(Edge::Open(mark)) => Some(segment.marks()[mark].opening.clone()),
            Self::Edge(Edge::Close(mark)) => Some(segment.marks()[mark].closing.clone()),
            Self::Wrap { at, .. } => Some(segment.origins().range(at..at + 1)),
        }
    }

    /// Its character, unless it repeats markup, an escape or an entity.
    pub fn bare(self, source: &str, segment: &Segment) -> Option<char> {
        let character = self.character()?;
        self.origin(segment).is_none_or(|range| source[range].chars().eq([character])).then_some(character)
    }
}

pub(crate) fn cells(translated: &TranslatedSegment) -> Vec<Cell> {
    let mut cells = Vec::with_capacity(translated.text.len());
    for piece in &translated.pieces {
        match piece {
            Piece::Text { text } => cells.extend(translated.text[text.clone()].chars().map(Cell::New)),
            Piece::Copy { text, original } => cells.extend(
                (translated.text[text.clone()].char_indices())
                    .map(|(offset, character)| Cell::Copied(character, original.start + offset)),
            ),
            Piece::Edge(edge) => cells.push(Cell::Edge(*edge)),
        }
    }
    cells
}
