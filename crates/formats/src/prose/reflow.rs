//! Shares a translated sentence out among the lines that its source had.

use std::ops::Range;

use neroli_text::{Segment, is_unspaced, narrow};

use super::translated::TranslatedInline::{self, Close, Copied, New, Open, Wrap, WrapForSpace};

/// How many places on each side of the proportional one are weighed.
const REACH: usize = 4;
/// What a cut gains after punctuation, and loses after a very short word or inside a mark, in characters.
const BONUS: u32 = 8;

/// A wrap of the source.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Break {
    /// Its offset in the segment's text.
    pub at: usize,
    /// If not, it is left out where the translation has too few words.
    pub required: bool,
}

/// Somewhere to cut: before this inline, and in its place if it is a space.
struct Opening {
    index: u32,
    cost: u32,
}

/// Puts back the `breaks` that lay inside sentences, in order, each before a character that `can_start_line`.
pub(crate) fn reflow(
    segment: &Segment,
    inlines: &mut Vec<TranslatedInline>,
    breaks: &[Break],
    can_start_line: fn(char) -> bool,
) {
    let mut is_kept = vec![false; breaks.len()];
    for inline in inlines.iter() {
        if let Copied(' ', at) = *inline
            && let Ok(index) = breaks.binary_search_by_key(&(at as usize), |one| one.at)
        {
            is_kept[index] = true;
        }
    }
    let lost: Vec<Break> = breaks
        .iter()
        .zip(is_kept)
        .filter_map(|(&one, is_kept)| (!is_kept).then_some(one))
        .collect();
    // Nothing moves across the gap between two sentences, which is a copied space.
    let gaps = inlines
        .iter()
        .enumerate()
        .filter_map(|(index, inline)| match *inline {
            Copied(' ' | '\n', at) => Some((index + 1, at as usize + 1)),
            _ => None,
        });
    let (mut cuts, mut start, mut offset, mut lost) = (Vec::new(), 0, 0, &lost[..]);
    for (end, offset_end) in gaps.chain([(inlines.len(), segment.text().len())]) {
        let offset_end = offset_end.max(offset);
        let (own, later) = lost.split_at(lost.partition_point(|one| one.at < offset_end));
        share(
            &inlines[start..end],
            offset..offset_end,
            own,
            can_start_line,
            |cut, wrap| cuts.push((start + cut, wrap)),
        );
        (start, offset, lost) = (end, offset_end, later);
    }
    insert(inlines, &cuts);
}

/// Puts each wrap at its index. Working from the end moves everything once, and needs no second list.
fn insert(inlines: &mut Vec<TranslatedInline>, cuts: &[(usize, TranslatedInline)]) {
    let mut end = inlines.len();
    let mut new_end = end
        + cuts
            .iter()
            .filter(|(_, wrap)| matches!(wrap, Wrap(_)))
            .count();
    inlines.resize(new_end, New(' '));
    for &(cut, wrap) in cuts.iter().rev() {
        let after = cut + wrap.len()..end;
        new_end -= after.len() + 1;
        inlines.copy_within(after, new_end + 1);
        (inlines[new_end], end) = (wrap, cut);
    }
}

/// Calls `cut_at` with an index and a wrap for each of the `breaks` that fits.
fn share(
    inlines: &[TranslatedInline],
    source: Range<usize>,
    breaks: &[Break],
    allowed: fn(char) -> bool,
    mut cut_at: impl FnMut(usize, TranslatedInline),
) {
    let openings = if breaks.is_empty() {
        Vec::new()
    } else {
        openings(inlines, allowed)
    };
    let mut spare = openings
        .len()
        .saturating_sub(breaks.iter().filter(|one| one.required).count());
    let mut fits =
        |one: &&Break| one.required || spare.checked_sub(1).inspect(|left| spare = *left).is_some();
    let breaks: Vec<&Break> = breaks.iter().filter(&mut fits).collect();
    let end = inlines.len() - usize::from(matches!(inlines.last(), Some(Copied(' ' | '\n', _))));
    let (mut done, mut first_free) = (0, 0);
    for (index, one) in breaks.iter().enumerate() {
        let ideal =
            ((one.at - source.start) as u64 * inlines.len() as u64 / source.len() as u64) as u32;
        let last = openings
            .len()
            .saturating_sub(breaks.len() - index)
            .max(first_free);
        let near = openings
            .partition_point(|opening| opening.index < ideal)
            .clamp(first_free, last);
        let choices = near.saturating_sub(REACH).max(first_free)
            ..((near + REACH).min(last) + 1).min(openings.len());
        let chosen = choices
            .min_by_key(|&choice| openings[choice].index.abs_diff(ideal) + openings[choice].cost);
        first_free = chosen.map_or(first_free, |chosen| chosen + 1);
        let cut = chosen
            .map_or(end, |chosen| openings[chosen].index as usize)
            .max(done);
        let at = narrow(one.at);
        let wrap = if inlines.get(cut) == Some(&New(' ')) {
            WrapForSpace(at)
        } else {
            Wrap(at)
        };
        cut_at(cut, wrap);
        done = cut + wrap.len();
    }
}

fn openings(inlines: &[TranslatedInline], can_start_line: fn(char) -> bool) -> Vec<Opening> {
    let (mut openings, mut depth, mut word, mut last) = (Vec::new(), 0_usize, 0, ' ');
    for (index, &inline) in inlines.iter().enumerate() {
        match inline {
            Open(_) => depth += 1,
            Close(_) => depth = depth.saturating_sub(1),
            _ => {}
        }
        let Some(character) = inline.character() else {
            continue;
        };
        let next = || {
            inlines[index + 1..]
                .iter()
                .take(REACH)
                .find_map(|inline| inline.character())
        };
        let is_opening = match inline {
            _ if last == ' ' => false,
            New(' ') => next().is_some_and(can_start_line),
            New(_) => is_unspaced(character) && character.is_alphabetic() && is_unspaced(last),
            _ => false,
        };
        if is_opening {
            let after_punctuation = matches!(
                last,
                ',' | ';' | ':' | '.' | '，' | '、' | '；' | '：' | '،'
            );
            let costs = [
                !after_punctuation,
                !after_punctuation && word <= 2,
                depth > 0,
            ];
            openings.push(Opening {
                index: narrow(index),
                cost: BONUS * costs.into_iter().map(u32::from).sum::<u32>(),
            });
        }
        (word, last) = (if character == ' ' { 0 } else { word + 1 }, character);
    }
    openings
}
