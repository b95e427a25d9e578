//! What a document format hands to translation, and what it gets back.

use std::ops::Range;

use compact_str::CompactString;

use crate::offsets::OffsetMap;
use crate::pieces::{Edge, Piece, Pieces};

/// What stands in a segment's text for an atom.
pub const ATOM: char = '\u{FFFC}';

/// Running text from a document, with *marks* (spans such as bold or a link, which follow their words) and *atoms*
/// (things copied unchanged, such as inline code). It is split into sentences later, and none crosses a line end.
///
/// Build it in document order. All `source` ranges are bytes of the document.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Segment {
    text: CompactString,
    origins: OffsetMap,
    markup: Option<Box<Markup>>,
}

/// What most segments do without.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Markup {
    marks: Vec<Mark>,
    edges: Vec<Edge>,
    open: Vec<usize>,
    numbers: Vec<(usize, Option<u8>)>,
    has_initial: bool,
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

/// A segment after translation. Each mark opens once and closes once, inside the same marks as before, and each atom
/// is in exactly one `Copy`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TranslatedSegment {
    pub text: String,
    /// The `text` ranges of these tile `text`.
    pub pieces: Pieces,
}

impl Segment {
    /// Adds text that has the length and the character boundaries of its bytes in the document, from `source` on.
    pub fn push_text(&mut self, text: &str, source: usize) {
        self.text.push_str(text);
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

    /// Says that the atom at this offset stands for a number, as `%d` does. Offsets must rise. The words around it are
    /// to agree with the `sample`, if there is one.
    pub fn set_number(&mut self, at: usize, sample: Option<u8>) {
        self.markup
            .get_or_insert_default()
            .numbers
            .push((at, sample));
    }

    /// What was set for the atom at this offset, if it is a number.
    pub fn number(&self, at: usize) -> Option<Option<u8>> {
        let numbers = &self.markup.as_ref()?.numbers;
        Some(numbers[numbers.binary_search_by_key(&at, |&(own, _)| own).ok()?].1)
    }

    /// Says that the mark around its first letter is for looks, not for stress. If that letter is all that it holds,
    /// it is then a drop cap, even where the letter is a whole word.
    pub fn set_initial(&mut self) {
        self.markup.get_or_insert_default().has_initial = true;
    }

    /// Whether that was said.
    pub fn has_initial(&self) -> bool {
        self.markup
            .as_ref()
            .is_some_and(|markup| markup.has_initial)
    }

    /// Whether it is just a stretch of its document, with nothing decoded or left out.
    pub fn is_plain(&self) -> bool {
        self.markup.is_none() && self.origins.is_linear()
    }

    /// Opens a mark, and returns its index. It must be closed before the segment is translated.
    pub fn open(&mut self, opening: Range<usize>) -> usize {
        let markup = self.markup.get_or_insert_default();
        let (index, at) = (markup.marks.len(), self.text.len());
        markup.marks.push(Mark {
            text: at..at,
            closing: opening.end..opening.end,
            opening,
        });
        markup.edges.push(Edge::Open(index));
        markup.open.push(index);
        index
    }

    /// Closes the innermost open mark, if there is one.
    pub fn close(&mut self, closing: Range<usize>) {
        if let Some(markup) = &mut self.markup
            && let Some(index) = markup.open.pop()
        {
            (markup.marks[index].text.end, markup.marks[index].closing) =
                (self.text.len(), closing);
            markup.edges.push(Edge::Close(index));
        }
    }

    /// The same segment in a document that has `distance` more bytes before it.
    pub fn shifted(mut self, distance: usize) -> Self {
        self.origins.shift(distance);
        let marks = self.markup.iter_mut().flat_map(|markup| &mut markup.marks);
        for range in marks.flat_map(|mark| [&mut mark.opening, &mut mark.closing]) {
            *range = range.start + distance..range.end + distance;
        }
        self
    }

    /// Gives back the room that was kept for more.
    pub fn shrink_to_fit(&mut self) {
        self.text.shrink_to_fit();
        self.origins.shrink_to_fit();
        if let Some(markup) = &mut self.markup {
            markup.marks.shrink_to_fit();
            markup.edges.shrink_to_fit();
            markup.open.shrink_to_fit();
        }
    }

    /// The part of the document that it was made from.
    pub fn extent(&self) -> Range<usize> {
        let text = self.origins.range(0..self.text.len());
        match (self.marks().first(), self.edges().last()) {
            (Some(first), Some(&(Edge::Open(last) | Edge::Close(last)))) => {
                text.start.min(first.opening.start)..text.end.max(self.marks()[last].closing.end)
            }
            _ => text,
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// From offsets in the text to offsets in the document.
    pub fn origins(&self) -> &OffsetMap {
        &self.origins
    }

    pub fn marks(&self) -> &[Mark] {
        self.markup.as_ref().map_or(&[], |markup| &markup.marks)
    }

    /// The edges of the marks, in document order.
    pub fn edges(&self) -> &[Edge] {
        self.markup.as_ref().map_or(&[], |markup| &markup.edges)
    }

    /// The offset of an edge in the text.
    pub fn position(&self, edge: Edge) -> usize {
        match edge {
            Edge::Open(mark) => self.marks()[mark].text.start,
            Edge::Close(mark) => self.marks()[mark].text.end,
        }
    }

    /// The indices of the edges inside `sentence`, and those at its ends whose marks cover only part of it.
    pub fn inner_edges(&self, sentence: &Range<usize>) -> Range<usize> {
        let edges = self.edges();
        let first_from = |at: usize| edges.partition_point(|&edge| self.position(edge) < at);
        let is_inside = |at: usize| sentence.start < at && at < sentence.end;
        let strictly = first_from(sentence.start + 1)..first_from(sentence.end);
        let opens_part = |&index: &usize| matches!(edges[index], Edge::Open(mark) if is_inside(self.marks()[mark].text.end));
        let closes_part = |&index: &usize| matches!(edges[index], Edge::Close(mark) if is_inside(self.marks()[mark].text.start));
        let start = (first_from(sentence.start)..strictly.start)
            .find(opens_part)
            .unwrap_or(strictly.start);
        start
            ..(strictly.end..first_from(sentence.end + 1))
                .rfind(closes_part)
                .map_or(strictly.end, |last| last + 1)
    }

    /// What a translation that changes nothing gives.
    pub fn untranslated(&self) -> TranslatedSegment {
        let mut translated = TranslatedSegment::default();
        translated.copy(self, 0..self.text.len(), self.edges());
        translated
    }
}

impl TranslatedSegment {
    /// Adds new text.
    pub fn push_text(&mut self, text: &str) {
        let start = self.text.len();
        self.text += text;
        if !text.is_empty() {
            self.pieces.push(Piece::Text {
                text: start..self.text.len(),
            });
        }
    }

    /// Adds a part of `segment` unchanged, with those of its `edges` that lie in that part.
    pub fn copy(&mut self, segment: &Segment, mut original: Range<usize>, edges: &[Edge]) {
        for edge in edges.iter().copied().map(Some).chain([None]) {
            let end = edge.map_or(original.end, |edge| {
                segment.position(edge).clamp(original.start, original.end)
            });
            if end > original.start {
                let start = self.text.len();
                self.text += &segment.text[original.start..end];
                self.pieces.push(Piece::Copy {
                    text: start..self.text.len(),
                    original: original.start..end,
                });
                original.start = end;
            }
            self.pieces.extend(edge.map(Piece::Edge));
        }
    }
}
