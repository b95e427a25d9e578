//! Divides two lists of sentences in one language into groups that say the same, in their order.

use std::ops::Range;

use super::anchors;
use super::likeness::Trigrams;

/// How many sentences of each list a group may have.
const SHAPES: [(usize, usize); 6] = [(1, 1), (1, 2), (2, 1), (2, 2), (1, 3), (3, 1)];
const MOST_JOINED: usize = 3;
/// Two texts that are less alike than this are better left without a partner.
const LEAST_LIKENESS: f32 = 0.36;
const SURE_LIKENESS: f32 = 0.5;
/// Longer texts are more alike by chance, so each further sentence of a group asks for this much more.
const LIKENESS_PER_JOIN: f32 = 0.04;
/// How far the search strays from an anchor, and from the straight line between two.
const NEAR_ANCHOR: usize = 4;
const NEAR_LINE: usize = 60;
/// A short text can be wholly reworded. It has at most this many letters.
const LONGEST_LABEL: usize = 40;
/// A longer one must be this alike even where its neighbours vouch for it.
const LEAST_LIKENESS_IN_PLACE: f32 = 0.2;

/// Sentences that belong together. One that has no partner is alone, with an empty range for the other list.
#[derive(Clone)]
#[non_exhaustive]
pub struct Counterparts {
    /// Their indices in the first list.
    pub source: Range<usize>,
    /// Those in the second.
    pub target: Range<usize>,
    /// Whether they are little alike, as a free translation or one of an older version would be.
    pub is_unsure: bool,
}

/// The best way to where some sentences of each list are done.
#[derive(Clone, Copy)]
struct Cell {
    gain: f32,
    step: (usize, usize),
}

/// The cells for one number of source sentences.
struct Row {
    first: usize,
    cells: Vec<Cell>,
}

/// By their number less one, and their first, the trigrams of neighbouring sentences.
type Spans = [Vec<Trigrams>; MOST_JOINED];

/// Pairs two lists of texts in one language, such as a machine's translation and a person's. The groups cover both.
pub fn find_counterparts(source: &[&str], target: &[&str]) -> Vec<Counterparts> {
    let spans = [source, target].map(spans);
    let anchors = anchors::find([source, target], [&spans[0][0], &spans[1][0]]);
    let mut rows: Vec<Row> = Vec::new();
    for (done, columns) in band(&anchors, source.len(), target.len())
        .into_iter()
        .enumerate()
    {
        rows.push(Row {
            first: columns.start,
            cells: Vec::with_capacity(columns.len()),
        });
        for column in columns {
            let cell = best_step(&rows, (done, column), &spans);
            rows[done].cells.push(cell);
        }
    }
    let (mut groups, mut end) = (Vec::new(), (source.len(), target.len()));
    while let Some(Cell { step, .. }) = cell_at(&rows, end).filter(|cell| cell.step != (0, 0)) {
        let start = (end.0 - step.0, end.1 - step.1);
        groups.push(Counterparts {
            source: start.0..end.0,
            target: start.1..end.1,
            is_unsure: texts(&spans, start, step)
                .is_some_and(|[own, theirs]| own.likeness(theirs) < SURE_LIKENESS),
        });
        end = start;
    }
    groups.reverse();
    fill_gaps(&groups, &spans)
}

fn spans(texts: &[&str]) -> Spans {
    let single = Vec::from_iter(texts.iter().map(|text| Trigrams::new(text)));
    std::array::from_fn(|more| single.windows(more + 1).map(Trigrams::joined).collect())
}

/// For each number of source sentences, the numbers of target sentences that are tried. Each overlaps the next.
fn band(anchors: &[(usize, usize)], rows: usize, columns: usize) -> Vec<Range<usize>> {
    let corners = [&[(0, 0)], anchors, &[(rows, columns)]].concat();
    let mut band = vec![(usize::MAX, 0); rows + 1];
    for pair in corners.windows(2) {
        let ((top, left), (bottom, right)) = (pair[0], pair[1]);
        let on_line = |row: usize| {
            let share = (row.clamp(top, bottom) - top) as f64 / (bottom - top).max(1) as f64;
            left + (share * (right - left) as f64) as usize
        };
        for (row, (least, most)) in band.iter_mut().enumerate().take(bottom + 1).skip(top) {
            let start = on_line(row.saturating_sub(1))
                .saturating_sub(NEAR_LINE)
                .max(left);
            let end = if row == bottom {
                right
            } else {
                (on_line(row + 1) + NEAR_LINE).min(right)
            };
            *least = start.saturating_sub(NEAR_ANCHOR).min(*least);
            *most = (end + NEAR_ANCHOR).min(columns).max(*most);
        }
    }
    band.into_iter()
        .map(|(least, most)| least..most + 1)
        .collect()
}

fn cell_at(rows: &[Row], (row, column): (usize, usize)) -> Option<Cell> {
    let row = rows.get(row)?;
    row.cells.get(column.checked_sub(row.first)?).copied()
}

