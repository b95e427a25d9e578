//! What a format tells the splicer: where to write, and how to spell it.

use std::borrow::Cow;
use std::ops::Range;

use neroli_text::{CompactRange, Piece, Segment, TranslatedSegment};

use crate::draft::Draft;

/// What a format keeps of a document that it has read, to put the translations back.
pub trait DocumentWriter: std::fmt::Debug + Send + Sync {
    /// The parts of the document that are written anew. By default, each segment is written where it stood.
    fn slots(
        &self,
        segments: &[Segment],
        _translated: &[TranslatedSegment],
        _target_language: Option<&str>,
    ) -> Vec<Slot> {
        in_place(segments)
    }

    /// How to write the translation of the segment with this index.
    fn spell(
        &self,
        index: usize,
        source: &str,
        segment: &Segment,
        translated: &TranslatedSegment,
    ) -> Spelling<'_>;
}

/// How a format spells text in one kind of place.
pub trait Syntax {
    /// What to write for a character of new text, if not the character itself.
    fn escape(&self, character: char) -> Option<&'static str>;

    /// What to write for a character that is copied to a new place, where it could join its neighbours into markup.
    /// It is asked only about characters that the document spells as themselves.
    fn escape_moved(&self, _character: char) -> Option<&'static str> {
        None
    }

    /// What must follow another spelling of a character, when it is copied to a new place, to end that spelling.
    fn terminator(&self, _spelling: &str) -> &'static str {
        ""
    }

    /// What to put around a segment that has changed.
    fn delimiter(&self) -> &'static str {
        ""
    }
}

/// How to write one translated segment. It is asked for when its turn comes, so that few drafts exist at a time.
pub enum Spelling<'a> {
    /// A character at a time.
    Escaped(&'a dyn Syntax),
    Draft(Draft),
}

/// A part of the document that is written anew. Slots do not overlap, except that one may lie within the markup or
/// an atom of a segment, as an attribute does.
pub struct Slot {
    pub source: CompactRange,
    pub content: Content,
}

pub enum Content {
    /// The segment with this index.
    Segment(usize),
    /// The document's own bytes, to which the offsets of that segment lead.
    Kept(usize),
    Literal(Cow<'static, str>),
}

impl Slot {
    pub fn new(source: Range<usize>, content: Content) -> Self {
        Self {
            source: source.into(),
            content,
        }
    }

    pub fn literal(source: Range<usize>, text: impl Into<Cow<'static, str>>) -> Self {
        Self::new(source, Content::Literal(text.into()))
    }
}

/// A slot for each segment, in the place that it came from.
pub fn in_place(segments: &[Segment]) -> Vec<Slot> {
    segments
        .iter()
        .enumerate()
        .map(|(index, segment)| Slot::new(segment.extent(), Content::Segment(index)))
        .collect()
}

/// Whether `translated` is anything but the whole of `segment`, copied in order with its edges in their places.
pub fn is_changed(segment: &Segment, translated: &TranslatedSegment) -> bool {
    let (mut at, mut edges) = (0, segment.edges().iter());
    let in_place = translated.pieces.iter().all(|piece| match piece {
        Piece::Text { .. } => false,
        Piece::Copy { original, .. } => std::mem::replace(&mut at, original.end) == original.start,
        Piece::Edge(edge) => edges.next() == Some(&edge) && segment.position(edge) == at,
    });
    !in_place || at != segment.text().len()
}

/// Whether any of the segments that start in a `part` of the document is changed. They must be in order.
pub fn is_any_changed(
    segments: &[Segment],
    translated: &[TranslatedSegment],
    part: &Range<usize>,
) -> bool {
    let first = segments.partition_point(|segment| segment.extent().start < part.start);
    let pairs = segments[first..]
        .iter()
        .zip(translated.get(first..).unwrap_or_default());
    pairs
        .take_while(|(segment, _)| segment.extent().start < part.end)
        .any(|(one, other)| is_changed(one, other))
}
