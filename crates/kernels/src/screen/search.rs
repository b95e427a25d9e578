//! Rules out rows by their bounds, and multiplies the others in full.

use bytemuck::{must_cast, must_cast_slice, must_cast_slice_mut};

use super::codes::{Codes, Encoding, InputTerms, PART_LINES, Part};
use crate::isa::Isa;
use crate::kernel::Operation;
use crate::product::Picks;
use crate::vector::Vector;
use crate::{LANES, Line, QuantizedRows, Ranking, Rows, Table};

/// How far ahead of their use rows are fetched, in groups. Most are rare words, which are in no cache.
const GROUPS_AHEAD: usize = 3;

/// Working memory, with the batch that is meeting a table.
#[derive(Default)]
pub(super) struct Search {
    pub batch: QuantizedRows,
    encoding: Encoding,
    /// One for each input.
    contenders: Vec<Contenders>,
    groups: Vec<Group>,
}

/// The rows that may still be an input's best. All values here lack the input's base, which is the same for all rows.
#[derive(Default)]
struct Contenders {
    /// In order, each with its bound.
    rows: Vec<(u32, f32)>,
    /// A logit that some row is known to have.
    floor: f32,
    /// The greatest estimate of a logit so far. The row that has it is multiplied at once, to raise the floor.
    best_estimate: f32,
}

/// Rows to multiply in full with one input. If there are too few, the last is repeated.
struct Group {
    input: usize,
    ids: [u32; LANES],
}

/// The operands of the full product.
#[derive(Clone, Copy)]
struct Exact<'a> {
    table: &'a Table,
    bias: &'a [f32],
    batch: &'a QuantizedRows,
}

impl Search {
    /// Gives each ranking its best row, and counts the rows that were multiplied in full.
    ///
    /// It is `None`, and changes no ranking, if the bound does not hold for an input.
    pub fn rank(
        &mut self,
        codes: &Codes,
        table: &Table,
        bias: &[Line],
        estimates: &mut Rows,
        rankings: &mut [Ranking],
    ) -> Option<usize> {
        let batch = &self.batch;
        batch.assert_fits(table.kernel.name(), table.width);
        let terms = codes.encode_inputs(table, batch, &mut self.encoding)?;
        self.contenders
            .resize_with(terms.len(), Contenders::default);
        for own in &mut self.contenders {
            own.rows.clear();
            (own.floor, own.best_estimate) = (f32::MIN, f32::MIN);
        }
        let bias = must_cast_slice(bias);
        let exact = Exact { table, bias, batch };
        for part in &codes.parts {
            part.codes.multiply(&self.encoding.codes, estimates);
            for (input, ranking) in rankings.iter().enumerate() {
                hide_excluded(estimates.lines_mut(input), part, ranking);
            }
            table
                .kernel
                .sift(exact, part, estimates, &terms, &mut self.contenders);
        }

        self.groups.clear();
        for (input, own) in self.contenders.iter_mut().enumerate() {
            own.add_groups(input, &mut self.groups);
        }
        for (index, group) in self.groups.iter().enumerate() {
            let logits = exact.logits(group, self.groups.get(index + GROUPS_AHEAD));
            for (id, logit) in group.ids.into_iter().zip(logits.0) {
                rankings[group.input].consider(id as usize, logit);
            }
        }
        Some(self.groups.len() * LANES)
    }
}

/// The padding is hidden too.
fn hide_excluded(estimates: &mut [Line], part: &Part, ranking: &Ranking) {
    let estimates: &mut [f32] = must_cast_slice_mut(estimates);
    estimates[part.ids.len()..].fill(f32::NEG_INFINITY);
    for id in ranking.excluded().iter().filter(|id| part.ids.contains(id)) {
        estimates[id - part.ids.start] = f32::NEG_INFINITY;
    }
}

