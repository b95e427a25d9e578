//! The product of a batch with every row of a table, as one packed product.
//!
//! The table must stay in rows, for lookups and shortlists, and there is one copy of it. So the operands change
//! places: the batch is packed as if it were weights, and the table's rows pass over it as if they were activations.

use std::ops::Range;

use bytemuck::{must_cast_slice, must_cast_slice_mut};

use super::{BLOCK, Block, Epilogue, Packing, Panels, Picks, QuantizedRows, Sums, Table};
use crate::isa::Isa;
use crate::kernel::Operation;
use crate::prefetch::prefetch_far;
use crate::rows::{LANES, Line, Rows};
use crate::vector::Vector;

/// Rows of the table that pass over the batch together. It is a multiple of every kernel's tile, or nearly.
const TOGETHER: usize = 3 * LANES;

/// How far ahead of their use rows are fetched for a lone input.
const ROWS_AHEAD: u32 = 96;

/// A last panel with fewer inputs than this would be mostly padding, so those are multiplied one by one.
const FEWEST_IN_A_PANEL: usize = 9;

/// A batch that is ready to meet a table, and working memory.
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
}

impl Table {
    /// Readies `sweep` for the given rows of `input`.
    pub fn begin_sweep(&self, input: &QuantizedRows, rows: Range<usize>, sweep: &mut Sweep) {
        input.assert_fits(self.kernel.name(), self.width);
        run!(self.kernel, Begin { input, rows, width: self.width, sweep });
    }

    /// As [`multiply`](Self::multiply), for the rows that the sweep began with and all of `ids`, which start at a
    /// multiple of 16. `bias` has a value for each row of the table, and is padded with minus infinity.
    pub fn sweep(&self, input: &QuantizedRows, sweep: &mut Sweep, ids: Range<usize>, bias: &[Line], output: &mut Rows) {
        assert!(ids.start.is_multiple_of(LANES));
        output.reshape(sweep.rows.len(), ids.len());
        run!(self.kernel, Pass { table: self, input, sweep, ids, bias, output });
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
        let Self { input, rows, width, sweep } = self;
        let (stride, rest) = (input.stride(), rows.len() % LANES);
        sweep.packed = if rest < FEWEST_IN_A_PANEL { rows.len() - rest } else { rows.len() };
        sweep.panels.clear();
        sweep.panels.resize(sweep.packed.next_multiple_of(LANES) * stride, Block::default());
        for (row, blocks) in rows.clone().zip(sweep.panels.chunks_exact_mut(stride)).take(sweep.packed) {
            let values: &[u8] = must_cast_slice(input.row(row));
            for (byte, value) in must_cast_slice_mut::<_, u8>(blocks).iter_mut().zip(&values[..width]) {
                *byte = value ^ I::SHIFT;
            }
        }
        sweep.packing = I::pack(&mut sweep.panels, stride);
        sweep.sums.resize(sweep.packed.div_ceil(LANES) * TOGETHER, Line::default());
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
        let Self { table, input, sweep, ids, bias, output } = self;
        let (blocks, stride) = (table.blocks(), input.stride());
        let last = (blocks.len() / stride - 1) as u32;
        let scales: Vec<f32> = sweep.rows.clone().map(|row| table.scale(input, row)).collect();
        for first in ids.clone().step_by(TOGETHER) {
            let end = ids.end.min(first + TOGETHER);
            if sweep.packed > 0 {
                multiply_packed::<I>(table, &blocks[first * stride..end * stride], sweep);
            }
            for group in first / LANES..end.div_ceil(LANES) {
                let (bias, line) = (I::Vector::load(&bias[group]), group - ids.start / LANES);
                for (panel, sums) in sweep.sums.chunks_exact(TOGETHER).enumerate() {
                    let (sums, mut turned) = (&sums[group * LANES - first..][..LANES], [Line::default(); LANES]);
                    I::Vector::transpose(sums, 1, LANES, &mut turned, 1);
                    for (row, &sums) in (panel * LANES..sweep.packed).zip(&turned) {
                        let sums = I::Vector::from_sums(bytemuck::must_cast(sums));
                        output.lines_mut(row)[line] = (sums * I::Vector::splat(scales[row]) + bias).line();
                    }
                }
                let (mut own, mut upcoming) = ([0; LANES], [0; LANES]);
                for lane in 0..LANES {
                    own[lane] = last.min((group * LANES) as u32 + lane as u32);
                    upcoming[lane] = own[lane] + ROWS_AHEAD;
                }
                let picks = Picks::new(blocks, stride, &own, &upcoming);
                for (row, &scale) in scales.iter().enumerate().skip(sweep.packed) {
                    let sums = I::Vector::from_sums(I::dot_rows(input.row(sweep.rows.start + row), &picks));
                    output.lines_mut(row)[line] = (sums * I::Vector::splat(scale) + bias).line();
                }
            }
        }
    }
}

#[inline(always)]
fn multiply_packed<I: Isa>(table: &Table, rows: &[Block], sweep: &mut Sweep) {
    let count = rows.len() / table.width.div_ceil(BLOCK);
    sweep.table_rows.reshape(table.kernel.name(), count, table.width, 1.0);
    let shifted: &mut [u32] = must_cast_slice_mut(sweep.table_rows.blocks_mut());
    for (shifted, quad) in shifted.iter_mut().zip(must_cast_slice::<_, u32>(rows)) {
        *shifted = quad ^ u32::from_ne_bytes([I::SHIFT; 4]);
    }
    let (upcoming, stride) = (rows.as_ptr_range().end, sweep.table_rows.stride());
    let mut keep = Keep { sums: &mut sweep.sums, upcoming, stride };
    I::multiply(&sweep.table_rows, Panels { blocks: &sweep.panels, packing: &sweep.packing }, &mut keep);
}

/// Keeps the sums as they are, and meanwhile fetches the table's next rows.
struct Keep<'a> {
    sums: &'a mut [Line],
    upcoming: *const Block,
    stride: usize,
}

impl Epilogue for Keep<'_> {
    #[inline(always)]
    fn finish<V: Vector, const ROWS: usize, const PANELS: usize>(
        &mut self,
        row: usize,
        panel: usize,
        sums: [[Sums; PANELS]; ROWS],
    ) {
        let kept = &mut self.sums[panel * TOGETHER + row..][..(PANELS - 1) * TOGETHER + ROWS];
        for row in 0..ROWS {
            for panel in 0..PANELS {
                kept[panel * TOGETHER + row] = bytemuck::must_cast(sums[row][panel]);
            }
        }
        if panel == 0 {
            for block in row * self.stride..(row + ROWS) * self.stride {
                prefetch_far(self.upcoming.wrapping_add(block));
            }
        }
    }
}
