//! The product of a batch with every row of a table, as one packed product.
//!
//! The table must stay in rows, for lookups and shortlists, and there is one copy of it. So the operands change
//! places: the batch is packed as if it were weights, and the table's rows pass over it as if they were activations.

use std::ops::Range;

use bytemuck::{must_cast_slice, must_cast_slice_mut};

use super::{BLOCK, Block, Epilogue, Packing, Panels, Picks, QuantizedRows, Sums, Table};
use crate::float::Ranking;
use crate::isa::Isa;
use crate::kernel::Operation;
use crate::rows::{LANES, Line, Rows};
use crate::vector::Vector;

/// Rows of the table that pass over the batch together. It is a multiple of every kernel's tile, or nearly.
const TOGETHER: usize = 3 * LANES;

/// Logits are made and ranked for this many rows of the table at a time, so they never leave the cache.
const RANKED_TOGETHER: usize = 16 * TOGETHER;

/// How far ahead of their use rows are fetched for a lone input.
const ROWS_AHEAD: u32 = 96;

/// A last panel with fewer inputs than this would be mostly padding, so those are multiplied one by one.
const FEWEST_IN_A_PANEL: usize = 9;

/// Working memory, with the batch that is meeting a table.
#[derive(Default)]
pub struct Sweep {
    rows: Range<usize>,
    /// How many of the rows are in `panels`.
    packed: usize,
    panels: Vec<Block>,
    packing: Packing,
    table_rows: QuantizedRows,
    /// `[panel][row of the table]`, with the bits of integers.
    sums: Vec<Line>,
    /// For each row, what turns its sums into floats, and the logit that is worth reporting only if it is passed.
    scales: Vec<Line>,
    floors: Vec<Line>,
    /// Whether the last pass wrote its logits.
    written: Vec<bool>,
}

impl Table {
    /// As [`multiply`](Self::multiply), with every row of the table. `bias` is padded with minus infinity.
    pub fn multiply_all(
        &self,
        input: &QuantizedRows,
        rows: Range<usize>,
        bias: &[Line],
        sweep: &mut Sweep,
        output: &mut Rows,
    ) {
        self.begin(input, rows, sweep);
        self.pass(input, sweep, 0..self.rows(), bias, output);
    }

    /// Ranks what [`multiply_all`](Self::multiply_all) would give, a part at a time in `logits`.
    ///
    /// A greedy search soon has a token that few others pass, so most logits are dropped where they are made.
    pub fn rank_all(
        &self,
        input: &QuantizedRows,
        rows: Range<usize>,
        bias: &[Line],
        sweep: &mut Sweep,
        logits: &mut Rows,
        rankings: &mut [Ranking],
    ) {
        self.begin(input, rows, sweep);
        for first in (0..self.rows()).step_by(RANKED_TOGETHER) {
            for (floor, ranking) in must_cast_slice_mut::<_, f32>(&mut sweep.floors)
                .iter_mut()
                .zip(&*rankings)
            {
                *floor = ranking.floor_of_interest();
            }
            self.pass(
                input,
                sweep,
                first..self.rows().min(first + RANKED_TOGETHER),
                bias,
                logits,
            );
            for (row, ranking) in rankings
                .iter_mut()
                .enumerate()
                .filter(|&(row, _)| sweep.written[row])
            {
                self.kernel.rank(logits.lines_mut(row), first, ranking);
            }
        }
    }

    fn begin(&self, input: &QuantizedRows, rows: Range<usize>, sweep: &mut Sweep) {
        input.assert_fits(self.kernel.name(), self.width);
        run!(
            self.kernel,
            Begin {
                input,
                rows: rows.clone(),
                width: self.width,
                sweep
            }
        );
        sweep
            .scales
            .resize(rows.len().div_ceil(LANES), Line::default());
        sweep.floors.clear();
        sweep
            .floors
            .resize(sweep.scales.len(), Line([f32::INFINITY; LANES]));
        for (index, row) in rows.enumerate() {
            sweep.scales[index / LANES].0[index % LANES] = self.scale(input, row);
            sweep.floors[index / LANES].0[index % LANES] = f32::NEG_INFINITY;
        }
    }