operation! {
    /// Adds the rows of one part that may be an input's best to its `contenders`.
    fn sift<V>(
        exact: Exact<'a>,
        part: &'a Part,
        estimates: &'a Rows,
        terms: &'a [InputTerms],
        contenders: &'a mut [Contenders]
    ) -> () {
        for (input, (terms, own)) in terms.iter().zip(contenders).enumerate() {
            let (estimates, slack) = (estimates.lines(input), part.slack(terms));
            let hits = loop {
                let (hits, best_estimate) = find_hits::<V>(estimates, part, terms.rest, own.floor - slack);
                if best_estimate <= own.best_estimate {
                    break hits;
                }
                own.best_estimate = best_estimate;
                let id = part.ids.start + first_reaching::<V>(estimates, best_estimate);
                let logits = exact.logits(&Group { input, ids: [id as u32; LANES] }, None);
                own.floor = own.floor.max(logits.0[0] - terms.base);
            };
            let (estimates, rests): (&[f32], &[f32]) = (must_cast_slice(estimates), must_cast_slice(&part.rests));
            for (index, mut word) in hits.into_iter().enumerate() {
                while word != 0 {
                    let place = 64 * index + word.trailing_zeros() as usize;
                    let bound = estimates[place] + rests[place] * terms.rest + slack;
                    own.rows.push(((part.ids.start + place) as u32, bound));
                    word &= word - 1;
                }
            }
        }
    }
}

/// A bit for each row whose estimate and rest reach the `floor` together, and the greatest estimate.
///
/// There is no branch on a row, since none could be foreseen.
#[inline(always)]
fn find_hits<V: Vector>(
    estimates: &[Line],
    part: &Part,
    rest: f32,
    floor: f32,
) -> ([u64; PART_LINES / 4], f32) {
    let mut hits = [0_u16; PART_LINES];
    // Two at a time, as each waits for its own last result.
    let mut greatest = [V::splat(f32::MIN); 2];
    for ((estimates, rests), hits) in estimates.iter().zip(&part.rests).zip(&mut hits) {
        let bounds = V::load(estimates) + V::load(rests) * V::splat(rest);
        *hits = bounds.lanes_reaching(V::splat(floor)) as u16;
        greatest = [greatest[1], V::load(estimates).max(greatest[0])];
    }
    (must_cast(hits), greatest[0].max(greatest[1]).greatest())
}

/// The place of the first of the `values` that reaches `least`. One must.
#[inline(always)]
fn first_reaching<V: Vector>(values: &[Line], least: f32) -> usize {
    for (index, line) in values.iter().enumerate() {
        let lanes = V::load(line).lanes_reaching(V::splat(least));
        if lanes != 0 {
            return index * LANES + lanes.trailing_zeros() as usize;
        }
    }
    unreachable!("one of the values is the greatest")
}

impl Contenders {
    /// Adds the rows whose bounds still reach the floor.
    fn add_groups(&mut self, input: usize, groups: &mut Vec<Group>) {
        // Unlike `retain`, this has no branch on a row.
        let mut count = 0;
        for index in 0..self.rows.len() {
            self.rows[count] = self.rows[index];
            count += usize::from(self.rows[index].1 >= self.floor);
        }
        for rows in self.rows[..count].chunks(LANES) {
            let ids = std::array::from_fn(|lane| rows[lane.min(rows.len() - 1)].0);
            groups.push(Group { input, ids });
        }
    }
}

impl Exact<'_> {
    /// The `upcoming` rows are fetched meanwhile.
    #[inline(never)]
    fn logits(self, group: &Group, upcoming: Option<&Group>) -> Line {
        struct Logits<'a>(Exact<'a>, &'a Group, Option<&'a Group>);

        impl Operation for Logits<'_> {
            type Output = Line;

            #[inline(always)]
            fn run<I: Isa>(self) -> Line {
                let Self(Exact { table, bias, batch }, group, upcoming) = self;
                let picks = Picks::new(table.blocks(), batch.stride(), &group.ids);
                let picks = picks.fetching(upcoming.map(|upcoming| &upcoming.ids));
                let bias = Line(group.ids.map(|id| bias[id as usize]));
                table.logits::<I>(batch, group.input, &picks, &bias)
            }
        }

        run!(self.table.kernel, Logits(self, group, upcoming))
    }
}
