//! What differs between two lists, or two texts.

use std::collections::HashSet;
use std::hash::Hash;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, Hunk, InternedInput};

/// A part of the old list or text, and what stands for it in the new one. Either may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Change {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// The time of a diff can grow with the square of its lists, so longer ones are compared a window at a time.
const WINDOW: usize = 2048;

/// In order.
pub(super) fn changes<T: Hash + Eq>(
    old: impl IntoIterator<Item = T>,
    new: impl IntoIterator<Item = T>,
) -> Vec<Change> {
    let old: Vec<T> = old.into_iter().collect();
    let new: Vec<T> = new.into_iter().collect();
    let mut rest = Change {
        old: 0..old.len(),
        new: 0..new.len(),
    };
    // With the equal ends left out, one insertion is found whole, however long it is.
    if old.len().max(new.len()) > WINDOW {
        let head = old
            .iter()
            .zip(&new)
            .take_while(|(one, other)| one == other)
            .count();
        let tails = old[head..].iter().rev().zip(new[head..].iter().rev());
        let tail = tails.take_while(|(one, other)| one == other).count();
        rest = Change {
            old: head..old.len() - tail,
            new: head..new.len() - tail,
        };
    }
    let mut all: Vec<Change> = Vec::new();
    while !rest.old.is_empty() || !rest.new.is_empty() {
        let window = |part: &Range<usize>| part.start..part.end.min(part.start + WINDOW);
        let mut taken = Change {
            old: window(&rest.old),
            new: window(&rest.new),
        };
        let mut found = changes_within(&old, &new, &taken);
        // A change that the window cuts off is looked at again in the next, unless it fills much of this one.
        let is_cut_off = |last: &mut Change| {
            let is_late =
                last.old.start - taken.old.start + last.new.start - taken.new.start >= WINDOW / 2;
            taken != rest
                && is_late
                && last.old.end == taken.old.end
                && last.new.end == taken.new.end
        };
        if let Some(last) = found.pop_if(is_cut_off) {
            taken.old.end = last.old.start;
            taken.new.end = last.new.start;
        }
        for change in found {
            match all
                .last_mut()
                .filter(|last| last.old.end == change.old.start && last.new.end == change.new.start)
            {
                Some(last) => {
                    *last = Change {
                        old: last.old.start..change.old.end,
                        new: last.new.start..change.new.end,
                    }
                }
                None => all.push(change),
            }
        }
        rest.old.start = taken.old.end;
        rest.new.start = taken.new.end;
    }
    all
}

fn changes_within<T: Hash + Eq>(old: &[T], new: &[T], window: &Change) -> Vec<Change> {
    let mut input = InternedInput::default();
    input.update_before(old[window.old.clone()].iter().map(Some));
    input.update_after(new[window.new.clone()].iter().map(Some));
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_no_heuristic(&input);
    let shifted =
        |range: Range<u32>, start: usize| start + range.start as usize..start + range.end as usize;
    let change = |hunk: Hunk| Change {
        old: shifted(hunk.before, window.old.start),
        new: shifted(hunk.after, window.new.start),
    };
    diff.hunks().map(change).collect()
}

/// The indices of the items that lie outside the `changes`, in the old list and in the new one.
pub(super) fn unchanged(changes: &[Change], old_len: usize) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    let mut old_start = 0;
    let mut new_start = 0;
    for change in changes {
        pairs.extend((old_start..change.old.start).zip(new_start..));
        old_start = change.old.end;
        new_start = change.new.end;
    }
    pairs.extend((old_start..old_len).zip(new_start..));
    pairs
}

/// The changes of whole words and signs, in bytes.
pub(super) fn text_changes(old: &str, new: &str) -> Vec<Change> {
    let old_tokens = tokens(old, &new.split('\n').collect());
    let new_tokens = tokens(new, &old.split('\n').collect());
    let old_starts = starts(old_tokens.iter().copied());
    let new_starts = starts(new_tokens.iter().copied());
    let in_bytes = |Change { old, new }| Change {
        old: old_starts[old.start]..old_starts[old.end],
        new: new_starts[new.start]..new_starts[new.end],
    };
    changes(old_tokens, new_tokens)
        .into_iter()
        .map(in_bytes)
        .collect()
}

/// What stands in the new text at an `offset` of the old one: nothing, or what was inserted there. It is `None` within
/// a change.
pub(super) fn follow(changes: &[Change], offset: usize) -> Option<Range<usize>> {
    let Some(change) =
        changes[..changes.partition_point(|change| change.old.start <= offset)].last()
    else {
        return Some(offset..offset);
    };
    if change.old.start == offset {
        let end = if change.old.is_empty() {
            change.new.end
        } else {
            change.new.start
        };
        return Some(change.new.start..end);
    }
    let place = change.new.end + offset.checked_sub(change.old.end)?;
    Some(place..place)
}

/// The offset at which each part starts once they are joined, and then their whole length.
pub(super) fn starts<'a>(parts: impl IntoIterator<Item = &'a str>) -> Vec<usize> {
    let mut starts = vec![0];
    let mut end = 0;
    for part in parts {
        end += part.len();
        starts.push(end);
    }
    starts
}

/// Words and signs. But a line that the other text has too is one token, so that no change can slide into it.
fn tokens<'a>(text: &'a str, other_lines: &HashSet<&str>) -> Vec<&'a str> {
    let mut tokens = Vec::new();
    for line in text.split_inclusive('\n') {
        let mut rest = line.trim_end_matches('\n');
        let is_shared = other_lines.contains(rest);
        while !rest.is_empty() {
            let word_len = rest
                .find(|next: char| !next.is_alphanumeric())
                .unwrap_or(rest.len());
            let len = if is_shared {
                rest.len()
            } else {
                rest.ceil_char_boundary(word_len.max(1))
            };
            tokens.push(&rest[..len]);
            rest = &rest[len..];
        }
        if line.ends_with('\n') {
            tokens.push("\n");
        }
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_lists_keep_what_is_equal_across_windows() {
        for seed in 0..20 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let old: Vec<usize> = (0..3 * WINDOW).collect();
            let mut new = Vec::new();
            for &item in &old {
                match rng.u8(..100) {
                    0 => {}
                    1 => new.extend([usize::MAX, usize::MAX, item]),
                    _ => new.push(item),
                }
            }
            let equal = unchanged(&changes(&old, &new), old.len());
            assert!(equal.iter().all(|&(one, other)| old[one] == new[other]));
            assert_eq!(
                equal.len(),
                new.iter().filter(|&&item| item != usize::MAX).count()
            );
        }
    }
}
