//! Turns a product's sums into floats, or into the next product's bytes.

use super::quantize::to_bytes;
use super::{BLOCK, Epilogue, QuantizedRows, Sums};
use crate::rows::{LANES, Line, Rows};
use crate::vector::Vector;

/// Works out `sum / (activation multiplier · weight multiplier) + bias`, and writes it in some form `T`.
pub(super) struct Dequantize<'a, T> {
    scales: Vec<f32>,
    bias: &'a [Line],
    stride: usize,
    output: &'a mut [T],
}

impl<'a, T> Dequantize<'a, T> {
    fn onto(
        input: &QuantizedRows,
        multiplier: f32,
        bias: &'a [Line],
        stride: usize,
        output: &'a mut [T],
    ) -> Self {
        let scales = input
            .multipliers
            .iter()
            .map(|own| 1.0 / (own * multiplier))
            .collect();
        Self {
            scales,
            bias,
            stride,
            output,
        }
    }

    #[inline(always)]
    fn write<V: Vector, const ROWS: usize, const PANELS: usize>(
        &mut self,
        row: usize,
        panel: usize,
        sums: [[Sums; PANELS]; ROWS],
        convert: impl Fn(V) -> T,
    ) {
        let (scales, bias, stride) = (
            &self.scales[row..row + ROWS],
            &self.bias[panel..panel + PANELS],
            self.stride,
        );
        let output =
            &mut self.output[row * stride + panel..(row + ROWS - 1) * stride + panel + PANELS];
        // A loop over the rows would stay a loop, and move the sums out of their registers.
        macro_rules! each_row {
            ($($row:literal)*) => {$(
                if let (Some(sums), Some(&scale)) = (sums.get($row), scales.get($row)) {
                    for panel in 0..PANELS {
                        let values = V::from_sums(sums[panel]) * V::splat(scale) + V::load(&bias[panel]);
                        // SAFETY: `output` was cut to end with the last row's last panel.
                        *unsafe { output.get_unchecked_mut($row * stride + panel) } = convert(values);
                    }
                }
            )*};
        }
        const { assert!(ROWS <= 6) };
        each_row!(0 1 2 3 4 5);
    }
}

/// Writes floats.
pub(super) type Store<'a> = Dequantize<'a, Line>;

impl<'a> Store<'a> {
    /// The first panel goes to this `line` of each row.
    pub fn new(
        input: &QuantizedRows,
        multiplier: f32,
        bias: &'a [Line],
        output: &'a mut Rows,
        line: usize,
    ) -> Self {
        Self::onto(
            input,
            multiplier,
            bias,
            output.stride(),
            &mut output.all_lines_mut()[line..],
        )
    }
}

impl Epilogue for Store<'_> {
    #[inline(always)]
    fn finish<V: Vector, const ROWS: usize, const PANELS: usize>(
        &mut self,
        row: usize,
        panel: usize,
        sums: [[Sums; PANELS]; ROWS],
    ) {
        self.write(
            row,
            panel,
            sums,
            #[inline(always)]
            |values: V| values.line(),
        );
    }
}

/// Applies ReLU and writes int8 for the next product, with that product's multiplier.
pub(super) struct Rectify<'a>(Dequantize<'a, [u8; LANES]>, f32);

impl<'a> Rectify<'a> {
    pub fn new(
        input: &QuantizedRows,
        multiplier: f32,
        bias: &'a [Line],
        next: f32,
        output: &'a mut QuantizedRows,
    ) -> Self {
        Self(
            Dequantize::onto(
                input,
                multiplier,
                bias,
                output.stride() * (BLOCK / LANES),
                output.chunks_mut(),
            ),
            next,
        )
    }
}

impl Epilogue for Rectify<'_> {
    #[inline(always)]
    fn finish<V: Vector, const ROWS: usize, const PANELS: usize>(
        &mut self,
        row: usize,
        panel: usize,
        sums: [[Sums; PANELS]; ROWS],
    ) {
        let (zero, next) = (V::splat(0.0), V::splat(self.1));
        self.0.write(
            row,
            panel,
            sums,
            #[inline(always)]
            |values: V| to_bytes(values.max(zero) * next, 0),
        );
    }
}
