//! What differs between two lists, or two texts.

use std::collections::HashSet;
use std::hash::Hash;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

/// A part of the old list or text, and what stands for it in the new one. Either may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Change {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// In order.
pub(super) fn changes<T: Hash + Eq + Default>(
    old: impl IntoIterator<Item = T>,
    new: impl IntoIterator<Item = T>,
) -> Vec<Change> {
    let mut input = InternedInput::default();
    input.update_before(old.into_iter());
    input.update_after(new.into_iter());
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_no_heuristic(&input);
    let widen = |range: Range<u32>| range.start as usize..range.end as usize;
    diff.hunks().map(|hunk| Change { old: widen(hunk.before), new: widen(hunk.after) }).collect()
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
    changes(old_tokens, new_tokens).into_iter().map(in_bytes).collect()
}

/// What stands in the new text at an `offset` of the old one: nothing, or what was inserted there. It is `None` within
/// a change.
pub(super) fn follow(changes: &[Change], offset: usize) -> Option<Range<usize>> {
    let Some(change) = changes[..changes.partition_point(|change| change.old.start <= offset)].last() else {
        return Some(offset..offset);
    };
    if change.old.start == offset {
        let end = if change.old.is_empty() { change.new.end } else { change.new.start };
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
            let word_len = rest.find(|next: char| !next.is_alphanumeric()).unwrap_or(rest.len());
            let len = if is_shared { rest.len() } else { rest.ceil_char_boundary(word_len.max(1)) };
            tokens.push(&rest[..len]);
            rest = &rest[len..];
        }
        if line.ends_with('\n') {
            tokens.push("\n");
        }
    }
    tokens
}
