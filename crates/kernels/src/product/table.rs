//! Embeddings: a matrix that is read by row, both for lookups and as the output layer.

use super::{BLOCK, Block, ForbiddenWeight, Int8Tensor, Picks, QuantizedRows};
use crate::buffer::Region;
use crate::isa::Isa;
use crate::kernel::{Kernel, Operation};
use crate::rows::{LANES, Line, Rows};
use crate::vector::Vector;

/// How far ahead of their use rows are fetched, in groups of 16.
const GROUPS_AHEAD: usize = 2;

/// Unpacked int8 rows.
pub struct Table {
    kernel: Kernel,
    values: Region,
    width: usize,
    multiplier: f32,
}

/// The rows of a [`Table`] that take part in a product, with their biases.
pub struct Selection {
    ids: Vec<[u32; LANES]>,
    bias: Vec<Line>,
    len: usize,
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
        for (slot, &id) in bytemuck::must_cast_slice_mut(&mut selection.bias).iter_mut().zip(ids) {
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
        struct Check(Int8Tensor);

        impl Operation for Check {
            type Output = Result<Region, ForbiddenWeight>;

            #[inline(always)]
            fn run<I: Isa>(self) -> Self::Output {
                self.0.into_blocks(1)
            }
        }

        let (width, multiplier) = (tensor.inputs, tensor.multiplier);
        Ok(Table { kernel: self, values: run!(self, Check(tensor))?, width, multiplier })
    }
}

impl Table {
    /// Sets `output` to the float values of one row.
    pub fn look_up(&self, id: u32, output: &mut [f32]) {
        let row = &self.values[id as usize * self.width.next_multiple_of(BLOCK)..][..self.width];
        let scale = 1.0 / self.multiplier;
        for (output, value) in output.iter_mut().zip(row) {
            *output = f32::from(value.cast_signed()) * scale;
        }
    }

    /// Sets each row of `output` to the product of one of `rows` of `input` with the selected rows, plus their bias.
    ///
    /// The padding of `output` is minus infinity.
    pub fn multiply(
        &self,
        input: &QuantizedRows,
        rows: std::ops::Range<usize>,
        selection: &Selection,
        output: &mut Rows,
    ) {
        input.assert_fits(self.kernel.name(), self.width);
        output.reshape(rows.len(), selection.len);
        run!(self.kernel, Project { table: self, input, first_row: rows.start, selection, output });
    }
}

struct Project<'a> {
    table: &'a Table,
    input: &'a QuantizedRows,
    first_row: usize,
    selection: &'a Selection,
    output: &'a mut Rows,
}

impl Operation for Project<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let Self { table, input, first_row, selection, output } = self;
        let blocks: &[Block] = bytemuck::cast_slice(&table.values);
        for (group, (ids, bias)) in selection.groups().enumerate() {
            let upcoming = selection.ids.get(group + GROUPS_AHEAD).unwrap_or(ids);
            let picks = Picks { table: blocks, ids, upcoming };
            for row in 0..output.count() {
                let scale = 1.0 / (input.multipliers[first_row + row] * table.multiplier);
                let sums = I::Vector::from_sums(I::dot_rows(input.row(first_row + row), &picks));
                output.lines_mut(row)[group] = (sums * I::Vector::splat(scale) + I::Vector::load(bias)).line();
            }
        }
    }
}
