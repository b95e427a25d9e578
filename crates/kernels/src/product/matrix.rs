//! A weight matrix in the order that one kernel reads, and products with it.

use super::epilogue::{Rectify, Store};
use super::{
    BLOCK, Block, Epilogue, ForbiddenWeight, Int8Tensor, Packing, Panels, QuantizedRows,
    RectifiedRows,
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
        input.assert_fits(self.kernel.name(), self.inputs);
        output.reshape(input.count(), self.outputs());
        let store = Store::new(input, self.multiplier, self.bias.lines(0), output, 0);
        self.kernel.multiply_panels(input, self.panels(), store);
    }

    /// Sets `output` to `max(input · weights + bias, 0)`, quantised with `multiplier` for the next product.
    pub fn multiply_rectified(
        &self,
        input: &QuantizedRows,
        multiplier: f32,
        output: &mut RectifiedRows,
    ) {
        input.assert_fits(self.kernel.name(), self.inputs);
        let values = &mut output.values;
        values.reshape(
            self.kernel.name(),
            input.count(),
            self.outputs(),
            multiplier,
        );
        let rectify = Rectify::new(
            input,
            self.multiplier,
            self.bias.lines(0),
            multiplier,
            values,
        );
        run!(self.kernel, Multiply(input, self.panels(), rectify));
    }

    fn panels(&self) -> Panels<'_> {
        let blocks: &[Block] = bytemuck::cast_slice(&self.weights);
        Panels {
            blocks,
            packing: &self.packing,
            fetched: blocks.as_ptr(),
        }
    }
}

struct Multiply<'a, E>(&'a QuantizedRows, Panels<'a>, E);

impl<E: Epilogue> Operation for Multiply<'_, E> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let Self(input, panels, mut epilogue) = self;
        I::multiply(input, panels, &mut epilogue);
    }
}

impl Kernel {
    /// Packs `tensor` in place. `bias` has one value per output.
    pub fn pack(self, tensor: Int8Tensor, bias: &[f32]) -> Result<PackedMatrix, ForbiddenWeight> {
        assert_eq!(bias.len(), tensor.outputs);
        let (inputs, multiplier) = (tensor.inputs, tensor.multiplier);
        let mut weights = self.check(tensor, LANES)?;
        let mut packing = Packing::default();
        let mut rows = vec![Block::default(); LANES * inputs.div_ceil(BLOCK)];
        for panel in bytemuck::cast_slice_mut(&mut weights).chunks_exact_mut(rows.len()) {
            rows.copy_from_slice(panel);
            self.pack_panels(&rows, rows.len(), panel, &mut packing);
        }
        Ok(PackedMatrix {
            kernel: self,
            weights,
            inputs,
            multiplier,
            bias: Rows::single(bias),
            packing,
        })
    }

    /// Writes `rows` as `panels` of `len` blocks each, and adds to `packing`.
    pub(super) fn pack_panels(
        self,
        rows: &[Block],
        len: usize,
        panels: &mut [Block],
        packing: &mut Packing,
    ) {
        struct Pack<'a>(&'a [Block], usize, &'a mut [Block], &'a mut Packing);

        impl Operation for Pack<'_> {
            type Output = ();

            #[inline(always)]
            fn run<I: Isa>(self) {
                let Self(rows, len, panels, packing) = self;
                for (rows, panel) in rows.chunks_exact(len).zip(panels.chunks_exact_mut(len)) {
                    I::pack(rows, panel, packing);
                }
            }
        }

        run!(self, Pack(rows, len, panels, packing));
    }

    pub(super) fn multiply_panels(self, input: &QuantizedRows, panels: Panels, store: Store) {
        run!(self, Multiply(input, panels, store));
    }
}