/// There are none for a step in only one list.
fn texts(
    spans: &[Spans; 2],
    start: (usize, usize),
    step: (usize, usize),
) -> Option<[&Trigrams; 2]> {
    let more = (step.0.checked_sub(1)?, step.1.checked_sub(1)?);
    Some([&spans[0][more.0][start.0], &spans[1][more.1][start.1]])
}

fn best_step(rows: &[Row], end: (usize, usize), spans: &[Spans; 2]) -> Cell {
    let mut best = Cell {
        gain: if end == (0, 0) {
            0.0
        } else {
            f32::NEG_INFINITY
        },
        step: (0, 0),
    };
    for step in [(0, 1), (1, 0)].into_iter().chain(SHAPES) {
        let start = end.0.checked_sub(step.0).zip(end.1.checked_sub(step.1));
        let Some((start, before)) = start.and_then(|start| Some((start, cell_at(rows, start)?)))
        else {
            continue;
        };
        let mut gain = before.gain;
        if let Some([own, theirs]) = texts(spans, start, step) {
            let least = LEAST_LIKENESS + LIKENESS_PER_JOIN * (step.0 + step.1 - 2) as f32;
            gain += (own.len() + theirs.len()) as f32 * (own.likeness(theirs) - least);
        }
        if gain > best.gain {
            best = Cell { gain, step };
        }
    }
    best
}

/// Where both lists have as many sentences left between two pairs, and each could be the other, they are paired.
fn fill_gaps(groups: &[Counterparts], spans: &[Spans; 2]) -> Vec<Counterparts> {
    const LONGEST_GAP: usize = 3;
    let is_alone = |group: &Counterparts| group.source.is_empty() || group.target.is_empty();
    let could_be = |(own, theirs): (usize, usize)| {
        let (own, theirs) = (&spans[0][0][own], &spans[1][0][theirs]);
        own.len().max(theirs.len()) <= LONGEST_LABEL
            || own.likeness(theirs) >= LEAST_LIKENESS_IN_PLACE
    };
    let mut filled = Vec::with_capacity(groups.len());
    for run in groups.chunk_by(|one, next| is_alone(one) && is_alone(next)) {
        let (first, last) = (&run[0], &run[run.len() - 1]);
        let (source, target) = (
            first.source.start..last.source.end,
            first.target.start..last.target.end,
        );
        let pairs = source.clone().zip(target.clone());
        if is_alone(first)
            && source.len() == target.len()
            && source.len() <= LONGEST_GAP
            && pairs.clone().all(could_be)
        {
            filled.extend(pairs.map(|(own, theirs)| Counterparts {
                source: own..own + 1,
                target: theirs..theirs + 1,
                is_unsure: true,
            }));
        } else {
            filled.extend_from_slice(run);
        }
    }
    filled
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sentence(random: &mut fastrand::Rng) -> String {
        let word = |_| String::from_iter((0..6).map(|_| random.lowercase()));
        Vec::from_iter((0..8).map(word)).join(" ")
    }

    #[test]
    fn added_removed_split_and_joined_sentences_are_found_in_any_order() {
        for seed in 0..40 {
            let mut random = fastrand::Rng::with_seed(seed);
            let (mut source, mut target, mut expected) = (Vec::new(), Vec::new(), Vec::new());
            for _ in 0..random.usize(0..25) {
                let [one, other] = [(); 2].map(|()| sentence(&mut random));
                let (both, start) = (format!("{one} {other}"), (source.len(), target.len()));
                let (own, theirs) = match random.usize(0..8) {
                    0 => (vec![one], vec![]),
                    1 => (
                        vec![],
                        Vec::from_iter((0..random.usize(1..90)).map(|_| sentence(&mut random))),
                    ),
                    2 => (vec![both], vec![one, other]),
                    3 => (vec![one, other], vec![both]),
                    _ => (vec![one.clone()], vec![one]),
                };
                source.extend(own);
                target.extend(theirs);
                if source.len() > start.0 && target.len() > start.1 {
                    expected.push((start.0..source.len(), start.1..target.len()));
                }
            }
            let [own, theirs] =
                [&source, &target].map(|list| Vec::from_iter(list.iter().map(String::as_str)));
            let groups = find_counterparts(&own, &theirs);
            assert!(
                groups
                    .iter()
                    .flat_map(|group| group.source.clone())
                    .eq(0..source.len()),
                "{seed}"
            );
            assert!(
                groups
                    .iter()
                    .flat_map(|group| group.target.clone())
                    .eq(0..target.len()),
                "{seed}"
            );
            let pairs = groups.into_iter().map(|group| (group.source, group.target));
            assert_eq!(
                Vec::from_iter(pairs.filter(|own| !own.0.is_empty() && !own.1.is_empty())),
                expected,
                "{seed}"
            );
        }
    }
}
