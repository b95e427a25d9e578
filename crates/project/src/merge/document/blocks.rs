//! Where a document has prose: its paragraphs, headings, cells and captions.

use std::ops::Range;

use neroli_formats::{Document, DocumentError, Format, Hints, LineEnds, Rendered};

use crate::merge::matching::Item;
use crate::merge::spelling::Wrapping;
use crate::merge::words::{Words, hash};

/// A whole page may be one line, which then says nothing of a block in it.
const LONGEST_SURROUNDINGS: usize = 1000;

/// An outermost segment, with those that lie in its markup, as a picture's description does.
pub(super) struct Block {
    pub place: Range<usize>,
    pub segments: Vec<usize>,
}

/// Reads a translation by the rules that its source was read by.
#[derive(Clone, Copy)]
pub(in crate::merge) struct BlockReader {
    format: Format,
    skips_fences: bool,
    line_ends: LineEnds,
}

impl BlockReader {
    pub fn new(format: Format, hints: Hints) -> Self {
        Self {
            format,
            skips_fences: hints.plain_text.skips_fences,
            line_ends: hints.plain_text.line_ends,
        }
    }

    pub(super) fn wrapping(self) -> Wrapping {
        Wrapping::of(self.format)
    }

    pub(super) fn places(self, text: &str) -> Result<Vec<Range<usize>>, DocumentError> {
        let mut hints = Hints::default();
        hints.plain_text.skips_fences = self.skips_fences;
        hints.plain_text.line_ends = self.line_ends;
        let document = Document::parse_with(text, self.format, hints.line_by_line())?;
        let rendered = document.render_untranslated(text);
        // Rendering declares UTF-8, which may shift all that follows.
        let places = if rendered.text == text {
            rendered.places.iter().map(|place| place.range()).collect()
        } else {
            document
                .segments()
                .iter()
                .map(|segment| segment.extent())
                .collect()
        };
        Ok(outermost(places)
            .into_iter()
            .map(|block| block.place)
            .collect())
    }
}

/// In order.
pub(super) fn blocks(rendered: &Rendered) -> Vec<Block> {
    outermost(rendered.places.iter().map(|place| place.range()).collect())
}

/// The same blocks in another rendering of their document.
pub(super) fn places_in(rendered: &Rendered, blocks: &[Block]) -> Vec<Range<usize>> {
    let mut done = 0;
    let mut places = Vec::new();
    for block in blocks {
        let place = rendered.places[block.segments[0]];
        places.push(place.start().max(done)..place.end().max(done));
        done = place.end().max(done);
    }
    places
}

fn outermost(places: Vec<Range<usize>>) -> Vec<Block> {
    let mut in_order: Vec<_> = places.into_iter().enumerate().collect();
    in_order.sort_by_key(|(_, place)| (place.start, std::cmp::Reverse(place.end)));
    let mut blocks: Vec<Block> = Vec::new();
    for (segment, place) in in_order {
        match blocks.last_mut() {
            Some(outer) if place.start < outer.place.end => outer.segments.push(segment),
            _ => blocks.push(Block {
                place,
                segments: vec![segment],
            }),
        }
    }
    blocks
}

/// The blocks at the `places` of a text, ready to be matched. A block's line tells a table's equal cells apart.
pub(super) fn items(text: &str, places: &[Range<usize>], wrapping: Wrapping) -> Vec<Item> {
    let mut items = Vec::new();
    let mut line = 0..0;
    let mut line_hash = 0;
    for place in places {
        if items.is_empty() || place.start > line.end {
            line.start = text[..place.start].rfind('\n').map_or(0, |at| at + 1);
            line.end = text[place.start..]
                .find('\n')
                .map_or(text.len(), |len| place.start + len);
            line_hash = hash(&text[line.clone()]);
        }
        let own = &text[place.clone()];
        let own_hash = hash(wrapping.unwrapped(own));
        let before = &text[line.start..place.start];
        let after = &text[place.end.min(line.end)..line.end];
        let is_telling =
            |part: &str| part.len() <= LONGEST_SURROUNDINGS && part.contains(char::is_alphanumeric);
        items.push(Item {
            text: own_hash,
            marks: vec![hash((line_hash, own_hash))],
            words: Words::of(own),
            surroundings: [before, after].map(|part| is_telling(part).then(|| hash(part))),
        });
    }
    items
}
