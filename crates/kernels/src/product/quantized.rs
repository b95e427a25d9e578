//! Activations as int8.

use std::ops::Range;

use super::{BLOCK, Block};
use crate::rows::LANES;

/// Rows of `clamp(round(value · multiplier), −127, 127)`, in the form that one kernel reads.
#[derive(Default)]
pub struct QuantizedRows {
    /// The name of the kernel that it is for.
    kernel: &'static str,
    blocks: Vec<Block>,
    width: usize,
    pub(crate) multipliers: Vec<f32>,
}

impl QuantizedRows {
    /// The number of rows.
    #[inline]
    pub fn count(&self) -> usize {
        self.multipliers.len()
    }

    /// The number of blocks in a row.
    #[inline]
    pub(crate) fn stride(&self) -> usize {
        self.width.div_ceil(BLOCK)
    }

    /// One row. Its padding holds stale values, which only ever meet weights of zero.
    #[inline]
    pub(crate) fn row(&self, index: usize) -> &[Block] {
        self.rows(index..index + 1)
    }

    /// Successive rows.
    #[inline]
    pub(crate) fn rows(&self, rows: Range<usize>) -> &[Block] {
        &self.blocks[rows.start * self.stride()..rows.end * self.stride()]
    }

    #[inline]
    pub(crate) fn chunks_mut(&mut self) -> &mut [[u8; LANES]] {
        bytemuck::must_cast_slice_mut(&mut self.blocks)
    }

    /// Takes some `rows` of `other`, reusing the memory.
    pub(crate) fn copy_rows(&mut self, other: &Self, rows: Range<usize>) {
        (self.kernel, self.width) = (other.kernel, other.width);
        other.rows(rows.clone()).clone_into(&mut self.blocks);
        other.multipliers[rows].clone_into(&mut self.multipliers);
    }

    pub(super) fn reshape(
        &mut self,
        kernel: &'static str,
        count: usize,
        width: usize,
        multiplier: f32,
    ) {
        (self.kernel, self.width) = (kernel, width);
        self.multipliers.clear();
        self.multipliers.resize(count, multiplier);
        self.blocks.resize(
            self.blocks.len().max(count * self.stride()),
            Block::default(),
        );
    }

    pub(crate) fn assert_fits(&self, kernel: &'static str, width: usize) {
        assert_eq!((self.kernel, self.width), (kernel, width));
    }
}
