//! Linear layers and embeddings in float, for models that were never quantised.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut, must_cast_slice};

use super::weighted_sum::{Strided, weighted_sums};
use crate::buffer::{AlignedBuffer, Region};
use crate::product::Selection;
use crate::rows::{LANES, Line, Rows};

/// Lines of outputs in a strip. Its weights lie together, and stay in cache while all rows pass over them.
const STRIP_LINES: usize = 2;
const STRIP: usize = STRIP_LINES * LANES;

/// The weights and bias of a linear layer.
pub struct FloatMatrix {
    /// `[strip][input][output]`
    weights: Region,
    inputs: usize,
    bias: Rows,
}

impl FloatMatrix {
    /// Packs `values`, the bytes of a row of floats for each input. `bias` has one value per output.
    pub fn new(values: Region, inputs: usize, bias: &[f32]) -> Self {
        let source: Vec<f32> = bytemuck::pod_collect_to_vec(&values);
        assert_eq!(source.len(), inputs * bias.len());
        let mut weights = reuse(values, inputs * bias.len().next_multiple_of(STRIP));
        for (strip, packed) in cast_slice_mut::<_, f32>(&mut weights)
            .chunks_exact_mut(inputs * STRIP)
            .enumerate()
        {
            for (packed, row) in packed
                .chunks_exact_mut(STRIP)
                .zip(source.chunks_exact(bias.len()))
            {
                let part = &row[strip * STRIP..row.len().min((strip + 1) * STRIP)];
                packed[..part.len()].copy_from_slice(part);
            }
        }
        Self {
            weights,
            inputs,
            bias: Rows::single(bias),
        }
    }

    pub(crate) fn outputs(&self) -> usize {
        self.bias.width()
    }
}

/// Embeddings, with a row for each token.
pub struct FloatTable {
    values: Region,
    stride: usize,
}

impl FloatTable {
    /// Takes `values`, the bytes of rows of `width` floats.
    pub fn new(values: Region, width: usize) -> Self {
        let stride = width.div_ceil(LANES);
        if width.is_multiple_of(LANES) && values.as_ptr().cast::<Line>().is_aligned() {
            return Self { values, stride };
        }
        let rows = values.chunks_exact(width * size_of::<f32>());
        let mut padded = AlignedBuffer::zeroed(rows.len() * stride * size_of::<Line>());
        for (padded, row) in padded
            .chunks_exact_mut(stride * size_of::<Line>())
            .zip(rows)
        {
            padded[..row.len()].copy_from_slice(row);
        }
        Self {
            values: padded.into(),
            stride,
        }
    }

    /// Sets `output` to one row.
    pub fn look_up(&self, id: u32, output: &mut [f32]) {
        output.copy_from_slice(&must_cast_slice(self.row(id))[..output.len()]);
    }

    #[inline(always)]
    fn row(&self, id: u32) -> &[Line] {
        &cast_slice(&self.values)[id as usize * self.stride..][..self.stride]
    }
}

/// `region` if it holds exactly `floats` aligned floats, and otherwise new memory.
fn reuse(region: Region, floats: usize) -> Region {
    let len = floats * size_of::<f32>();
    if region.len() == len && region.as_ptr().cast::<Line>().is_aligned() {
        region
    } else {
        AlignedBuffer::zeroed(len).into()
    }
}

operation! {
    /// Sets `output` to `input · weights + bias`.
    pub fn multiply_floats<V>(input: &'a Rows, matrix: &'a FloatMatrix, output: &'a mut Rows) -> () {
        assert_eq!(input.width(), matrix.inputs);
        output.reshape(input.count(), matrix.bias.width());
        let (stride, bias) = (output.stride(), matrix.bias.lines(0));
        let rows = Strided {
            items: must_cast_slice(input.all_lines()),
            stride: input.stride() * LANES,
            count: input.count(),
            len: input.width(),
        };
        for (strip, items) in cast_slice(&matrix.weights).chunks_exact(matrix.inputs * STRIP_LINES).enumerate() {
            let first = strip * STRIP_LINES;
            let terms = Strided { items, stride: STRIP_LINES, count: matrix.inputs, len: STRIP_LINES.min(stride - first) };
            weighted_sums::<V>(rows, terms, &mut output.all_lines_mut()[first..], stride);
        }
        for row in output.all_lines_mut().chunks_exact_mut(stride) {
            for (line, bias) in row.iter_mut().zip(bias) {
                *line = (V::load(line) + V::load(bias)).line();
            }
        }
    }
}

operation! {
    /// As [`Table::multiply`](crate::Table::multiply), in float.
    pub fn project_floats<V>(
        input: &'a Rows,
        rows: Range<usize>,
        table: &'a FloatTable,
        selection: &'a Selection,
        output: &'a mut Rows
    ) -> () {
        assert_eq!(input.stride(), table.stride);
        output.reshape(rows.len(), selection.ids().len());
        for (group, (ids, bias)) in selection.groups().enumerate() {
            for (index, row) in rows.clone().enumerate() {
                let mut logits = *bias;
                for (logits, ids) in logits.0.as_chunks_mut::<4>().0.iter_mut().zip(ids.as_chunks::<4>().0) {
                    let tokens = [table.row(ids[0]), table.row(ids[1]), table.row(ids[2]), table.row(ids[3])];
                    let mut sums = [V::splat(0.0); 4];
                    for (line, values) in input.lines(row).iter().enumerate() {
                        for lane in 0..4 {
                            sums[lane] = sums[lane] + V::load(values) * V::load(&tokens[lane][line]);
                        }
                    }
                    for lane in 0..4 {
                        logits[lane] += sums[lane].sum();
                    }
                }
                output.lines_mut(index)[group] = logits;
            }
        }
    }
}
