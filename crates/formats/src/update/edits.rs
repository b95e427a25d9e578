//! Finds which passages of a document a person has changed.

use std::collections::HashSet;
use std::hash::Hash;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use super::record::Passage;

/// What differs between two lists, as ranges of each.
pub(super) fn differences<T: Hash + Eq + Default>(before: Vec<T>, after: Vec<T>) -> Vec<[Range<usize>; 2]> {
    let mut input = InternedInput::default();
    input.update_before(before.into_iter());
    input.update_after(after.into_iter());
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_no_heuristic(&input);
    diff.hunks().map(|hunk| [hunk.before, hunk.after].map(|own| own.start as usize..own.end as usize)).collect()
}

/// Gives each passage its text in the `output`. Passages that one edit runs across are joined.
pub(super) fn take_corrections(passages: &mut [Passage], output: &str) {
    let recorded: String = passages.iter().map(Passage::text).collect();
    if recorded == output {
        return;
    }
    let edits = edits(&recorded, output);
    let (mut first, mut end, mut done, mut recorded_done) = (0, 0, 0, 0);
    for index in 0..passages.len() {
        end += passages[index].text().len();
        let cut = match passages.get(index + 1) {
            Some(next) if next.joined => None,
            Some(_) => follow(&edits, end, passages[index].markup, output),
            None => Some(output.len()),
        };
        let Some(cut) = cut.map(|cut| cut.max(done)) else { continue };
        if output[done..cut] != recorded[recorded_done..end] {
            passages[first].set_text(output[done..cut].to_owned());
            passages[first].corrected = true;
            for later in &mut passages[first + 1..=index] {
                later.set_text(String::new());
                (later.joined, later.corrected) = (true, false);
            }
        }
        (first, done, recorded_done) = (index + 1, cut, end);
    }
}

/// Where an `offset` of the recorded text lies in the output, unless it is within an edit.
fn follow(edits: &[[Range<usize>; 2]], offset: usize, ends_markup: bool, output: &str) -> Option<usize> {
    let Some([old, new]) = edits[..edits.partition_point(|[old, _]| old.start <= offset)].last() else {
        return Some(offset);
    };
    if old.is_empty() && old.start == offset {
        // New lines belong to the markup around the prose, and new words to the prose.
        let is_markup = output[new.clone()].contains('\n');
        Some(if is_markup == ends_markup { new.end } else { new.start })
    } else if old.start == offset {
        Some(new.start)
    } else {
        offset.checked_sub(old.end).map(|distance| new.end + distance)
    }
}

/// The edits, in bytes.
fn edits(before: &str, after: &str) -> Vec<[Range<usize>; 2]> {
    let lines = |text| -> HashSet<&str> { str::split(text, '\n').collect() };
    let (old, new) = (tokens(before, &lines(after)), tokens(after, &lines(before)));
    let starts = |tokens: &[&str]| -> Vec<usize> {
        let ends = tokens.iter().scan(0, |end, token| {
            *end += token.len();
            Some(*end)
        });
        [0].into_iter().chain(ends).collect()
    };
    let (old_starts, new_starts) = (starts(&old), starts(&new));
    let in_bytes = |[old, new]: [Range<usize>; 2]| {
        [old_starts[old.start]..old_starts[old.end], new_starts[new.start]..new_starts[new.end]]
    };
    differences(old, new).into_iter().map(in_bytes).collect()
}

/// Words and signs. But a line that the other text has too is one token, so that no edit can slide into it.
fn tokens<'a>(text: &'a str, other_lines: &HashSet<&str>) -> Vec<&'a str> {
    let mut tokens = Vec::new();
    for whole in text.split_inclusive('\n') {
        let mut rest = whole.trim_end_matches('\n');
        let is_shared = other_lines.contains(rest);
        while !rest.is_empty() {
            let word_len = rest.find(|next: char| !next.is_alphanumeric()).unwrap_or(rest.len());
            let (token, after) =
                rest.split_at(if is_shared { rest.len() } else { rest.ceil_char_boundary(word_len.max(1)) });
            tokens.push(token);
            rest = after;
        }
        tokens.extend(whole.ends_with('\n').then_some("\n"));
    }
    tokens
}
