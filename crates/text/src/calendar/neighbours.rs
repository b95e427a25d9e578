//! The evidence that a name has in the segments around its own: the other items of a list, or cells of a table.

use super::line::FEWEST_DOUBTFUL;
use super::names::{Calendar, Cycle, Mention, Standing, Width};
use crate::segment::Segment;

/// The most segments from one name to the next, which the other cells of a row may lie between.
const LONGEST_STEP: usize = 16;
/// The most names to look at on either side, which keeps the time linear.
const MOST_STEPS: usize = 12;

/// The name that starts the segment at `index`, if the segments around it start with others of its kind.
pub fn confirmed_by_neighbours(
    calendar: &Calendar,
    segments: &[Segment],
    index: usize,
) -> Option<Mention> {
    Cycle::BOTH.into_iter().find_map(|cycle| {
        let mut own = heading(calendar, &segments[index], cycle)?;
        let mut earlier = segments[..index].iter().rev();
        let mut later = segments[index + 1..].iter();
        let mut others = chain(calendar, &own, &mut earlier, cycle.len() - 1);
        others.extend(chain(calendar, &own, &mut later, 1));
        others.retain(|other| other.index != own.index);

        let seen = others.iter().fold(0_u16, |seen, it| seen | 1 << it.index);
        let is_long = 1 + seen.count_ones() as usize >= FEWEST_DOUBTFUL;
        let has_likely = others.iter().any(|it| it.standing == Standing::Likely);
        if own.width == Width::Either {
            own.width = others.first()?.width;
        }
        own.standing = Standing::Confirmed;
        (is_long || has_likely).then_some(own)
    })
}

/// The name that is all of a segment, or its start before a number or a sign, as in `Sun: closed`.
fn heading(calendar: &Calendar, segment: &Segment, cycle: Cycle) -> Option<Mention> {
    let text = segment.text();
    let start = text.len() - text.trim_start().len();
    let mention = calendar.mention_at(text, start, cycle)?;
    let rest = text[mention.range.end..].trim_start_matches(['.', ',', ' ', '-', '\'', '’']);
    (!rest.starts_with(char::is_alphabetic)).then_some(mention)
}

/// The names that lead away from `first` through the `segments`. One that is not in the very next segment must be
/// the same as the last, or `turn` places on in the cycle.
fn chain(
    calendar: &Calendar,
    first: &Mention,
    segments: &mut dyn Iterator<Item = &Segment>,
    turn: usize,
) -> Vec<Mention> {
    let mut names: Vec<Mention> = Vec::new();
    let mut distance = 0;
    for segment in segments {
        distance += 1;
        if distance > LONGEST_STEP || names.len() == MOST_STEPS {
            break;
        }
        let Some(name) = heading(calendar, segment, first.cycle) else {
            continue;
        };
        let last = names.last().unwrap_or(first).index;
        let is_in_turn = name.index == last || name.index == (last + turn) % first.cycle.len();
        if name.width.agrees_with(first.width) && (distance == 1 || is_in_turn) {
            names.push(name);
            distance = 0;
        }
    }
    names
}
