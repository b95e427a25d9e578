//! The product of a batch with every row of a table.
//!
//! The table must stay in rows, for lookups and shortlists, and there is one copy of it. So a few of its rows at a time
//! are packed, and multiplied while they are in cache.

use std::ops::Range;

use super::epilogue::Store;
use super::{Block, Packing, Panels, Picks, QuantizedRows, Table};
use crate::float::Ranking;
use crate::isa::Isa;
use crate::kernel::Operation;
use crate::rows::{LANES, Line, Rows};

/// Rows of the table that are packed together.
const PACKED_TOGETHER: usize = 8 * LANES;

/// Logits are made and ranked for this many rows of the table at a time, so they never leave the cache.
const RANKED_TOGETHER: usize = 6 * PACKED_TOGETHER;

/// How far ahead of their use rows are fetched, when they are not packed.
const ROWS_AHEAD: u32 = 96;

/// For fewer inputs than this, packing takes longer than it saves.
const FEWEST_TO_PACK: usize = 5;

/// Working memory, with the batch that is meeting a table.
#[derive(Default)]
pub struct Sweep {
    batch: QuantizedRows,
    panels: Vec<Block>,
    packing: Packing,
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
        sweep.batch.copy_rows(input, rows);
        self.pass(sweep, 0..self.rows(), bias, output);
    }

    /// Ranks what [`multiply_all`](Self::multiply_all) would give, a part at a time in `logits`.
    pub fn rank_all(
        &self,
        input: &QuantizedRows,
        rows: Range<usize>,
        bias: &[Line],
        sweep: &mut Sweep,
        logits: &mut Rows,
        rankings: &mut [Ranking],
    ) {
        sweep.batch.copy_rows(input, rows);
        for first in (0..self.rows()).step_by(RANKED_TOGETHER) {
            let ids = first..self.rows().min(first + RANKED_TOGETHER);
            self.pass(sweep, ids, bias, logits);
            for (row, ranking) in rankings.iter_mut().enumerate() {
                self.kernel.rank(logits.lines_mut(row), first, ranking);
            }
        }
    }

    /// Sets `output` to the logits of `ids`, which start at a multiple of 16.
    fn pass(&self, sweep: &mut Sweep, ids: Range<usize>, bias: &[Line], output: &mut Rows) {
        sweep.batch.assert_fits(self.kernel.name(), self.width);
        output.reshape(sweep.batch.count(), ids.len());
        let bias = &bias[ids.start / LANES..];
        let packed_lines = if sweep.batch.count() < FEWEST_TO_PACK {
            0
        } else {
            ids.len() / LANES
        };
        let panel = LANES * sweep.batch.stride();
        let packed = &self.blocks()[ids.start / LANES * panel..][..packed_lines * panel];
        let lines_together = PACKED_TOGETHER / LANES;
        for (index, rows) in packed.chunks(lines_together * panel).enumerate() {
            sweep.panels.resize(rows.len(), Block::default());
            sweep.packing.clear();
            self.kernel
                .pack_panels(rows, panel, &mut sweep.panels, &mut sweep.packing);
            let panels = Panels {
                blocks: &sweep.panels,
                packing: &sweep.packing,
                fetched: rows.as_ptr_range().end,
            };
            let line = index * lines_together;
            let store = Store::new(&sweep.batch, self.multiplier, &bias[line..], output, line);
            self.kernel.multiply_panels(&sweep.batch, panels, store);
        }
        run!(
            self.kernel,
            Unpacked {
                table: self,
                input: &sweep.batch,
                first_id: ids.start,
                lines: packed_lines..output.stride(),
                bias,
                output
            }
        );
    }
}

/// Works out some `lines` of the output from the table's rows as they lie.
struct Unpacked<'a> {
    table: &'a Table,
    input: &'a QuantizedRows,
    first_id: usize,
    lines: Range<usize>,
    bias: &'a [Line],
    output: &'a mut Rows,
}

impl Operation for Unpacked<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let Self { table, input, .. } = self;
        let last = (table.rows() - 1) as u32;
        for line in self.lines {
            let (mut own, mut ahead) = ([0; LANES], [0; LANES]);
            for lane in 0..LANES {
                own[lane] = last.min((self.first_id + line * LANES + lane) as u32);
                ahead[lane] = own[lane] + ROWS_AHEAD;
            }
            let picks = Picks::new(table.blocks(), input.stride(), &own);
            let mut upcoming = Some(&ahead);
            for row in 0..input.count() {
                let picks = picks.fetching(upcoming.take());
                self.output.lines_mut(row)[line] =
                    table.logits::<I>(input, row, &picks, &self.bias[line]);
            }
        }
    }
}
