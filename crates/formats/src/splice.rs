//! Writes translated segments into the bytes of their document, for any format.

use std::ops::Range;

use neroli_text::{
    CompactRange, Edge, OffsetMap, Piece, Segment, TranslatedSegment, sort_by_numbers,
};

use crate::draft::{Draft, DraftPart};
use crate::slots::{Content, Slot, Spelling, Syntax, is_changed};

/// A translated document.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rendered {
    pub text: String,
    /// For each segment, from offsets in its [`TranslatedSegment::text`] to offsets in `text`.
    pub maps: Vec<OffsetMap>,
    /// For each segment, its bytes in `text`, with its markup.
    pub places: Vec<CompactRange>,
}

/// Copies `source`, filling the slots. A segment with no entry in `translated` stays as it is.
pub fn splice<'a>(
    source: &str,
    segments: &[Segment],
    translated: &[TranslatedSegment],
    mut slots: Vec<Slot>,
    spell: &dyn Fn(usize) -> Spelling<'a>,
) -> Rendered {
    slots.retain(
        |slot| !matches!(slot.content, Content::Segment(index) | Content::Kept(index) if index >= translated.len()),
    );
    sort_by_numbers(&mut slots, |slot| (slot.source.start(), 0));
    let mut splicer = Splicer {
        source,
        segments,
        translated,
        slots: &slots,
        spell: &|index| spell(index),
        text: String::with_capacity(source.len()),
        maps: vec![OffsetMap::default(); segments.len()],
        places: vec![CompactRange::default(); segments.len()],
    };
    splicer.write();
    Rendered {
        text: splicer.text,
        maps: splicer.maps,
        places: splicer.places,
    }
}

struct Splicer<'a> {
    source: &'a str,
    segments: &'a [Segment],
    translated: &'a [TranslatedSegment],
    slots: &'a [Slot],
    spell: &'a dyn Fn(usize) -> Spelling<'a>,
    text: String,
    maps: Vec<OffsetMap>,
    places: Vec<CompactRange>,
}

