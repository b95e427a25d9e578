//! The steps in which a translated segment is written.

use std::ops::Range;

use smallvec::SmallVec;

use crate::offsets::narrow;

/// Where a mark, given by its index, opens or closes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    Open(usize),
    Close(usize),
}

/// One step in writing a translated segment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    /// New text, which the format must escape.
    Text {
        text: Range<usize>,
    },
    /// A part of the source segment's text that stays as it is, with no edge inside. The format writes the
    /// document's own bytes for it. Atoms, text without words and line ends always come back this way.
    Copy {
        text: Range<usize>,
        original: Range<usize>,
    },
    Edge(Edge),
}

/// A list of pieces whose `text` ranges tile a text, which lets each be kept in 12 bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pieces(SmallVec<[Packed; 1]>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Packed {
    text_end: u32,
    kind: PackedKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum PackedKind {
    Text,
    Copy { original_start: u32 },
    Open(u32),
    Close(u32),
}

impl Pieces {
    /// Adds a piece, whose text must start where that of the last one ends. New text joins any just before it.
    pub fn push(&mut self, piece: Piece) {
        let (text_end, kind) = match piece {
            Piece::Text { text } => (text.end, PackedKind::Text),
            Piece::Copy { text, original } => (
                text.end,
                PackedKind::Copy {
                    original_start: narrow(original.start),
                },
            ),
            Piece::Edge(Edge::Open(mark)) => (
                self.text_start(self.0.len()),
                PackedKind::Open(narrow(mark)),
            ),
            Piece::Edge(Edge::Close(mark)) => (
                self.text_start(self.0.len()),
                PackedKind::Close(narrow(mark)),
            ),
        };
        let packed = Packed {
            text_end: narrow(text_end),
            kind,
        };
        match self.0.last_mut() {
            Some(last) if last.kind == PackedKind::Text && kind == PackedKind::Text => {
                *last = packed
            }
            _ => self.0.push(packed),
        }
    }

    pub fn get(&self, index: usize) -> Option<Piece> {
        let packed = self.0.get(index)?;
        let text = self.text_start(index)..packed.text_end as usize;
        Some(match packed.kind {
            PackedKind::Text => Piece::Text { text },
            PackedKind::Copy { original_start } => Piece::Copy {
                original: original_start as usize..original_start as usize + text.len(),
                text,
            },
            PackedKind::Open(mark) => Piece::Edge(Edge::Open(mark as usize)),
            PackedKind::Close(mark) => Piece::Edge(Edge::Close(mark as usize)),
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = Piece> {
        (0..).map_while(|index| self.get(index))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn shrink_to_fit(&mut self) {
        self.0.shrink_to_fit();
    }

    fn text_start(&self, index: usize) -> usize {
        self.0[..index]
            .last()
            .map_or(0, |before| before.text_end as usize)
    }
}

impl Extend<Piece> for Pieces {
    fn extend<I: IntoIterator<Item = Piece>>(&mut self, pieces: I) {
        pieces.into_iter().for_each(|piece| self.push(piece));
    }
}
