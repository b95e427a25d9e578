//! A weight matrix that follows a ReLU, and products with it.

use super::epilogue::Store;
use super::{ForbiddenWeight, Int8Tensor, RectifiedRows, Strips, sparse};
use crate::buffer::Region;
use crate::isa::Isa;
use crate::kernel::{Kernel, Operation};
use crate::rows::Rows;

/// The weights and bias of a linear layer that follows a ReLU, for the kernel that packed them.
pub struct SparseMatrix {
    kernel: Kernel,
    weights: Region,
    peaks: Vec<u8>,
    multiplier: f32,
    bias: Rows,
}

impl Kernel {
    /// Packs `tensor` in place for rectified input. `bias` has one value per output.
    pub fn pack_sparse(
        self,
        tensor: Int8Tensor,
        bias: &[f32],
    ) -> Result<SparseMatrix, ForbiddenWeight> {
        struct Pack(Int8Tensor);

        impl Operation for Pack {
            type Output = Result<(Region, Vec<u8>), ForbiddenWeight>;

            #[inline(always)]
            fn run<I: Isa>(self) -> Self::Output {
                let order = I::strip_order();
                sparse::pack(self.0, &order)
            }
        }

        assert!(bias.len() == tensor.outputs && tensor.inputs <= usize::from(u16::MAX));
        let multiplier = tensor.multiplier;
        let (weights, peaks) = run!(self, Pack(tensor))?;
        Ok(SparseMatrix {
            kernel: self,
            weights,
            peaks,
            multiplier,
            bias: Rows::single(bias),
        })
    }
}

impl SparseMatrix {
    /// Sets `output` to `input · weights + bias`.
    pub fn multiply(&self, input: &mut RectifiedRows, output: &mut Rows) {
        struct Multiply<'a>(&'a mut RectifiedRows, &'a SparseMatrix, Store<'a>);

        impl Operation for Multiply<'_> {
            type Output = ();

            #[inline(always)]
            fn run<I: Isa>(mut self) {
                let SparseMatrix {
                    weights,
                    peaks,
                    bias,
                    ..
                } = self.1;
                I::multiply_sparse(
                    self.0,
                    Strips {
                        weights,
                        peaks,
                        panels: bias.stride(),
                    },
                    &mut self.2,
                );
            }
        }

        assert_eq!(input.stride(), self.peaks.len());
        output.reshape(input.values.count(), self.bias.width());
        let store = Store::new(
            &input.values,
            self.multiplier,
            self.bias.lines(0),
            output,
            0,
        );
        run!(self.kernel, Multiply(input, self, store));
    }
}