    fn pass(
        &self,
        input: &QuantizedRows,
        sweep: &mut Sweep,
        ids: Range<usize>,
        bias: &[Line],
        output: &mut Rows,
    ) {
        output.reshape(sweep.rows.len(), ids.len());
        run!(
            self.kernel,
            Pass {
                table: self,
                input,
                sweep,
                ids,
                bias,
                output
            }
        );
    }
}

struct Begin<'a> {
    input: &'a QuantizedRows,
    rows: Range<usize>,
    width: usize,
    sweep: &'a mut Sweep,
}

impl Operation for Begin<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let Self {
            input,
            rows,
            width,
            sweep,
        } = self;
        let (stride, rest) = (input.stride(), rows.len() % LANES);
        sweep.packed = if rest < FEWEST_IN_A_PANEL {
            rows.len() - rest
        } else {
            rows.len()
        };
        sweep.panels.clear();
        sweep.panels.resize(
            sweep.packed.next_multiple_of(LANES) * stride,
            Block::default(),
        );
        for (row, blocks) in rows
            .clone()
            .zip(sweep.panels.chunks_exact_mut(stride))
            .take(sweep.packed)
        {
            let values: &[u8] = must_cast_slice(input.row(row));
            for (byte, value) in must_cast_slice_mut::<_, u8>(blocks)
                .iter_mut()
                .zip(&values[..width])
            {
                *byte = value ^ I::SHIFT;
            }
        }
        sweep.packing = I::pack(&mut sweep.panels, stride);
        sweep
            .sums
            .resize(sweep.packed.div_ceil(LANES) * TOGETHER, Line::default());
        sweep.rows = rows;
    }
}

struct Pass<'a> {
    table: &'a Table,
    input: &'a QuantizedRows,
    sweep: &'a mut Sweep,
    ids: Range<usize>,
    bias: &'a [Line],
    output: &'a mut Rows,
}

impl Operation for Pass<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let Self {
            table,
            input,
            sweep,
            ids,
            bias,
            output,
        } = self;
        let stride = input.stride();
        sweep.written.clear();
        sweep
            .written
            .extend((0..sweep.rows.len()).map(|row| row >= sweep.packed));
        for first in ids.clone().step_by(TOGETHER) {
            let part = first..ids.end.min(first + TOGETHER);
            let lines = (first - ids.start) / LANES..(part.end - ids.start).div_ceil(LANES);
            let bias = &bias[first / LANES..][..lines.len()];
            if sweep.packed > 0 {
                multiply_packed::<I>(table, first * stride..part.end * stride, sweep);
                write_packed::<I::Vector>(
                    sweep,
                    &must_cast_slice(bias)[..part.len()],
                    lines.clone(),
                    output,
                );
            }
            if sweep.packed < sweep.rows.len() {
                for ((first, line), bias) in part.step_by(LANES).zip(lines).zip(bias) {
                    multiply_rest::<I>(table, input, sweep, (first, bias), line, output);
                }
            }
        }
    }
}

/// Sixteen rows of the table from `first` on, with each input that is in no panel.
#[inline(always)]
fn multiply_rest<I: Isa>(
    table: &Table,
    input: &QuantizedRows,
    sweep: &Sweep,
    (first, bias): (usize, &Line),
    line: usize,
    output: &mut Rows,
) {
    let (mut own, mut ahead) = ([0; LANES], [0; LANES]);
    let last = (table.rows() - 1) as u32;
    for lane in 0..LANES {
        own[lane] = last.min(first as u32 + lane as u32);
        ahead[lane] = own[lane] + ROWS_AHEAD;
    }
    let (picks, mut upcoming) = (
        Picks::new(table.blocks(), input.stride(), &own),
        (sweep.packed == 0).then_some(&ahead),
    );
    for row in sweep.packed..sweep.rows.len() {
        let sums = I::dot_rows(
            input.row(sweep.rows.start + row),
            &picks.fetching(upcoming.take()),
        );
        let scale = I::Vector::splat(sweep.scales[row / LANES].0[row % LANES]);
        output.lines_mut(row)[line] =
            (I::Vector::from_sums(sums) * scale + I::Vector::load(bias)).line();
    }
}

