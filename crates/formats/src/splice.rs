//! Writes translated segments into the bytes of their document, for any format.

use std::ops::Range;

use neroli_text::{Edge, OffsetMap, Piece, Segment, TranslatedSegment};

use crate::draft::{Draft, Stroke};

/// A translated document.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rendered {
    pub text: String,
    /// For each segment, from offsets in its [`TranslatedSegment::text`] to offsets in `text`.
    pub maps: Vec<OffsetMap>,
}

/// How a format spells text in one kind of place.
pub(crate) trait Syntax {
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

/// A part of the document that is written anew. Slots do not overlap, except that one may lie within the markup or
/// an atom of a segment, as an attribute does.
pub(crate) struct Slot<'a> {
    pub source: Range<usize>,
    pub content: Content<'a>,
}

pub(crate) enum Content<'a> {
    /// The segment with this index.
    Segment(usize, &'a dyn Syntax),
    /// The segment with this index, spelt already.
    Draft(usize, Draft),
    Literal(String),
}

/// The part of the document that a segment was made from.
pub(crate) fn extent(segment: &Segment) -> Range<usize> {
    let text = segment.origins().range(0..segment.text().len());
    segment.marks().iter().fold(text, |all, mark| all.start.min(mark.opening.start)..all.end.max(mark.closing.end))
}

/// Copies `source`, filling the slots. A segment with no entry in `translated` stays as it is.
pub(crate) fn splice(
    source: &str,
    segments: &[Segment],
    translated: &[TranslatedSegment],
    mut slots: Vec<Slot>,
) -> Rendered {
    slots.retain(|slot| !matches!(slot.content, Content::Segment(index, _) if index >= translated.len()));
    slots.sort_by_key(|slot| slot.source.start);
    let mut splicer = Splicer {
        source,
        segments,
        translated,
        slots: &slots,
        text: String::with_capacity(source.len()),
        maps: vec![OffsetMap::default(); segments.len()],
    };
    splicer.write();
    Rendered { text: splicer.text, maps: splicer.maps }
}

struct Splicer<'a> {
    source: &'a str,
    segments: &'a [Segment],
    translated: &'a [TranslatedSegment],
    slots: &'a [Slot<'a>],
    text: String,
    maps: Vec<OffsetMap>,
}

