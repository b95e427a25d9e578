//! A weight matrix in the order that one kernel reads, and products with it.

use super::epilogue::{Rectify, Store};
use super::{BLOCK, Block, Epilogue, ForbiddenWeight, Int8Tensor, QuantizedRows, RectifiedRows};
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
    #[allow(dead_code, reason = "some kernels use the weights as they are")]
    pub(crate) packing: Packing,
}

/// What a kernel works out about the weights when it packs them.
#[derive(Default)]
#[allow(dead_code, reason = "some kernels use the weights as they are")]
pub(crate) struct Packing {
    /// Values that accumulators start from, which cancel the activations' shift.
    pub starts: Vec<Block>,
    #[cfg(target_arch = "x86_64")]
    pub guards: super::pairs::Guards,
}

impl PackedMatrix {
    /// The length of an output row.
    #[inline]
    pub fn outputs(&self) -> usize {
        self.bias.width()
    }

    /// The panels, one after another.
    #[inline]
    pub(crate) fn blocks(&self) -> &[Block] {
        bytemuck::cast_slice(&self.weights)
    }

    /// Sets `output` to `input · weights + bias`.
    pub fn multiply(&self, input: &QuantizedRows, output: &mut Rows) {
        output.reshape(input.count(), self.outputs());
        self.run(input, Store::new(input, self.multiplier, &self.bias, output));
    }

    /// Sets `output` to `max(input · weights + bias, 0)`, quantised with `multiplier` for the next product.
    pub fn multiply_rectified(&self, input: &QuantizedRows, multiplier: f32, output: &mut RectifiedRows) {
        output.values.reshape(self.kernel, input.count(), self.outputs(), multiplier);
        self.run(input, Rectify::new(input, self.multiplier, &self.bias, multiplier, &mut output.values));
    }

    fn run(&self, input: &QuantizedRows, epilogue: impl Epilogue) {
        struct Multiply<'a, E>(&'a QuantizedRows, &'a PackedMatrix, E);

        impl<E: Epilogue> Operation for Multiply<'_, E> {
            type Output = ();

            #[inline(always)]
            fn run<I: Isa>(mut self) {
                I::multiply(self.0, self.1, &mut self.2);
            }
        }

        input.assert_fits(self.kernel, self.inputs);
        self.kernel.run(Multiply(input, self, epilogue));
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
        let (weights, packing) = self.run(Pack(tensor))?;
        Ok(PackedMatrix { kernel: self, weights, inputs, multiplier, bias: Rows::single(bias), packing })
    }
}

/// Turns 16 rows into a panel, through `scratch`.
#[allow(dead_code, reason = "some targets have the scalar kernel alone")]
#[inline(always)]
pub(super) fn interleave(panel: &mut [Block], scratch: &mut Vec<Block>) {
    scratch.clear();
    scratch.extend_from_slice(panel);
    let blocks = panel.len() / LANES;
    for (index, quads) in panel.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
        for output in 0..LANES {
            for (quad, &value) in quads.iter_mut().zip(&scratch[output * blocks + index].0) {
                quad.0[output] = value;
            }
        }
    }
}
