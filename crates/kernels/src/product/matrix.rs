//! A weight matrix in the order that one kernel reads, and products with it.

use super::epilogue::{Rectify, Store};
use super::{
    BLOCK, Epilogue, ForbiddenWeight, Int8Tensor, Packing, Panels, QuantizedRows, RectifiedRows,
};
use crate::buffer::Region;
use crate::isa::Isa;
use crate::kernel::{Kernel, Operation};
use crate::rows::{LANES, Rows};

/// The weights and bias of a linear layer, for the kernel that packed them.
pub struct PackedMatrix {
    kernel: Kernel,
    weights: Region,
    inputs: usize,
    multiplier: f32,
    bias: Rows,
    packing: Packing,
}

impl PackedMatrix {
    /// The length of an output row.
    #[inline]
    pub fn outputs(&self) -> usize {
        self.bias.width()
    }

    /// Sets `output` to `input · weights + bias`.
    pub fn multiply(&self, input: &QuantizedRows, output: &mut Rows) {
        output.reshape(input.count(), self.outputs());
        run!(
            self.kernel,
            Multiply(
                input,
                self,
                Store::new(input, self.multiplier, &self.bias, output)
            )
        );
    }

    /// Sets `output` to `max(input · weights + bias, 0)`, quantised with `multiplier` for the next product.
    pub fn multiply_rectified(
        &self,
        input: &QuantizedRows,
        multiplier: f32,
        output: &mut RectifiedRows,
    ) {
        output.values.reshape(
            self.kernel.name(),
            input.count(),
            self.outputs(),
            multiplier,
        );
        run!(
            self.kernel,
            Multiply(
                input,
                self,
                Rectify::new(
                    input,
                    self.multiplier,
                    &self.bias,
                    multiplier,
                    &mut output.values
                )
            )
        );
    }
}

struct Multiply<'a, E>(&'a QuantizedRows, &'a PackedMatrix, E);

impl<E: Epilogue> Operation for Multiply<'_, E> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let Self(input, matrix, mut epilogue) = self;
        input.assert_fits(matrix.kernel.name(), matrix.inputs);
        I::multiply(
            input,
            Panels {
                blocks: bytemuck::cast_slice(&matrix.weights),
                packing: &matrix.packing,
                upcoming_rows: None,
                input_energies: &[],
            },
            &mut epilogue,
        );
    }
}

impl Kernel {
    /// Packs `tensor` in place. `bias` has one value per output.
    pub fn pack(self, tensor: Int8Tensor, bias: &[f32]) -> Result<PackedMatrix, ForbiddenWeight> {
        struct Pack(Int8Tensor);

        impl Operation for Pack {
            type Output = Result<(Region, Packing), ForbiddenWeight>;

            #[inline(always)]
            fn run<I: Isa>(self) -> Self::Output {
                let blocks = self.0.inputs.div_ceil(BLOCK);
                let mut weights = self.0.into_blocks(LANES)?;
                let packing = I::pack(bytemuck::cast_slice_mut(&mut weights), blocks);
                Ok((weights, packing))
            }
        }

        assert_eq!(bias.len(), tensor.outputs);
        let (inputs, multiplier) = (tensor.inputs, tensor.multiplier);
        let (weights, packing) = run!(self, Pack(tensor))?;
        Ok(PackedMatrix {
            kernel: self,
            weights,
            inputs,
            multiplier,
            bias: Rows::single(bias),
            packing,
        })
    }
}