/// What is still to be written. Segments nest as deeply as a document likes, so these are kept on a stack.
enum Step<'a> {
    /// Bytes of the document, with the slots among them from the one with index `slot` on.
    Source { range: Range<usize>, slot: usize },
    /// The pieces of a segment from `piece` on.
    Pieces { within: Within<'a>, piece: usize },
    /// These strokes of a segment's draft.
    Strokes { segment: usize, text: &'a str, strokes: &'a [Stroke], next_slot: usize },
    /// The rest of a `Copy`.
    Copy { within: Within<'a>, original: Range<usize> },
    /// The end of an atom or another indivisible character, `len` bytes long in its segment.
    EndOfCharacter { segment: usize, len: usize, start: usize, terminator: &'static str },
}

/// The segment that is being written.
#[derive(Clone, Copy)]
struct Within<'a> {
    segment: usize,
    syntax: &'a dyn Syntax,
    changed: bool,
    /// The first slot that may lie inside it.
    next_slot: usize,
}

impl<'a> Splicer<'a> {
    fn write(&mut self) {
        let mut steps = vec![Step::Source { range: 0..self.source.len(), slot: 0 }];
        while let Some(step) = steps.pop() {
            match step {
                Step::Source { range, slot } => self.write_source(range, slot, &mut steps),
                Step::Pieces { within, piece } => self.write_piece(within, piece, &mut steps),
                Step::Strokes { segment, text, strokes, next_slot } => {
                    self.write_stroke(segment, text, strokes, next_slot, &mut steps)
                }
                Step::Copy { within, original } => self.write_copy(within, original, &mut steps),
                Step::EndOfCharacter { segment, len, start, terminator } => {
                    self.text += terminator;
                    self.maps[segment].push_whole(len, start..self.text.len());
                }
            }
        }
    }

    fn write_source(&mut self, range: Range<usize>, first: usize, steps: &mut Vec<Step<'a>>) {
        let index = first + self.slots[first..].partition_point(|slot| slot.source.start < range.start);
        let Some(slot) = self.slots.get(index).filter(|slot| slot.source.end <= range.end) else {
            self.text += &self.source[range];
            return;
        };
        self.text += &self.source[range.start..slot.source.start];
        steps.push(Step::Source { range: slot.source.end..range.end, slot: index + 1 });
        match slot.content {
            Content::Literal(ref text) => self.text += text,
            Content::Draft(segment, Draft { ref text, ref strokes }) => {
                steps.push(Step::Strokes { segment, text, strokes, next_slot: index + 1 })
            }
            Content::Segment(segment, syntax) => {
                let changed = is_changed(&self.segments[segment], &self.translated[segment]);
                if changed {
                    self.text += syntax.delimiter();
                }
                let within = Within { segment, syntax, changed, next_slot: index + 1 };
                steps.push(Step::Pieces { within, piece: 0 });
            }
        }
    }

    fn write_stroke(
        &mut self,
        segment: usize,
        text: &'a str,
        strokes: &'a [Stroke],
        next_slot: usize,
        steps: &mut Vec<Step<'a>>,
    ) {
        let [stroke, strokes @ ..] = strokes else { return };
        steps.push(Step::Strokes { segment, text, strokes, next_slot });
        let start = self.text.len();
        match stroke {
            Stroke::Plain(part) => {
                self.text += &text[part.clone()];
                self.maps[segment].push_linear(start..self.text.len());
            }
            Stroke::Spelt { len, text: part } => {
                self.text += &text[part.clone()];
                self.maps[segment].push_whole(*len, start..self.text.len());
            }
            Stroke::Source { len, source } => {
                steps.push(Step::EndOfCharacter { segment, len: *len, start, terminator: "" });
                steps.push(Step::Source { range: source.clone(), slot: next_slot });
            }
        }
    }

    fn write_piece(&mut self, within: Within<'a>, index: usize, steps: &mut Vec<Step<'a>>) {
        let (marks, translated) = (self.segments[within.segment].marks(), &self.translated[within.segment]);
        let Some(piece) = translated.pieces.get(index) else {
            if within.changed {
                self.text += within.syntax.delimiter();
            }
            return;
        };
        steps.push(Step::Pieces { within, piece: index + 1 });
        let slot = within.next_slot;
        match piece {
            Piece::Text { text } => {
                for character in translated.text[text.clone()].chars() {
                    self.write_character(within.segment, character, within.syntax.escape(character));
                }
            }
            Piece::Copy { original, .. } => steps.push(Step::Copy { within, original: original.clone() }),
            Piece::Edge(Edge::Open(mark)) => steps.push(Step::Source { range: marks[*mark].opening.clone(), slot }),
            Piece::Edge(Edge::Close(mark)) => steps.push(Step::Source { range: marks[*mark].closing.clone(), slot }),
        }
    }

    fn write_copy(&mut self, within: Within<'a>, original: Range<usize>, steps: &mut Vec<Step<'a>>) {
        let segment = &self.segments[within.segment];
        for (offset, character) in segment.text()[original.clone()].char_indices() {
            let (start, len) = (original.start + offset, character.len_utf8());
            let range = segment.origins().range(start..start + len);
            if self.source[range.clone()] == segment.text()[start..start + len] {
                let escape = within.syntax.escape_moved(character).filter(|_| within.changed);
                self.write_character(within.segment, character, escape);
            } else {
                steps.push(Step::Copy { within, original: start + len..original.end });
                let terminator =
                    if within.changed { within.syntax.terminator(&self.source[range.clone()]) } else { "" };
                steps.push(Step::EndOfCharacter { segment: within.segment, len, start: self.text.len(), terminator });
                steps.push(Step::Source { range, slot: within.next_slot });
                return;
            }
        }
    }

    fn write_character(&mut self, segment: usize, character: char, escape: Option<&str>) {
        let start = self.text.len();
        if let Some(escape) = escape {
            self.text += escape;
            self.maps[segment].push_whole(character.len_utf8(), start..self.text.len());
        } else {
            self.text.push(character);
            self.maps[segment].push_linear(start..self.text.len());
        }
    }
}

/// Whether `translated` is anything but the whole of `segment`, copied in order with its edges in their places.
pub(crate) fn is_changed(segment: &Segment, translated: &TranslatedSegment) -> bool {
    let (mut at, mut edges) = (0, segment.edges().iter());
    let in_place = translated.pieces.iter().all(|piece| match piece {
        Piece::Text { .. } => false,
        Piece::Copy { original, .. } => std::mem::replace(&mut at, original.end) == original.start,
        Piece::Edge(edge) => edges.next() == Some(edge) && segment.position(*edge) == at,
    });
    !in_place || at != segment.text().len()
}