/// Turns the sums of the table's last rows, one for each `bias`, into the given `lines` of logits.
#[cfg_attr(target_arch = "wasm32", inline(never))]
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
fn write_packed<V: Vector>(
    sweep: &mut Sweep,
    bias: &[f32],
    lines: Range<usize>,
    output: &mut Rows,
) {
    const NOTHING: Line = Line([f32::NEG_INFINITY; LANES]);
    for (panel, sums) in sweep.sums.chunks_exact_mut(TOGETHER).enumerate() {
        let (scales, mut peaks) = (V::load(&sweep.scales[panel]), V::load(&NOTHING));
        for (line, &bias) in sums.iter_mut().zip(bias) {
            let logits = V::from_sums(bytemuck::must_cast(*line)) * scales + V::splat(bias);
            (*line, peaks) = (logits.line(), logits.max(peaks));
        }
        let rows = panel * LANES..sweep.packed.min((panel + 1) * LANES);
        let (peaks, floors) = (peaks.line().0, sweep.floors[panel].0);
        let is_wanted =
            |lane: usize| (peaks[lane] > floors[lane]) | (floors[lane] == f32::NEG_INFINITY);
        // Unlike a search, this test vectorises.
        if !(0..LANES).fold(false, |found, lane| found | is_wanted(lane))
            && !sweep.written[rows.start]
        {
            continue;
        }
        sums[bias.len()..].fill(NOTHING);
        if !sweep.written[rows.start] {
            for row in rows.clone() {
                output.lines_mut(row)[..lines.start].fill(NOTHING);
                sweep.written[row] = true;
            }
        }
        for (line, square) in lines.clone().zip(sums.chunks_exact(LANES)) {
            let mut turned = [Line::default(); LANES];
            V::transpose(square, 1, LANES, &mut turned, 1);
            for (row, &logits) in rows.clone().zip(&turned) {
                output.lines_mut(row)[line] = logits;
            }
        }
    }
}

#[inline(always)]
fn multiply_packed<I: Isa>(table: &Table, blocks: Range<usize>, sweep: &mut Sweep) {
    let rows = &table.blocks()[blocks.clone()];
    let input_energies = sweep
        .packing
        .energies(table)
        .get(blocks)
        .unwrap_or_default();
    let count = rows.len() / table.width.div_ceil(BLOCK);
    sweep
        .table_rows
        .reshape(table.kernel.name(), count, table.width, 1.0);
    I::copy_shifted(rows, sweep.table_rows.blocks_mut());
    let panels = Panels {
        blocks: &sweep.panels,
        packing: &sweep.packing,
        upcoming_rows: Some(rows.as_ptr_range().end),
        input_energies,
    };
    I::multiply(&sweep.table_rows, panels, &mut Keep(&mut sweep.sums));
}

/// Keeps the sums as they are.
struct Keep<'a>(&'a mut [Line]);

impl Epilogue for Keep<'_> {
    #[inline(always)]
    fn finish<V: Vector, const ROWS: usize, const PANELS: usize>(
        &mut self,
        row: usize,
        panel: usize,
        sums: [[Sums; PANELS]; ROWS],
    ) {
        let kept = &mut self.0[panel * TOGETHER + row..][..(PANELS - 1) * TOGETHER + ROWS];
        for row in 0..ROWS {
            for panel in 0..PANELS {
                kept[panel * TOGETHER + row] = bytemuck::must_cast(sums[row][panel]);
            }
        }
    }
}
