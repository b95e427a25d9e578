//! Finds each item of an old list again in a new one, though items were moved, changed, added and removed.
//!
//! The surest evidence is used first. Each step takes about linear time.

use std::collections::{HashMap, VecDeque};

use neroli_text::longest_rising_chain;

use super::diff::{changes, unchanged};
use super::words::Words;

/// A shorter text may well stand in two places by chance.
const TELLING_WORDS: usize = 4;
/// How alike two texts must be to count as one that was changed: anywhere, and between the same neighbours.
const LIKENESS_ANYWHERE: f32 = 0.6;
const LIKENESS_NEARBY: f32 = 0.25;
/// What it adds to the likeness to have stayed in place.
const BONUS_IN_PLACE: f32 = 0.25;
/// A word that more of the unmatched items have does not help to find one.
const MOST_HOLDERS: usize = 8;
/// The most words of an item that are looked up.
const MOST_LOOKUPS: usize = 4;
/// How far from its place an item is compared with others.
const NEARBY: usize = 4;

/// A paragraph, or a table's row.
pub(super) struct Item {
    /// The hash of its text.
    pub text: u64,
    /// Hashes that may tell it from all others, the surest first: its text with its surroundings, a row's id. All items
    /// have the same number.
    pub marks: Vec<u64>,
    pub words: Words,
    /// The hashes of what stands before and after it in its line, which may find it when all else has failed.
    pub surroundings: [Option<u64>; 2],
}

#[derive(Clone)]
pub(super) struct Matching {
    /// For each old item, its index in the new list.
    pub successors: Vec<Option<usize>>,
    /// For each new item, its index in the old list.
    pub predecessors: Vec<Option<usize>>,
}

/// The unmatched items between two pairs that have kept their order.
#[derive(Default)]
struct Gap {
    old: Vec<usize>,
    new: Vec<usize>,
}

impl Matching {
    pub fn find(old: &[Item], new: &[Item]) -> Self {
        let mut matching = Self::empty(old.len(), new.len());
        for mark in 0..old.first().map_or(0, |item| item.marks.len()) {
            matching.pair_unique(old, new, |item| Some(item.marks[mark]));
        }
        matching.pair_unique(old, new, |item| Some(item.text));
        matching.pair_equal_neighbours(old, new);
        matching.pair_equal_in_gaps(old, new);
        let mut in_place = matching.clone();
        in_place.pair_by_place();
        matching.pair_equal_anywhere(old, new);
        matching.undo_coincidences(old);
        matching.pair_similar(old, new);
        matching.pair_by_place();
        for side in [0, 1] {
            matching.pair_unique(old, new, |item| item.surroundings[side]);
        }
        if in_place.explains_more_than(&matching, old, new) {
            in_place
        } else {
            matching
        }
    }

    pub fn empty(old_len: usize, new_len: usize) -> Self {
        Self {
            successors: vec![None; old_len],
            predecessors: vec![None; new_len],
        }
    }

    /// Does nothing if either is taken.
    pub fn pair(&mut self, old: usize, new: usize) {
        if self.are_free(old, new) {
            self.successors[old] = Some(new);
            self.predecessors[new] = Some(old);
        }
    }

