//! Turns activations into int8.

use super::{BLOCK, QuantizedRows};
use crate::isa::Isa;
use crate::kernel::{Kernel, Operation};
use crate::rows::{LANES, Rows};
use crate::vector::{ROUNDER, Vector};

/// How activations are scaled into the range of int8.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scaling {
    /// By a multiplier that was calibrated for the matrix.
    Fixed(f32),
    /// Each row by its own largest value, so that no row depends on another.
    PerRow,
}

/// Rounds values that are already scaled, and at least −127.
#[inline(always)]
pub(super) fn to_bytes<V: Vector>(scaled: V, shift: u8) -> [u8; LANES] {
    (scaled.min(V::splat(127.0)) + V::splat(ROUNDER + f32::from(shift))).low_bytes()
}

impl Kernel {
    /// Quantises `input` for a product.
    pub fn quantize(self, input: &Rows, scaling: Scaling, output: &mut QuantizedRows) {
        self.quantize_up_to(127.0, input, scaling, output);
    }

    /// The same, but a row that is scaled by its own largest value has that become `peak`.
    pub(crate) fn quantize_up_to(
        self,
        peak: f32,
        input: &Rows,
        scaling: Scaling,
        output: &mut QuantizedRows,
    ) {
        output.reshape(self.name(), input.count(), input.width(), 1.0);
        run!(
            self,
            Quantize {
                input,
                scaling,
                peak,
                output
            }
        );
    }

    /// Sets `output` to the floats that one row of `input` stands for.
    pub(crate) fn dequantize(self, input: &QuantizedRows, row: usize, output: &mut [f32]) {
        struct Shift;

        impl Operation for Shift {
            type Output = u8;

            fn run<I: Isa>(self) -> u8 {
                I::SHIFT
            }
        }

        let shift = run!(self, Shift);
        let shifted: &[u8] = bytemuck::must_cast_slice(input.row(row));
        let integers = Vec::from_iter(shifted[..output.len()].iter().map(|own| own ^ shift));
        self.widen(&integers, 1.0 / input.multipliers[row], output);
    }
}

struct Quantize<'a> {
    input: &'a Rows,
    scaling: Scaling,
    peak: f32,
    output: &'a mut QuantizedRows,
}

impl Operation for Quantize<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let Self {
            input,
            scaling,
            peak,
            output,
        } = self;
        let stride = output.stride() * (BLOCK / LANES);
        for row in 0..input.count() {
            let multiplier = match scaling {
                Scaling::Fixed(multiplier) => multiplier,
                Scaling::PerRow => peak / largest_magnitude::<I::Vector>(input, row),
            };
            output.multipliers[row] = multiplier;
            for (bytes, line) in output.chunks_mut()[row * stride..]
                .iter_mut()
                .zip(input.lines(row))
            {
                let scaled = I::Vector::load(line) * I::Vector::splat(multiplier);
                *bytes = to_bytes(scaled.max(I::Vector::splat(-127.0)), I::SHIFT);
            }
        }
    }
}

#[inline(always)]
fn largest_magnitude<V: Vector>(input: &Rows, row: usize) -> f32 {
    // The floor keeps the multiplier of a row of zeros finite.
    let mut largest = V::splat(1e-10);
    for line in input.lines(row) {
        let values = V::load(line);
        largest = values.max(V::splat(0.0) - values).max(largest);
    }
    largest.greatest()
}
