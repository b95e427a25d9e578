//! Places a sentence's marks in its translation.
//!
//! Each mark gets one stretch of words, inside its parent's and apart from its siblings': the stretch with the most
//! attention on the mark's source words. So a mark is never doubled or lost, and nesting stays as it was.

use std::ops::Range;

use neroli_text::{Edge, Piece, Segment, TranslatedSegment, is_space, sort_by_numbers};

use super::markable::{Markable, Origin, find_units};
use super::word_parts::{DropCap, divide_words};
use crate::guard::Restored;

/// A word joins a mark if more than this share of its attention is on it.
const THRESHOLD: f32 = 0.4;

/// The characters of the source sentence that are not spaces. Searching these keeps long runs of spaces cheap.
struct Visible(Vec<Range<usize>>);

impl Visible {
    fn new(source: &str) -> Self {
        let visible = source
            .char_indices()
            .filter(|&(_, character)| !is_space(character));
        Self(
            visible
                .map(|(at, character)| at..at + character.len_utf8())
                .collect(),
        )
    }

    fn before(&self, at: usize) -> Option<&Range<usize>> {
        self.0[..self.0.partition_point(|character| character.end <= at)].last()
    }

    fn after(&self, at: usize) -> Option<&Range<usize>> {
        self.0
            .get(self.0.partition_point(|character| character.start < at))
    }
}

/// A mark as far as it lies in this sentence, or the sentence itself.
#[derive(Default)]
struct Node {
    /// An edge is absent if it lies outside the sentence.
    open: Option<Edge>,
    close: Option<Edge>,
    source: Range<usize>,
    children: Vec<usize>,
    units: Range<usize>,
    text: Range<usize>,
}

/// Writes the translation of `sentence` with `edges`, which are those that lie inside it.
pub(super) fn write(
    segment: &Segment,
    sentence: &Range<usize>,
    edges: &[Edge],
    restored: &Restored,
    output: &mut TranslatedSegment,
) {
    let mut cuts: Vec<usize> = edges
        .iter()
        .map(|&edge| segment.position(edge) - sentence.start)
        .collect();
    cuts.dedup();
    let placed = if edges.is_empty() {
        Vec::new()
    } else if let Some(by_person) = &restored.edges {
        by_person.clone()
    } else {
        place(
            tree(segment, sentence, edges),
            &units(segment, sentence, edges, restored, &cuts),
            &Visible::new(&segment.text()[sentence.clone()]),
            restored,
        )
    };

    let (text, mut copies, mut done) = (
        &restored.translation.text,
        restored.copies.iter().peekable(),
        0,
    );
    for (at, edge) in placed
        .into_iter()
        .map(|(at, edge)| (at, Some(edge)))
        .chain([(text.len(), None)])
    {
        while done < at {
            let Some((copy, origin)) = copies.peek().filter(|(copy, _)| copy.start <= done) else {
                let end = copies.peek().map_or(at, |(copy, _)| copy.start.min(at));
                output.push_text(&text[done..end]);
                done = end;
                continue;
            };
            // A copy is written in parts, around the places where the source had an edge.
            let from = origin.start + done - copy.start;
            let next_cut = cuts
                .get(cuts.partition_point(|&cut| cut <= from))
                .map_or(usize::MAX, |cut| cut - from);
            let len = next_cut.min(copy.end.min(at) - done);
            output.copy(
                segment,
                sentence.start + from..sentence.start + from + len,
                &[],
            );
            done += len;
            copies.next_if(|(copy, _)| copy.end == done);
        }
        output.pieces.extend(edge.map(Piece::Edge));
    }
}

