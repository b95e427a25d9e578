//! What happens to a product's sums while they are still in registers.

use super::quantize::to_bytes;
use super::{BLOCK, PackedMatrix, QuantizedRows, Sums};
use crate::isa::Isa;
use crate::rows::{LANES, Line, Rows};
use crate::vector::Vector;

pub(crate) trait Epilogue {
    /// Takes the sums of one row with `PANELS` successive panels.
    fn finish<I: Isa, const PANELS: usize>(&mut self, row: usize, panel: usize, sums: [Sums; PANELS]);
}

/// Turns sums into `sum / (activation multiplier · weight multiplier) + bias`.
struct Dequantize<'a> {
    scales: Vec<f32>,
    bias: &'a [Line],
}

impl<'a> Dequantize<'a> {
    fn new(input: &QuantizedRows, matrix: &'a PackedMatrix) -> Self {
        let scales = input.multipliers.iter().map(|multiplier| 1.0 / (multiplier * matrix.multiplier)).collect();
        Self { scales, bias: matrix.bias.lines(0) }
    }

    #[inline(always)]
    fn apply<V: Vector, const PANELS: usize>(&self, row: usize, panel: usize, sums: [Sums; PANELS]) -> [V; PANELS] {
        let bias = &self.bias[panel..][..PANELS];
        let mut values = [V::splat(self.scales[row]); PANELS];
        for index in 0..PANELS {
            values[index] = V::from_sums(sums[index]) * values[index] + V::load(&bias[index]);
        }
        values
    }
}

/// Writes floats.
pub(super) struct Store<'a> {
    dequantize: Dequantize<'a>,
    stride: usize,
    output: &'a mut [Line],
}

impl<'a> Store<'a> {
    pub fn new(input: &QuantizedRows, matrix: &'a PackedMatrix, output: &'a mut Rows) -> Self {
        Self { dequantize: Dequantize::new(input, matrix), stride: output.stride(), output: output.all_lines_mut() }
    }
}

impl Epilogue for Store<'_> {
    #[inline(always)]
    fn finish<I: Isa, const PANELS: usize>(&mut self, row: usize, panel: usize, sums: [Sums; PANELS]) {
        let values = self.dequantize.apply::<I::Vector, PANELS>(row, panel, sums);
        let output = &mut self.output[row * self.stride + panel..][..PANELS];
        for index in 0..PANELS {
            output[index] = values[index].line();
        }
    }
}

/// Applies ReLU and writes int8 for the next product.
pub(super) struct Rectify<'a> {
    dequantize: Dequantize<'a>,
    multiplier: f32,
    stride: usize,
    output: &'a mut [[u8; LANES]],
}

impl<'a> Rectify<'a> {
    pub fn new(
        input: &QuantizedRows,
        matrix: &'a PackedMatrix,
        multiplier: f32,
        output: &'a mut QuantizedRows,
    ) -> Self {
        let stride = output.stride() * (BLOCK / LANES);
        Self { dequantize: Dequantize::new(input, matrix), multiplier, stride, output: output.chunks_mut() }
    }
}

impl Epilogue for Rectify<'_> {
    #[inline(always)]
    fn finish<I: Isa, const PANELS: usize>(&mut self, row: usize, panel: usize, sums: [Sums; PANELS]) {
        let values = self.dequantize.apply::<I::Vector, PANELS>(row, panel, sums);
        let output = &mut self.output[row * self.stride + panel..][..PANELS];
        for index in 0..PANELS {
            output[index] = to_bytes::<I>(values[index].max(I::Vector::splat(0.0)) * I::Vector::splat(self.multiplier));
        }
    }
}
