//! Which blocks of the output stand for which blocks of the recorded text.

use std::ops::Range;

use super::blocks::items;
use crate::merge::diff::Change;
use crate::merge::matching::{Item, Matching};
use crate::merge::spelling::Wrapping;
use crate::merge::words::Words;

/// How alike fewer blocks must be to the ones that stood in their place, to count as those joined.
const LIKENESS_OF_JOINED: f32 = 0.2;

/// How alike two blocks must be to be the same one for sure. A sentence that is split off a block may be less alike.
const LIKENESS_OF_SURE: f32 = 0.45;

/// A block of this many words is told by half of them, even if its neighbour has the others too.
const MANY_WORDS: usize = 6;

/// A text, and its blocks.
pub(super) struct Side<'a> {
    pub text: &'a str,
    pub places: Vec<Range<usize>>,
    pub items: Vec<Item>,
}

impl<'a> Side<'a> {
    pub fn new(text: &'a str, places: Vec<Range<usize>>, wrapping: Wrapping) -> Self {
        Self {
            text,
            items: items(text, &places, wrapping),
            places,
        }
    }

    /// The bytes of one or more blocks.
    pub fn range(&self, blocks: &Range<usize>) -> Range<usize> {
        self.places[blocks.start].start..self.places[blocks.end - 1].end
    }

    /// The bytes from the block before these to the one after them. There may be no blocks.
    pub fn around(&self, blocks: &Range<usize>) -> Range<usize> {
        let start = self.places[..blocks.start]
            .last()
            .map_or(0, |place| place.end);
        start
            ..self
                .places
                .get(blocks.end)
                .map_or(self.text.len(), |place| place.start)
    }
}

/// As [`find`], for blocks that are one line each and have nothing between them.
pub(in crate::merge) fn link_lines(
    old: impl Iterator<Item = String>,
    new: impl Iterator<Item = String>,
) -> Vec<Change> {
    let ((old_text, old_places), (new_text, new_places)) = (as_lines(old), as_lines(new));
    let old = Side::new(&old_text, old_places, Wrapping::Fixed);
    let new = Side::new(&new_text, new_places, Wrapping::Fixed);
    find(&old, &new, &Matching::find(&old.items, &new.items))
}

fn as_lines(blocks: impl Iterator<Item = String>) -> (String, Vec<Range<usize>>) {
    let (mut text, mut places) = (String::new(), Vec::new());
    for block in blocks {
        places.push(text.len()..text.len() + block.len());
        text += &block;
        text.push('\n');
    }
    (text, places)
}

/// Each link has the indices of one or more blocks on either side. They have the recorded order.
pub(super) fn find(old: &Side, new: &Side, matching: &Matching) -> Vec<Change> {
    let mut is_old_free = vec![true; old.items.len()];
    let mut is_new_free = vec![true; new.items.len()];
    let is_sure = |&(old_index, new_index): &(usize, usize)| {
        let (before, after) = (&old.items[old_index], &new.items[new_index]);
        before.text == after.text || before.words.likeness(&after.words) >= LIKENESS_OF_SURE
    };
    // A pair that rests on little more than its place may yet be parted, if a neighbour explains one of its blocks.
    let (sure, unsure): (Vec<_>, Vec<_>) = matching.pairs().partition(is_sure);
    for &(old_index, new_index) in &sure {
        is_old_free[old_index] = false;
        is_new_free[new_index] = false;
    }
    let mut links = Vec::new();
    for (index, &(old_index, new_index)) in sure.iter().chain(&unsure).enumerate() {
        if index >= sure.len() && !(is_old_free[old_index] && is_new_free[new_index]) {
            continue;
        }
        let (before, after) = (&old.items[old_index].words, &new.items[new_index].words);
        // A block that has gained its neighbour's words was joined with it, and one that has lost words was split.
        let may_widen = index < sure.len();
        let spare = |more: &Words, less: &Words| {
            if may_widen {
                more.without(less)
            } else {
                Words::default()
            }
        };
        let old_blocks = widen(old_index, &old.items, &mut is_old_free, || {
            spare(after, before)
        });
        let new_blocks = widen(new_index, &new.items, &mut is_new_free, || {
            spare(before, after)
        });
        links.push(Change {
            old: old_blocks,
            new: new_blocks,
        });
    }
    links.sort_by_key(|link| link.old.start);
    let rewritten = between(&links, old, new).into_iter().filter_map(|gap| {
        let gap = Change {
            old: gap.missing,
            new: gap.added?,
        };
        is_rewritten(&gap, old, new).then_some(gap)
    });
    let mut all: Vec<Change> = rewritten.collect();
    all.extend(links);
    all.sort_by_key(|link| link.old.start);
    all
}

/// What lies between two links, or before the first, or after the last.
pub(super) struct Between {
    /// The recorded blocks, which the output lacks.
    pub missing: Range<usize>,
    /// The output's blocks, which are new. It is `None` if the two links are not neighbours in the output.
    pub added: Option<Range<usize>>,
}

/// One more than there are links.
pub(super) fn between(links: &[Change], old: &Side, new: &Side) -> Vec<Between> {
    let mut new_starts: Vec<usize> = links.iter().map(|link| link.new.start).collect();
    new_starts.push(new.places.len());
    new_starts.sort_unstable();
    let end = Change {
        old: old.places.len()..old.places.len(),
        new: new.places.len()..new.places.len(),
    };
    let mut last = &Change {
        old: 0..0,
        new: 0..0,
    };
    let mut gaps = Vec::new();
    for link in links.iter().chain([&end]) {
        let next_in_output = new_starts[new_starts.partition_point(|&start| start < last.new.end)];
        let added = (next_in_output == link.new.start).then_some(last.new.end..link.new.start);
        gaps.push(Between {
            missing: last.old.end..link.old.start,
            added,
        });
        last = link;
    }
    gaps
}

/// The block at `index`, with those of its free neighbours whose words are among the `spare` ones.
fn widen(
    index: usize,
    items: &[Item],
    is_free: &mut [bool],
    spare: impl FnOnce() -> Words,
) -> Range<usize> {
    let mut blocks = index..index + 1;
    is_free[index] = false;
    let has_free_neighbour =
        is_free[..index].last() == Some(&true) || is_free.get(index + 1) == Some(&true);
    if !has_free_neighbour {
        return blocks;
    }
    let spare = spare();
    // Words that the block had anyway show nothing.
    let belongs = |other: usize| {
        let own = items[other].words.without(&items[index].words);
        own.are_mostly_in(&spare) && 2 * own.len() >= items[other].words.len().min(MANY_WORDS)
    };
    while blocks.start > 0 && is_free[blocks.start - 1] && belongs(blocks.start - 1) {
        blocks.start -= 1;
    }
    while is_free.get(blocks.end) == Some(&true) && belongs(blocks.end) {
        blocks.end += 1;
    }
    is_free[blocks.clone()].fill(false);
    blocks
}

/// Whether new blocks replace all the missing ones in whose place they stand. If they are fewer, one may be lost.
fn is_rewritten(gap: &Change, old: &Side, new: &Side) -> bool {
    if gap.old.is_empty() || gap.new.is_empty() {
        return false;
    }
    let before = Words::of(&old.text[old.range(&gap.old)]);
    let after = Words::of(&new.text[new.range(&gap.new)]);
    gap.new.len() >= gap.old.len() || before.likeness(&after) >= LIKENESS_OF_JOINED
}