/// The root comes first, and every node before its children.
fn tree(segment: &Segment, sentence: &Range<usize>, edges: &[Edge]) -> Vec<Node> {
    let change = |edge: &Edge| if matches!(edge, Edge::Open(_)) { 1 } else { -1 };
    let lowest = edges
        .iter()
        .scan(0_isize, |depth, edge| {
            Some(*depth + change(edge)).inspect(|next| *depth = *next)
        })
        .fold(0, isize::min);
    let opened_before = lowest.unsigned_abs();
    let whole = |index| Node {
        source: 0..sentence.len(),
        children: (index + 1..=opened_before).take(1).collect(),
        ..Node::default()
    };
    let mut nodes: Vec<Node> = (0..=opened_before).map(whole).collect();
    let mut open: Vec<usize> = (0..=opened_before).collect();
    for &edge in edges {
        let (at, innermost, new) = (
            segment.position(edge) - sentence.start,
            open[open.len() - 1],
            nodes.len(),
        );
        if let Edge::Open(_) = edge {
            nodes[innermost].children.push(new);
            nodes.push(Node {
                open: Some(edge),
                source: at..sentence.len(),
                ..Node::default()
            });
            open.push(new);
        } else {
            (nodes[innermost].close, nodes[innermost].source.end) = (Some(edge), at);
            open.pop();
        }
    }
    nodes
}

/// What the marks of a `sentence` choose from. Its `edges` lie at the `cuts`.
fn units<'a>(
    segment: &Segment,
    sentence: &Range<usize>,
    edges: &[Edge],
    restored: &'a Restored,
    cuts: &[usize],
) -> Vec<Markable<'a>> {
    let (source, target) = (
        &segment.text()[sentence.clone()],
        &restored.translation.text,
    );
    let drop_cap = DropCap::find(segment, sentence, edges);
    // A drop cap stays at the start, and does not follow its word.
    let moves = |cut: &usize| drop_cap.as_ref().is_none_or(|own| own.end() != *cut);
    let mut units = find_units(
        restored,
        &Vec::from_iter(cuts.iter().copied().filter(moves)),
    );
    if let Some(drop_cap) = &drop_cap {
        drop_cap.set_apart(target, &mut units);
    }
    let mut cuts_around_text = Vec::new();
    for &edge in edges {
        let (Edge::Open(mark) | Edge::Close(mark)) = edge;
        let cut = segment.position(edge) - sentence.start;
        if !segment.marks()[mark].text.is_empty() && moves(&cut) {
            cuts_around_text.push(cut);
        }
    }
    cuts_around_text.dedup();
    divide_words(source, target, &cuts_around_text, &mut units);
    units
}

/// The edges, in order, each with its offset in the translation.
fn place(
    mut nodes: Vec<Node>,
    units: &[Markable],
    source: &Visible,
    restored: &Restored,
) -> Vec<(usize, Edge)> {
    (nodes[0].units, nodes[0].text) = (0..units.len(), 0..restored.translation.text.len());
    for parent in 0..nodes.len() {
        let (room, bounds) = (nodes[parent].units.clone(), nodes[parent].text.clone());
        let mut children = std::mem::take(&mut nodes[parent].children);
        // Marks that are tied to an end of the sentence choose first, and then the short, which have the least choice.
        sort_by_numbers(&mut children, |&child| {
            (
                usize::from(nodes[child].open.is_some() && nodes[child].close.is_some()),
                nodes[child].source.len(),
            )
        });
        let mut taken = vec![false; room.len()];
        for &child in &children {
            let node = &mut nodes[child];
            let chosen = choose(node, &units[room.clone()], &taken, source);
            taken[chosen.clone()].fill(true);
            node.units = room.start + chosen.start..room.start + chosen.end;
            let (start, end) = match (&units[node.units.clone()], node.open, node.close) {
                ([first, ..], ..) => (first.text.start, units[node.units.end - 1].text.end),
                (_, None, _) => (bounds.start, bounds.start),
                (_, _, None) => (bounds.end, bounds.end),
                _ => [point(node.source.start, &units[room.clone()], source)
                    .unwrap_or(bounds.start); 2]
                    .into(),
            };
            node.text =
                node.open.map_or(bounds.start, |_| start)..node.close.map_or(bounds.end, |_| end);
        }
        sort_by_numbers(&mut children, |&child| (nodes[child].text.end, child));
        sort_by_numbers(&mut children, |&child| {
            let rank = 2 * usize::from(nodes[child].open.is_some())
                + usize::from(nodes[child].close.is_none());
            (rank, nodes[child].text.start)
        });
        nodes[parent].children = children;
    }

    let (mut placed, mut stack, mut at) = (Vec::new(), vec![(0, true)], 0);
    while let Some((index, entering)) = stack.pop() {
        let node = &nodes[index];
        // An empty mark that fell inside a sibling moves to its end.
        at = at.max(if entering {
            node.text.start
        } else {
            node.text.end
        });
        placed.extend(if entering { node.open } else { node.close }.map(|edge| (at, edge)));
        if entering {
            stack.push((index, false));
            stack.extend(node.children.iter().rev().map(|&child| (child, true)));
        }
    }
    placed
}

