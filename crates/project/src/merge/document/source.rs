//! Finds the recorded passages in a document's new source.

use std::ops::Range;

use super::blocks::items;
use crate::merge::diff::{changes, starts, unchanged};
use crate::merge::matching::{Item, Matching};
use crate::merge::record::Passage;
use crate::merge::spelling::Wrapping;

/// Pairs prose with the same or a similar source, and markup with the same source between the same neighbours.
pub(super) fn match_passages(old: &[Passage], new: &[Passage], wrapping: Wrapping) -> Matching {
    let (old_prose, old_items) = prose(old, wrapping);
    let (new_prose, new_items) = prose(new, wrapping);
    let of_prose = Matching::find(&old_items, &new_items);
    let in_all =
        |(old_index, new_index): (usize, usize)| (old_prose[old_index], new_prose[new_index]);

    let mut matching = Matching::empty(old.len(), new.len());
    for (old_index, new_index) in of_prose.pairs().map(in_all) {
        matching.pair(old_index, new_index);
    }
    let (mut old_start, mut new_start) = (0, 0);
    for (old_end, new_end) in of_prose
        .pairs_in_order()
        .into_iter()
        .map(in_all)
        .chain([(old.len(), new.len())])
    {
        let differences = changes(
            shapes(&old[old_start..old_end]),
            shapes(&new[new_start..new_end]),
        );
        for (old_place, new_place) in unchanged(&differences, old_end - old_start) {
            if old[old_start + old_place].markup {
                matching.pair(old_start + old_place, new_start + new_place);
            }
        }
        (old_start, new_start) = (old_end + 1, new_end + 1);
    }
    matching
}

/// The markup's sources, with `None` for any prose.
fn shapes(passages: &[Passage]) -> impl Iterator<Item = Option<&str>> {
    passages
        .iter()
        .map(|passage| passage.markup.then_some(passage.source.as_str()))
}

/// The indices of the prose, and an item for each.
fn prose(passages: &[Passage], wrapping: Wrapping) -> (Vec<usize>, Vec<Item>) {
    let sources = || passages.iter().map(|passage| passage.source.as_str());
    let offsets = starts(sources());
    let indices: Vec<usize> = (0..passages.len())
        .filter(|&index| !passages[index].markup)
        .collect();
    let places: Vec<Range<usize>> = indices
        .iter()
        .map(|&index| offsets[index]..offsets[index + 1])
        .collect();
    (
        indices,
        items(&sources().collect::<String>(), &places, wrapping),
    )
}
