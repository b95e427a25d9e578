//! Shares a translated sentence out among the lines that its source had.

use std::ops::Range;

use neroli_text::{Edge, Segment, is_unspaced};

use super::Cell;

/// How many places on each side of the proportional one are weighed.
const REACH: usize = 4;
/// What a cut gains after punctuation, and loses after a very short word or inside a mark, in characters.
const BONUS: usize = 8;

/// A wrap of the source.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Break {
    /// Its offset in the segment's text.
    pub at: usize,
    /// If not, it is left out where the translation has too few words.
    pub required: bool,
}

/// Somewhere to cut: before this cell, and in its place if it is a space.
struct Opening {
    cell: usize,
    cost: usize,
}

/// Puts back the `breaks` that lay inside sentences, in order, each before a character that `can_start_line`.
pub(crate) fn reflow(
    segment: &Segment,
    cells: &[Cell],
    breaks: &[Break],
    can_start_line: fn(char) -> bool,
) -> Vec<Cell> {
    let mut kept: Vec<usize> =
        cells.iter().filter_map(|cell| if let Cell::Copied(' ', at) = cell { Some(*at) } else { None }).collect();
    kept.sort_unstable();
    let lost: Vec<Break> = breaks.iter().copied().filter(|one| kept.binary_search(&one.at).is_err()).collect();
    // Nothing moves across the gap between two sentences, which is a copied space.
    let gaps = cells.iter().enumerate().filter_map(|(index, cell)| match *cell {
        Cell::Copied(' ' | '\n', at) => Some((index + 1, at + 1)),
        _ => None,
    });
    let (mut output, mut cell, mut offset, mut lost) = (Vec::with_capacity(cells.len()), 0, 0, &lost[..]);
    for (cell_end, offset_end) in gaps.chain([(cells.len(), segment.text().len())]) {
        let offset_end = offset_end.max(offset);
        let (own, later) = lost.split_at(lost.partition_point(|one| one.at < offset_end));
        share(&cells[cell..cell_end], offset..offset_end, own, can_start_line, &mut output);
        (cell, offset, lost) = (cell_end, offset_end, later);
    }
    output
}

fn share(cells: &[Cell], source: Range<usize>, breaks: &[Break], allowed: fn(char) -> bool, output: &mut Vec<Cell>) {
    let openings = if breaks.is_empty() { Vec::new() } else { openings(cells, allowed) };
    let mut spare = openings.len().saturating_sub(breaks.iter().filter(|one| one.required).count());
    let mut fits = |one: &&Break| one.required || spare.checked_sub(1).inspect(|left| spare = *left).is_some();
    let breaks: Vec<&Break> = breaks.iter().filter(&mut fits).collect();
    let end = cells.len() - usize::from(matches!(cells.last(), Some(Cell::Copied(' ' | '\n', _))));
    let (mut done, mut first_free) = (0, 0);
    for (index, one) in breaks.iter().enumerate() {
        let ideal = ((one.at - source.start) as u64 * cells.len() as u64 / source.len() as u64) as usize;
        let last = openings.len().saturating_sub(breaks.len() - index).max(first_free);
        let near = openings.partition_point(|opening| opening.cell < ideal).clamp(first_free, last);
        let choices = near.saturating_sub(REACH).max(first_free)..((near + REACH).min(last) + 1).min(openings.len());
        let chosen = choices.min_by_key(|&choice| openings[choice].cell.abs_diff(ideal) + openings[choice].cost);
        first_free = chosen.map_or(first_free, |chosen| chosen + 1);
        let cut = chosen.map_or(end, |chosen| openings[chosen].cell).max(done);
        let len = usize::from(cells.get(cut) == Some(&Cell::New(' ')));
        output.extend(&cells[done..cut]);
        output.push(Cell::Wrap { at: one.at, len });
        done = cut + len;
    }
    output.extend(&cells[done..]);
}

fn openings(cells: &[Cell], can_start_line: fn(char) -> bool) -> Vec<Opening> {
    let (mut openings, mut depth, mut word, mut last) = (Vec::new(), 0_usize, 0, ' ');
    for (index, &cell) in cells.iter().enumerate() {
        match cell {
            Cell::Edge(Edge::Open(_)) => depth += 1,
            Cell::Edge(Edge::Close(_)) => depth = depth.saturating_sub(1),
            _ => {}
        }
        let Some(character) = cell.character() else { continue };
        let next = || cells[index + 1..].iter().take(REACH).find_map(|cell| cell.character());
        let is_opening = match cell {
            _ if last == ' ' => false,
            Cell::New(' ') => next().is_some_and(can_start_line),
            Cell::New(_) => is_unspaced(character) && character.is_alphabetic() && is_unspaced(last),
            _ => false,
        };
        if is_opening {
            let after_punctuation = matches!(last, ',' | ';' | ':' | '.' | '，' | '、' | '；' | '：' | '،');
            let costs = [!after_punctuation, !after_punctuation && word <= 2, depth > 0];
            openings.push(Opening { cell: index, cost: BONUS * costs.into_iter().filter(|&it| it).count() });
        }
        (word, last) = (if character == ' ' { 0 } else { word + 1 }, character);
    }
    openings
}
