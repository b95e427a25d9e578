//! What a document format hands to translation, and what it gets back.

use std::ops::Range;

use crate::OffsetMap;

/// What stands in a segment's text for an atom.
pub const ATOM: char = '\u{FFFC}';

/// Running text from a document, with *marks* (spans such as bold or a link, which follow their words) and *atoms*
/// (things copied unchanged, such as inline code). It is split into sentences later, and none crosses a line end.
///
/// Build it in document order. All `source` ranges are bytes of the document.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Segment {
    text: String,
    origins: OffsetMap,
    marks: Vec<Mark>,
    edges: Vec<Edge>,
    open: Vec<usize>,
    numbers: Vec<usize>,
}

/// A span of a segment. One with no text, such as a comment or an anchor, stays beside its neighbouring word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    /// Its part of the segment's text.
    pub text: Range<usize>,
    /// What opens it in the document.
    pub opening: Range<usize>,
    /// What closes it in the document. It may be empty.
    pub closing: Range<usize>,
}

/// Where a mark, given by its index, opens or closes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    Open(usize),
    Close(usize),
}

/// A segment after translation. Each mark opens once and closes once, inside the same marks as before, and each atom
/// is in exactly one `Copy`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TranslatedSegment {
    pub text: String,
    /// The `text` ranges of these tile `text`.
    pub pieces: Vec<Piece>,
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

impl Segment {
    /// Adds text that has the length and the character boundaries of its bytes in the document, from `source` on.
    pub fn push_text(&mut self, text: &str, source: usize) {
        self.text += text;
        self.origins.push_linear(source..source + text.len());
    }

    /// Adds one character that the document spells in another way: an entity, an escape, a line break's tag.
    pub fn push_decoded(&mut self, character: char, source: Range<usize>) {
        self.text.push(character);
        self.origins.push_whole(character.len_utf8(), source);
    }

    /// Adds an atom.
    pub fn push_atom(&mut self, source: Range<usize>) {
        self.push_decoded(ATOM, source);
    }

    /// Says that the atom at this offset stands for a number, as `%d` does. Offsets must rise.
    pub fn set_number(&mut self, at: usize) {
        self.numbers.push(at);
    }

    pub fn is_number(&self, at: usize) -> bool {
        self.numbers.binary_search(&at).is_ok()
    }

    /// Opens a mark, and returns its index. It must be closed before the segment is translated.
    pub fn open(&mut self, opening: Range<usize>) -> usize {
        let (index, at) = (self.marks.len(), self.text.len());
        self.marks.push(Mark { text: at..at, closing: opening.end..opening.end, opening });
        self.edges.push(Edge::Open(index));
        self.open.push(index);
        index
    }

    /// Closes the innermost open mark, if there is one.
    pub fn close(&mut self, closing: Range<usize>) {
        if let Some(index) = self.open.pop() {
            (self.marks[index].text.end, self.marks[index].closing) = (self.text.len(), closing);
            self.edges.push(Edge::Close(index));
        }
    }

    /// The same segment in a document that has `distance` more bytes before it.
    pub fn shifted(mut self, distance: usize) -> Self {
        self.origins.shift(distance);
        for range in self.marks.iter_mut().flat_map(|mark| [&mut mark.opening, &mut mark.closing]) {
            *range = range.start + distance..range.end + distance;
        }
        self
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// From offsets in the text to offsets in the document.
    pub fn origins(&self) -> &OffsetMap {
        &self.origins
    }

    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    /// The edges of the marks, in document order.
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// The offset of an edge in the text.
    pub fn position(&self, edge: Edge) -> usize {
        match edge {
            Edge::Open(mark) => self.marks[mark].text.start,
            Edge::Close(mark) => self.marks[mark].text.end,
        }
    }

    /// What a translation that changes nothing gives.
    pub fn untranslated(&self) -> TranslatedSegment {
        let mut translated = TranslatedSegment::default();
        translated.copy(self, 0..self.text.len(), &self.edges);
        translated
    }
}

impl TranslatedSegment {
    /// Adds new text.
    pub fn push_text(&mut self, text: &str) {
        let start = self.text.len();
        self.text += text;
        match self.pieces.last_mut() {
            _ if text.is_empty() => {}
            Some(Piece::Text { text }) => text.end = self.text.len(),
            _ => self.pieces.push(Piece::Text { text: start..self.text.len() }),
        }
    }

    /// Adds a part of `segment` unchanged, with those of its `edges` that lie in that part.
    pub fn copy(&mut self, segment: &Segment, mut original: Range<usize>, edges: &[Edge]) {
        for edge in edges.iter().copied().map(Some).chain([None]) {
            let end = edge.map_or(original.end, |edge| segment.position(edge).clamp(original.start, original.end));
            if end > original.start {
                let start = self.text.len();
                self.text += &segment.text[original.start..end];
                self.pieces.push(Piece::Copy { text: start..self.text.len(), original: original.start..end });
                original.start = end;
            }
            self.pieces.extend(edge.map(Piece::Edge));
        }
    }
}