/// The best stretch of units that are not taken. A mark that has text gets a unit if any is free.
fn choose(node: &Node, units: &[Markable], taken: &[bool], source: &Visible) -> Range<usize> {
    let end_before = |at: usize| source.before(at).map_or(0, |character| character.end);
    // A token includes the space before it.
    let covered = end_before(node.source.start)..end_before(node.source.end);
    let Some(first) = source
        .after(node.source.start)
        .filter(|_| !covered.is_empty())
    else {
        return 0..0;
    };
    // A mark on nothing but a copy needs no guessing, and takes no article along.
    let copied = |at: usize| units.iter().position(|unit| unit.is_exactly_from(at));
    let is_exact = copied(first.start).is_some_and(|unit| Some(unit) == copied(covered.end - 1));
    let share = |index: usize| match units[index].origin {
        Origin::Attended(_) if is_exact => 0.0,
        _ => units[index].share(&covered),
    };
    let gain = |index: usize| units[index].weight * (share(index) - THRESHOLD);
    // How many units from one end, taking at least one if that is free.
    let reach = |order: &mut dyn Iterator<Item = usize>| {
        let totals = order
            .take_while(|&index| !taken[index])
            .scan(0.0, |total, index| {
                Some(*total + gain(index)).inspect(|next| *total = *next)
            });
        (1..)
            .zip(totals)
            .fold((0, f32::MIN), |best, (count, total)| {
                if total > best.1 { (count, total) } else { best }
            })
            .0
    };
    if node.open.is_none() {
        return 0..reach(&mut (0..units.len()));
    }
    if node.close.is_none() {
        return units.len() - reach(&mut (0..units.len()).rev())..units.len();
    }
    let (mut best, mut start, mut total) = ((0..0, f32::MIN), 0, 0.0);
    for index in 0..units.len() {
        if taken[index] || total < 0.0 {
            (start, total) = (index + usize::from(taken[index]), 0.0);
        }
        if !taken[index] {
            total += gain(index);
            // Among losing units, a word that is a little attended beats a sign that loses little.
            let merit = if total > 0.0 {
                total
            } else {
                units[index].weight * share(index) - 1.0
            };
            if merit > best.1 {
                best = (if total > 0.0 { start } else { index }..index + 1, merit);
            }
        }
    }
    best.0
}

/// The offset for an empty mark at `at` in the source: after the word that it follows, or else before the next.
fn point(at: usize, units: &[Markable], source: &Visible) -> Option<usize> {
    let before = source.before(at).filter(|character| character.end == at);
    let (follows, neighbour) = (before.is_some(), before.or(source.after(at))?);
    let nearest = units
        .iter()
        .max_by(|one, other| one.share(neighbour).total_cmp(&other.share(neighbour)))?;
    Some(if follows {
        nearest.text.end
    } else {
        nearest.text.start
    })
}