/// What is still to be written. Segments nest as deeply as a document likes, so these are kept on a stack.
enum Step<'a> {
    /// Bytes of the document, with the slots among them from the one with index `slot` on.
    Source {
        range: Range<usize>,
        slot: usize,
    },
    /// The pieces of a segment from `piece` on.
    Pieces {
        within: Within<'a>,
        piece: usize,
    },
    /// The parts of a segment's draft from `part` on.
    Draft {
        segment: usize,
        draft: Draft,
        part: usize,
        next_slot: usize,
    },
    /// The rest of a `Copy`.
    Copy {
        within: Within<'a>,
        original: Range<usize>,
    },
    EndOfSegment {
        segment: usize,
        start: usize,
    },
    /// The end of an atom or another indivisible character, `len` bytes long in its segment.
    EndOfCharacter {
        segment: usize,
        len: usize,
        start: usize,
        terminator: &'static str,
    },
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
        let mut steps = vec![Step::Source {
            range: 0..self.source.len(),
            slot: 0,
        }];
        while let Some(step) = steps.pop() {
            match step {
                Step::Source { range, slot } => self.write_source(range, slot, &mut steps),
                Step::Pieces { within, piece } => self.write_piece(within, piece, &mut steps),
                Step::Draft {
                    segment,
                    draft,
                    part,
                    next_slot,
                } => self.write_draft(segment, draft, part, next_slot, &mut steps),
                Step::Copy { within, original } => self.write_copy(within, original, &mut steps),
                Step::EndOfSegment { segment, start } => {
                    self.places[segment] = (start..self.text.len()).into()
                }
                Step::EndOfCharacter {
                    segment,
                    len,
                    start,
                    terminator,
                } => {
                    self.text += terminator;
                    self.maps[segment].push_whole(len, start..self.text.len());
                }
            }
        }
    }

    fn write_source(&mut self, range: Range<usize>, first: usize, steps: &mut Vec<Step<'a>>) {
        let index =
            first + self.slots[first..].partition_point(|slot| slot.source.start() < range.start);
        // An empty slot at the end of a segment's markup belongs to what follows the segment.
        let is_inside = |slot: &&Slot| {
            slot.source.end() <= range.end && (steps.is_empty() || slot.source.start() < range.end)
        };
        let Some(slot) = self.slots.get(index).filter(is_inside) else {
            self.text += &self.source[range];
            return;
        };
        self.text += &self.source[range.start..slot.source.start()];
        steps.push(Step::Source {
            range: slot.source.end()..range.end,
            slot: index + 1,
        });
        let start = self.text.len();
        if let Content::Segment(segment) | Content::Kept(segment) = slot.content {
            steps.push(Step::EndOfSegment { segment, start });
        }
        match slot.content {
            Content::Literal(ref text) => self.text += text,
            Content::Segment(segment) => match (self.spell)(segment) {
                Spelling::Draft(draft) => steps.push(Step::Draft {
                    segment,
                    draft,
                    part: 0,
                    next_slot: index + 1,
                }),
                Spelling::Escaped(syntax) => {
                    let changed = is_changed(&self.segments[segment], &self.translated[segment]);
                    if changed {
                        self.text += syntax.delimiter();
                    }
                    let within = Within {
                        segment,
                        syntax,
                        changed,
                        next_slot: index + 1,
                    };
                    steps.push(Step::Pieces { within, piece: 0 });
                }
            },
            Content::Kept(segment) => {
                self.text += &self.source[slot.source.range()];
                self.maps[segment]
                    .push_whole(self.translated[segment].text.len(), start..self.text.len());
            }
        }
    }

    fn write_draft(
        &mut self,
        segment: usize,
        draft: Draft,
        first: usize,
        next_slot: usize,
        steps: &mut Vec<Step<'a>>,
    ) {
        for part in first..draft.parts.len() {
            let start = self.text.len();
            match draft.parts[part] {
                DraftPart::Plain(text) => {
                    self.text += &draft.text[text.range()];
                    self.maps[segment].push_linear(start..self.text.len());
                }
                DraftPart::Spelt { len, text } => {
                    self.text += &draft.text[text.range()];
                    self.maps[segment].push_whole(len as usize, start..self.text.len());
                }
                DraftPart::Source { len, source } => {
                    steps.push(Step::Draft {
                        segment,
                        draft,
                        part: part + 1,
                        next_slot,
                    });
                    steps.push(Step::EndOfCharacter {
                        segment,
                        len: len as usize,
                        start,
                        terminator: "",
                    });
                    steps.push(Step::Source {
                        range: source.range(),
                        slot: next_slot,
                    });
                    return;
                }
            }
        }
    }

    fn write_piece(&mut self, within: Within<'a>, index: usize, steps: &mut Vec<Step<'a>>) {
        let (marks, translated) = (
            self.segments[within.segment].marks(),
            &self.translated[within.segment],
        );
        let Some(piece) = translated.pieces.get(index) else {
            if within.changed {
                self.text += within.syntax.delimiter();
            }
            return;
        };
        steps.push(Step::Pieces {
            within,
            piece: index + 1,
        });
        let slot = within.next_slot;
        match piece {
            Piece::Text { text } => {
                for character in translated.text[text].chars() {
                    self.write_character(
                        within.segment,
                        character,
                        within.syntax.escape(character),
                    );
                }
            }
            Piece::Copy { original, .. } => steps.push(Step::Copy { within, original }),
            Piece::Edge(Edge::Open(mark)) => steps.push(Step::Source {
                range: marks[mark].opening.clone(),
                slot,
            }),
            Piece::Edge(Edge::Close(mark)) => steps.push(Step::Source {
                range: marks[mark].closing.clone(),
                slot,
            }),
        }
    }

    fn write_copy(
        &mut self,
        within: Within<'a>,
        original: Range<usize>,
        steps: &mut Vec<Step<'a>>,
    ) {
        let segment = &self.segments[within.segment];
        for (offset, character) in segment.text()[original.clone()].char_indices() {
            let (start, len) = (original.start + offset, character.len_utf8());
            let range = segment.origins().range(start..start + len);
            if self.source[range.clone()] == segment.text()[start..start + len] {
                let escape = within
                    .syntax
                    .escape_moved(character)
                    .filter(|_| within.changed);
                self.write_character(within.segment, character, escape);
            } else {
                steps.push(Step::Copy {
                    within,
                    original: start + len..original.end,
                });
                let terminator = if within.changed {
                    within.syntax.terminator(&self.source[range.clone()])
                } else {
                    ""
                };
                steps.push(Step::EndOfCharacter {
                    segment: within.segment,
                    len,
                    start: self.text.len(),
                    terminator,
                });
                steps.push(Step::Source {
                    range,
                    slot: within.next_slot,
                });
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
