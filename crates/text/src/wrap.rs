//! Cuts an over-long sentence into parts that a model can translate.

use std::cmp::Reverse;
use std::ops::Range;

use crate::characters::{ZERO_WIDTH_JOINER, is_combining, is_unspaced};
use crate::punctuation::{ends_clause, is_closer, is_opener, is_space, is_two_way};

/// What lies at a token boundary, from the worst place to cut to the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Seam {
    InsideCharacter,
    /// Between a word and a token that is only the space before it.
    AfterSpace,
    BeforeAccent,
    InsideWord,
    /// Between the characters of a script without spaces, where a word may or may not end.
    Unspaced,
    Word,
    Clause,
}

/// Cuts an over-long sentence into parts of at most `limit` tokens: ranges of token indices that cover them
/// all. `boundaries` has the offset in `text` where each token starts, and then the one where the last ends.
///
/// The parts are of similar length and end at a clause if one is in reach, or else at a word. Only a word longer than
/// `limit` is cut inside, and only a character longer than `limit` is cut between its bytes. A `limit` of 0 counts as
/// 1, and no tokens give no parts.
pub fn wrap(text: &str, boundaries: &[usize], limit: usize) -> Vec<Range<usize>> {
    let count = boundaries.len().saturating_sub(1);
    let limit = limit.max(1);
    let mut parts = Vec::new();
    let mut start = 0;
    while count - start > limit {
        let remaining = count - start;
        let even_length = remaining.div_ceil(remaining.div_ceil(limit));
        let ideal = start + even_length;
        let merit = |&cut: &usize| {
            let distance = cut.abs_diff(ideal);
            let seam = match seam_before(text, boundaries, cut) {
                // Nothing is worth a lopsided cut, except keeping a word whole.
                seam if distance > even_length / 2 => seam.min(Seam::Unspaced),
                seam => seam,
            };
            (seam, Reverse(distance))
        };
        let cut = (start + 1..=start + limit)
            .max_by_key(merit)
            .unwrap_or(ideal);
        parts.push(start..cut);
        start = cut;
    }
    if start < count {
        parts.push(start..count);
    }
    parts
}

/// Whether a word ends before this token, and no sign is parted from it.
pub(crate) fn is_between_words(text: &str, boundaries: &[usize], token: usize) -> bool {
    seam_before(text, boundaries, token) >= Seam::Word
}

fn seam_before(text: &str, boundaries: &[usize], token: usize) -> Seam {
    // A token with an empty range is the first half of something that a later token completes.
    if boundaries[token - 1] == boundaries[token] {
        return Seam::InsideCharacter;
    }
    let Some((before, after)) = text.split_at_checked(boundaries[token]) else {
        return Seam::InsideCharacter;
    };
    let (Some(last), Some(next)) = (before.chars().next_back(), after.chars().next()) else {
        return Seam::InsideWord;
    };
    if before
        .get(boundaries[token - 1]..)
        .is_some_and(|previous| previous.chars().all(is_space))
    {
        return Seam::AfterSpace;
    }
    let mark = before
        .chars()
        .rev()
        .take(6)
        .find(|&c| !is_space(c) && !is_closer(c) && !is_two_way(c));
    let follows_clause = mark.is_some_and(ends_clause);
    let precedes_mark = after
        .chars()
        .take(4)
        .find(|&c| !is_space(c))
        .is_some_and(|c| ends_clause(c) || is_closer(c));

    if is_space(last) || is_space(next) {
        match (precedes_mark, follows_clause) {
            (true, _) => Seam::Unspaced,
            (false, true) => Seam::Clause,
            (false, false) => Seam::Word,
        }
    } else if is_combining(next) || last == ZERO_WIDTH_JOINER {
        Seam::BeforeAccent
    } else if precedes_mark || is_opener(last) || !(is_unspaced(last) || is_unspaced(next)) {
        Seam::InsideWord
    } else if follows_clause {
        Seam::Clause
    } else {
        Seam::Unspaced
    }
}
