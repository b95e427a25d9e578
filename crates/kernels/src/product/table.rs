//! Embeddings: a matrix that is read by row, both for lookups and as the output layer.

use std::ops::Range;

use super::{BLOCK, Block, ForbiddenWeight, Int8Tensor, Picks, QuantizedRows};
use crate::buffer::Region;
use crate::isa::Isa;
use crate::kernel::{Kernel, Operation};
use crate::prefetch::prefetch;
use crate::rows::{LANES, Line, Rows};
use crate::vector::Vector;

/// How far ahead of their use rows are fetched, in groups of 16.
const GROUPS_AHEAD: usize = 2;

/// Selections are mostly sorted, and share many rows. So all take their rows of one band of this size, while those
/// are in cache, before any goes on.
const BAND_BYTES: usize = 128 << 10;

/// Unpacked int8 rows.
pub struct Table {
    pub(crate) kernel: Kernel,
    values: Region,
    pub(crate) width: usize,
    rows: usize,
    pub(crate) multiplier: f32,
}

/// The rows of a [`Table`] that take part in a product, with their biases.
pub struct Selection {
    ids: Vec<[u32; LANES]>,
    bias: Vec<Line>,
    len: usize,
}

/// Some rows of an input, the rows of a table that they meet, and where the results go.
pub struct Projection<'a> {
    /// Of the input.
    pub rows: Range<usize>,
    /// Of the table.
    pub selection: &'a Selection,
    /// It gets a row for each of the input's, padded with minus infinity.
    pub output: &'a mut Rows,
}

impl Selection {
    /// Selects `ids`. `bias` has a value for each row of the table.
    pub fn new(ids: &[u32], bias: &[f32]) -> Self {
        let groups = ids.len().div_ceil(LANES);
        let mut selection = Self {
            ids: vec![[0; LANES]; groups],
            bias: vec![Line([f32::NEG_INFINITY; LANES]); groups],
            len: ids.len(),
        };
        selection.ids.as_flattened_mut()[..ids.len()].copy_from_slice(ids);
        for (slot, &id) in bytemuck::must_cast_slice_mut(&mut selection.bias)
            .iter_mut()
            .zip(ids)
        {
            *slot = bias[id as usize];
        }
        selection
    }

    /// The selected rows in sixteens, with their biases.
    #[inline(always)]
    pub(crate) fn groups(&self) -> impl Iterator<Item = (&[u32; LANES], &Line)> {
        self.ids.iter().zip(&self.bias)
    }

    /// The selected rows.
    pub fn ids(&self) -> &[u32] {
        &self.ids.as_flattened()[..self.len]
    }
}

impl Kernel {
    /// Checks `tensor` and keeps it as it is.
    pub fn table(self, tensor: Int8Tensor) -> Result<Table, ForbiddenWeight> {
        let (width, rows, multiplier) = (tensor.inputs, tensor.outputs, tensor.multiplier);
        Ok(Table {
            kernel: self,
            values: self.check(tensor, 1)?,
            width,
            rows,
            multiplier,
        })
    }
}

impl Table {
    /// Sets `output` to the float values of one row.
    pub fn look_up(&self, id: u32, output: &mut [f32]) {
        let row = &self.values[id as usize * self.width.next_multiple_of(BLOCK)..][..self.width];
        self.kernel.widen(row, 1.0 / self.multiplier, output);
    }

    /// Works out each projection: the products of its rows of `input` with its selected rows, plus their bias.
    pub fn multiply(&self, input: &QuantizedRows, projections: &mut [Projection]) {
        input.assert_fits(self.kernel.name(), self.width);
        for Projection {
            rows,
            selection,
            output,
        } in &mut *projections
        {
            output.reshape(rows.len(), selection.len);
        }
        run!(
            self.kernel,
            Project {
                table: self,
                input,
                projections
            }
        );
    }

    #[inline(always)]
    pub(crate) fn rows(&self) -> usize {
        self.rows
    }

    #[inline(always)]
    pub(crate) fn blocks(&self) -> &[Block] {
        bytemuck::cast_slice(&self.values)
    }

    /// The products of one `row` of `input` with 16 rows of this table, plus their `bias`.
    #[inline(always)]
    pub(crate) fn logits<I: Isa>(
        &self,
        input: &QuantizedRows,
        row: usize,
        picks: &Picks,
        bias: &Line,
    ) -> Line {
        let sums = I::Vector::from_sums(I::dot_rows(input.row(row), picks));
        let scale = 1.0 / (input.multipliers[row] * self.multiplier);
        (sums * I::Vector::splat(scale) + I::Vector::load(bias)).line()
    }
}

struct Project<'a, 'b> {
    table: &'a Table,
    input: &'a QuantizedRows,
    projections: &'a mut [Projection<'b>],
}

impl Operation for Project<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let Self {
            table,
            input,
            projections,
        } = self;
        let (blocks, band) = (table.blocks(), BAND_BYTES.div_ceil(table.width));
        let mut groups_done = vec![0; projections.len()];
        for end in (band..table.rows + band).step_by(band) {
            for (
                Projection {
                    rows,
                    selection,
                    output,
                },
                group,
            ) in projections.iter_mut().zip(&mut groups_done)
            {
                while let Some(ids) = selection
                    .ids
                    .get(*group)
                    .filter(|ids| (ids[0] as usize) < end)
                {
                    prefetch(
                        selection
                            .ids
                            .as_ptr()
                            .wrapping_add(*group + 2 * GROUPS_AHEAD),
                    );
                    prefetch(selection.bias.as_ptr().wrapping_add(*group + GROUPS_AHEAD));
                    let mut upcoming = selection.ids.get(*group + GROUPS_AHEAD);
                    let (picks, bias) = (
                        Picks::new(blocks, input.stride(), ids),
                        &selection.bias[*group],
                    );
                    for (index, row) in rows.clone().enumerate() {
                        let picks = picks.fetching(upcoming.take());
                        output.lines_mut(index)[*group] =
                            table.logits::<I>(input, row, &picks, bias);
                    }
                    *group += 1;
                }
            }
        }
    }
}
