//! Changes to a text that keep track of its offsets.

use std::ops::Range;

use neroli_text::{OffsetMap, sort_by_numbers};

use crate::translation::Translation;

/// Replaces a range with new text.
pub(crate) type Edit = (Range<usize>, String);

#[derive(Default)]
pub(crate) struct Rewritten {
    pub text: String,
    /// From old offsets to new ones.
    pub forward: OffsetMap,
    /// From new offsets to old ones.
    pub backward: OffsetMap,
    /// Where each edit's text went, in the order given.
    pub places: Vec<Range<usize>>,
}

/// Applies `edits`. One that overlaps an earlier one replaces only what is left of its range.
pub(crate) fn rewrite(text: &str, edits: &[Edit]) -> Rewritten {
    let mut order: Vec<usize> = (0..edits.len()).collect();
    sort_by_numbers(&mut order, |&index| {
        (edits[index].0.start, edits[index].0.end)
    });
    let mut new = Rewritten {
        places: vec![0..0; edits.len()],
        ..Rewritten::default()
    };
    let mut done = 0;
    for index in order {
        let (range, replacement) = &edits[index];
        let range = range.start.max(done)..range.end.max(done);
        new.keep(text, done..range.start);
        let place = new.text.len()..new.text.len() + replacement.len();
        new.text += replacement;
        new.forward.push_whole(range.len(), place.clone());
        new.backward.push_whole(place.len(), range.clone());
        (new.places[index], done) = (place, range.end);
    }
    new.keep(text, done..text.len());
    new
}

impl Rewritten {
    fn keep(&mut self, text: &str, range: Range<usize>) {
        self.forward
            .push_linear(self.text.len()..self.text.len() + range.len());
        self.backward.push_linear(range.clone());
        self.text += &text[range];
    }
}

/// Moves token boundaries through `map`, so that they tile the `len` bytes on its other side.
pub(super) fn move_boundaries(boundaries: &mut [usize], map: &OffsetMap, len: usize) {
    let old_len = boundaries[boundaries.len() - 1];
    for boundary in &mut boundaries[1..] {
        *boundary = if *boundary == old_len {
            len
        } else if *boundary == 0 {
            0
        } else {
            map.end(*boundary)
        };
    }
}

/// Applies `edits` to a translation and its tokens, and returns where each edit's text went.
pub(super) fn edit(translation: &mut Translation, edits: &[Edit]) -> Vec<Range<usize>> {
    if edits.is_empty() {
        return Vec::new();
    }
    let new = rewrite(&translation.text, edits);
    move_boundaries(&mut translation.boundaries, &new.forward, new.text.len());
    translation.text = new.text;
    new.places
}
