//! A translation, a character at a time.

use std::ops::Range;

use neroli_text::{Edge, Piece, Segment, TranslatedSegment, narrow};

/// The smallest part of a translation, in 8 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TranslatedInline {
    New(char),
    /// The character at this offset in the source segment.
    Copied(char, u32),
    /// The mark with this index opens.
    Open(u32),
    Close(u32),
    /// The wrap at this offset in the source segment, put back between two characters.
    Wrap(u32),
    /// The same, in place of a space.
    WrapForSpace(u32),
}

impl TranslatedInline {
    pub fn character(self) -> Option<char> {
        match self {
            Self::New(character) | Self::Copied(character, _) => Some(character),
            _ => None,
        }
    }

    pub fn is_edge(self) -> bool {
        matches!(self, Self::Open(_) | Self::Close(_))
    }

    pub fn is_moved_wrap(self) -> bool {
        matches!(self, Self::Wrap(_) | Self::WrapForSpace(_))
    }

    /// Its bytes in the translated text.
    pub fn len(self) -> usize {
        match self {
            Self::WrapForSpace(_) => 1,
            _ => self.character().map_or(0, char::len_utf8),
        }
    }

    /// The bytes of the document that it repeats.
    pub fn origin(self, segment: &Segment) -> Option<Range<usize>> {
        let of_text =
            |at: u32, len: usize| Some(segment.origins().range(at as usize..at as usize + len));
        match self {
            Self::New(_) => None,
            Self::Copied(character, at) => of_text(at, character.len_utf8()),
            Self::Open(mark) => Some(segment.marks()[mark as usize].opening.clone()),
            Self::Close(mark) => Some(segment.marks()[mark as usize].closing.clone()),
            Self::Wrap(at) | Self::WrapForSpace(at) => of_text(at, 1),
        }
    }

    /// Its character, unless it repeats markup, an escape or an entity.
    pub fn bare(self, source: &str, segment: &Segment) -> Option<char> {
        let character = self.character()?;
        self.origin(segment)
            .is_none_or(|range| source[range].chars().eq([character]))
            .then_some(character)
    }
}

pub(crate) fn lay_out(translated: &TranslatedSegment) -> Vec<TranslatedInline> {
    let mut inlines = Vec::with_capacity(translated.text.len());
    for piece in translated.pieces.iter() {
        match piece {
            Piece::Text { text } => {
                inlines.extend(translated.text[text].chars().map(TranslatedInline::New))
            }
            Piece::Copy { text, original } => inlines.extend(
                (translated.text[text].char_indices()).map(|(offset, character)| {
                    TranslatedInline::Copied(character, narrow(original.start + offset))
                }),
            ),
            Piece::Edge(Edge::Open(mark)) => inlines.push(TranslatedInline::Open(narrow(mark))),
            Piece::Edge(Edge::Close(mark)) => inlines.push(TranslatedInline::Close(narrow(mark))),
        }
    }
    inlines
}
