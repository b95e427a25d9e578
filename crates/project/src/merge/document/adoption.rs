//! Pairs the blocks of a person's translation with those of Neroli's, where no record says which belong together.

use neroli::{Counterparts, find_counterparts};

use super::links::Side;
use crate::merge::diff::Change;

/// A translation of this very document has at least one block in so many that is surely recognised.
const BLOCKS_PER_SURE_PAIR: usize = 3;

/// In order. There are none if the `found` text seems to be another document.
pub(super) fn find_links(machine: &Side, found: &Side) -> Option<Vec<Change>> {
    let groups = find_counterparts(&texts(machine), &texts(found));
    let is_sure = |group: &&Counterparts| !is_alone(group) && !group.is_unsure;
    let sure = groups.iter().filter(is_sure);
    let count = machine.places.len().min(found.places.len());
    let has_same_count = machine.places.len() == found.places.len();
    if has_same_count && sure.clone().all(|group| group.source == group.target) {
        return Some(one_by_one(0, 0, count).collect());
    }
    if sure.count() * BLOCKS_PER_SURE_PAIR < count.max(1) {
        return None;
    }
    let mut links = Vec::new();
    for run in groups.chunk_by(|one, next| is_alone(one) && is_alone(next)) {
        let (first, last) = (&run[0], &run[run.len() - 1]);
        let old = first.source.start..last.source.end;
        let new = first.target.start..last.target.end;
        // A free translation is little like the machine's, but it has as many blocks.
        if old.len() == new.len() {
            links.extend(one_by_one(old.start, new.start, old.len()));
        } else if !is_alone(first) {
            links.push(Change { old, new });
        }
    }
    Some(links)
}

fn texts<'a>(side: &Side<'a>) -> Vec<&'a str> {
    side.places
        .iter()
        .map(|place| &side.text[place.clone()])
        .collect()
}

fn is_alone(group: &Counterparts) -> bool {
    group.source.is_empty() || group.target.is_empty()
}

fn one_by_one(old: usize, new: usize, count: usize) -> impl Iterator<Item = Change> {
    (0..count).map(move |step| Change {
        old: old + step..old + step + 1,
        new: new + step..new + step + 1,
    })
}
