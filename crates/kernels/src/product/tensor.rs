//! Int8 weights as a model file stores them.

use super::{BLOCK, Block};
use crate::buffer::{AlignedBuffer, Region};
use crate::isa::Isa;
use crate::kernel::{Kernel, Operation};

/// Weights with one row per output, such that `weight ≈ value / multiplier`.
pub struct Int8Tensor {
    /// `outputs × inputs` values.
    pub values: Region,
    /// The number of rows.
    pub outputs: usize,
    /// The length of a row.
    pub inputs: usize,
    /// What the float weights were multiplied by.
    pub multiplier: f32,
}

/// A weight is −128, which has no negation and which no quantiser writes.
#[derive(Debug, thiserror::Error)]
#[error("it holds the weight -128, outside the range of -127 to 127")]
pub struct ForbiddenWeight;

impl Kernel {
    /// [`Int8Tensor::into_blocks`], with this kernel's instructions.
    pub(super) fn check(
        self,
        tensor: Int8Tensor,
        row_multiple: usize,
    ) -> Result<Region, ForbiddenWeight> {
        struct Check(Int8Tensor, usize);

        impl Operation for Check {
            type Output = Result<Region, ForbiddenWeight>;

            #[inline(always)]
            fn run<I: Isa>(self) -> Self::Output {
                self.0.into_blocks(self.1)
            }
        }

        run!(self, Check(tensor, row_multiple))
    }
}

impl Int8Tensor {
    /// The values as aligned rows of whole blocks, with a multiple of `row_multiple` rows.
    ///
    /// Real models need no padding, and stay where they are.
    #[inline(always)]
    pub(super) fn into_blocks(self, row_multiple: usize) -> Result<Region, ForbiddenWeight> {
        assert_eq!(self.values.len(), self.outputs * self.inputs);
        // Unlike a search, this vectorises.
        if self
            .values
            .iter()
            .fold(0, |least, byte| least.min(byte.cast_signed()))
            == i8::MIN
        {
            return Err(ForbiddenWeight);
        }
        let stride = self.inputs.next_multiple_of(BLOCK);
        let len = self.outputs.next_multiple_of(row_multiple) * stride;
        if len == self.values.len() && self.values.as_ptr().cast::<Block>().is_aligned() {
            return Ok(self.values);
        }
        let mut padded = AlignedBuffer::zeroed(len);
        for (row, values) in padded
            .chunks_mut(stride)
            .zip(self.values.chunks(self.inputs))
        {
            row[..values.len()].copy_from_slice(values);
        }
        Ok(padded.into())
    }
}