    /// In the old list's order.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.successors
            .iter()
            .enumerate()
            .filter_map(|(old, new)| Some((old, (*new)?)))
    }

    pub fn has_moves(&self) -> bool {
        !self.successors.iter().flatten().is_sorted()
    }

    /// For each old item, its successor or else the index after that of the last item that has one.
    pub fn places(&self) -> Vec<usize> {
        let mut next = 0;
        let mut places = Vec::new();
        for &successor in &self.successors {
            places.push(successor.unwrap_or(next));
            next = successor.map_or(next, |index| index + 1);
        }
        places
    }

    /// The most pairs that have the same order in both lists.
    pub fn pairs_in_order(&self) -> Vec<(usize, usize)> {
        longest_rising_chain(&Vec::from_iter(self.pairs()))
    }

    fn are_free(&self, old: usize, new: usize) -> bool {
        self.successors.get(old) == Some(&None) && self.predecessors.get(new) == Some(&None)
    }

    fn free_old(&self) -> Vec<usize> {
        (0..self.successors.len())
            .filter(|&index| self.successors[index].is_none())
            .collect()
    }

    fn free_new(&self) -> Vec<usize> {
        (0..self.predecessors.len())
            .filter(|&index| self.predecessors[index].is_none())
            .collect()
    }

    /// Texts that are much alike may be taken for each other, which leaves others over. This says whether these pairs
    /// leave none over, and are likely too wherever the `other` matching has found a partner.
    fn explains_more_than(&self, other: &Self, old: &[Item], new: &[Item]) -> bool {
        let is_likely = |(index, successor): (usize, usize)| {
            other.successors[index].is_none_or(|own| own == successor)
                || old[index].words.likeness(&new[successor].words) >= LIKENESS_NEARBY
        };
        let is_whole = |matching: &Self| {
            !matching.successors.contains(&None) && !matching.predecessors.contains(&None)
        };
        is_whole(self) && !is_whole(other) && self.pairs().all(is_likely)
    }

    /// Only those with items on both sides.
    fn gaps(&self) -> Vec<Gap> {
        let mut gaps = Vec::new();
        let mut start = (0, 0);
        for end in self
            .pairs_in_order()
            .into_iter()
            .chain([(self.successors.len(), self.predecessors.len())])
        {
            let old: Vec<_> = (start.0..end.0)
                .filter(|&index| self.successors[index].is_none())
                .collect();
            let new: Vec<_> = (start.1..end.1)
                .filter(|&index| self.predecessors[index].is_none())
                .collect();
            if !old.is_empty() && !new.is_empty() {
                gaps.push(Gap { old, new });
            }
            start = end;
        }
        gaps
    }

    /// Pairs the items whose `key` no other item of their list has.
    fn pair_unique(&mut self, old: &[Item], new: &[Item], key: impl Fn(&Item) -> Option<u64>) {
        let only_holders = |items: &[Item]| {
            let mut holders: HashMap<u64, Option<usize>> = HashMap::new();
            for (index, key) in items
                .iter()
                .enumerate()
                .filter_map(|(index, item)| Some((index, key(item)?)))
            {
                holders
                    .entry(key)
                    .and_modify(|holder| *holder = None)
                    .or_insert(Some(index));
            }
            holders
        };
        let new_holders = only_holders(new);
        for (key, old_holder) in only_holders(old) {
            if let (Some(old_index), Some(&Some(new_index))) = (old_holder, new_holders.get(&key)) {
                self.pair(old_index, new_index);
            }
        }
    }

    /// A text that repeats goes with the item that it follows, or else with the one that it precedes.
    fn pair_equal_neighbours(&mut self, old: &[Item], new: &[Item]) {
        let is_equal = |index: usize, other: usize| {
            new.get(other)
                .is_some_and(|item| item.text == old[index].text)
        };
        let mut next = Some(0);
        for index in 0..old.len() {
            if let Some(next) = next.filter(|&next| is_equal(index, next)) {
                self.pair(index, next);
            }
            next = self.successors[index].map(|successor| successor + 1);
        }
        let mut previous = new.len().checked_sub(1);
        for index in (0..old.len()).rev() {
            if let Some(previous) = previous.filter(|&previous| is_equal(index, previous)) {
                self.pair(index, previous);
            }
            previous = self.successors[index].and_then(|successor| successor.checked_sub(1));
        }
    }

    fn pair_equal_in_gaps(&mut self, old: &[Item], new: &[Item]) {
        for gap in self.gaps() {
            let old_texts: Vec<u64> = gap.old.iter().map(|&index| old[index].text).collect();
            let new_texts: Vec<u64> = gap.new.iter().map(|&index| new[index].text).collect();
            let mut equal = unchanged(
                &changes(old_texts.iter().copied(), new_texts.iter().copied()),
                old_texts.len(),
            );
            if old_texts.len() == new_texts.len() {
                // Among equal texts a diff may shift by one, where no item has moved.
                let places =
                    (0..old_texts.len()).filter(|&place| old_texts[place] == new_texts[place]);
                let in_place: Vec<_> = places.map(|place| (place, place)).collect();
                if 2 * in_place.len() >= equal.len() {
                    equal = in_place;
                }
            }
            for (old_place, new_place) in equal {
                self.pair(gap.old[old_place], gap.new[new_place]);
            }
        }
    }

    fn pair_equal_anywhere(&mut self, old: &[Item], new: &[Item]) {
        let mut free: HashMap<u64, VecDeque<usize>> = HashMap::new();
        for index in self.free_new() {
            free.entry(new[index].text).or_default().push_back(index);
        }
        for index in self.free_old() {
            if let Some(successor) = free.get_mut(&old[index].text).and_then(VecDeque::pop_front) {
                self.pair(index, successor);
            }
        }
    }

    /// One label may be changed into what another was, which is changed too. That looks like a move, but the second
    /// label's place is still held, by a text that is not known.
    fn undo_coincidences(&mut self, old: &[Item]) {
        let mut pairs = vec![(-1, -1)];
        pairs.extend(self.pairs().map(|(old, new)| (old as isize, new as isize)));
        pairs.push((
            self.successors.len() as isize,
            self.predecessors.len() as isize,
        ));
        for three in pairs.windows(3) {
            let [shift_before, own_shift, shift_after] =
                [0, 1, 2].map(|at| three[at].1 - three[at].0);
            let (index, successor) = (three[1].0 as usize, three[1].1 as usize);
            if shift_before != shift_after
                || own_shift == shift_before
                || old[index].words.len() >= TELLING_WORDS
            {
                continue;
            }
            let own_place = index.wrapping_add_signed(shift_before);
            let former_holder = successor.wrapping_add_signed(-shift_before);
            if self.are_free(former_holder, own_place) {
                self.successors[index] = None;
                self.predecessors[successor] = None;
            }
        }
    }

    /// The best pairs are made first.
    fn pair_similar(&mut self, old: &[Item], new: &[Item]) {
        let mut candidates = self.similar_nearby(old, new);
        candidates.extend(self.similar_anywhere(old, new));
        candidates.sort_by(|one, other| other.0.total_cmp(&one.0));
        for (_, index, successor) in candidates {
            self.pair(index, successor);
        }
    }

    fn similar_nearby(&self, old: &[Item], new: &[Item]) -> Vec<(f32, usize, usize)> {
        let mut candidates = Vec::new();
        for gap in self.gaps() {
            let is_balanced = gap.old.len() == gap.new.len();
            for (place, &index) in gap.old.iter().enumerate() {
                let middle = place * gap.new.len() / gap.old.len();
                for other_place in
                    middle.saturating_sub(NEARBY)..gap.new.len().min(middle + NEARBY + 1)
                {
                    let successor = gap.new[other_place];
                    let likeness = old[index].words.likeness(&new[successor].words);
                    if is_balanced && other_place == place && likeness >= LIKENESS_NEARBY {
                        candidates.push((likeness + BONUS_IN_PLACE, index, successor));
                    } else if !is_balanced && likeness >= LIKENESS_NEARBY {
                        // Of two that are equally alike, the nearer wins.
                        candidates.push((
                            likeness - other_place.abs_diff(middle) as f32 / 1000.0,
                            index,
                            successor,
                        ));
                    }
                }
            }
        }
        candidates
    }

    fn similar_anywhere(&self, old: &[Item], new: &[Item]) -> Vec<(f32, usize, usize)> {
        let mut holders: HashMap<u64, Vec<usize>> = HashMap::new();
        for index in self.free_new() {
            for &word in new[index].words.hashes() {
                holders.entry(word).or_default().push(index);
            }
        }
        let mut candidates = Vec::new();
        for index in self.free_old() {
            let words = &old[index].words;
            let mut lists: Vec<&Vec<usize>> = words
                .hashes()
                .iter()
                .filter_map(|word| holders.get(word))
                .collect();
            lists.retain(|list| list.len() <= MOST_HOLDERS);
            lists.sort_by_key(|list| list.len());
            let mut successors: Vec<usize> = lists
                .into_iter()
                .take(MOST_LOOKUPS)
                .flatten()
                .copied()
                .collect();
            successors.sort_unstable();
            successors.dedup();
            for successor in successors {
                let likeness = words.likeness(&new[successor].words);
                // Two short texts that share a word have not shown that they are one.
                let is_telling = words.len().max(new[successor].words.len()) >= TELLING_WORDS - 1;
                if likeness >= LIKENESS_ANYWHERE && is_telling {
                    candidates.push((likeness, index, successor));
                }
            }
        }
        candidates
    }

    /// Where as many items have come as have gone, each has been rewritten.
    fn pair_by_place(&mut self) {
        for gap in self.gaps() {
            if gap.old.len() == gap.new.len() {
                for (index, successor) in gap.old.into_iter().zip(gap.new) {
                    self.pair(index, successor);
                }
            }
        }
    }
}
