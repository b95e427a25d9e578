//! The codes of a table's rows and of inputs, and the bound that they give.
//!
//! Take a row `w = μ + u` and an input `y = m + z`, where `μ` and `m` are any fixed vectors. Its logit is
//!
//! ```text
//! bias + w·y  =  (bias + w·m)  +  μ·z  +  Pu·Pz  +  uᵀ(I − PᵀP)z
//! ```
//!
//! for any matrix `P`. The first term is the row's *base*, and the second the input's.
//!
//! 1. **The rest.** `P` makes no vector longer, so `I − PᵀP` is an inner product. By Cauchy–Schwarz, the last term is
//!    at most `rest(u) · rest(z)`, where `rest(v)² = ‖v‖² − ‖Pv‖²`.
//! 2. **The codes.** `Pu` is rounded to `b` with an error `e`, and `Pz` to `a` with an error `f`. So
//!    `Pu·Pz ≤ b·a + ‖e‖·‖Pz‖ + ‖b‖·‖f‖`. The int8 product gives `b·a` plus the row's base: its *estimate*. For `‖e‖`
//!    and `‖b‖` the bound takes the largest in a part of the table, which leaves one *slack* for all of its rows.
//! 3. **The floats.** A product of `d` floats is off by at most `d` roundings of the product of their lengths. So with
//!    `r` directions and `θ = (d + 16) · √r` roundings, `Pv` is off by at most `θ‖v‖`, with room for the rounding of
//!    `v` itself, and `rest(v)²` by at most `3θ‖v‖²`, which is added to it. With `L = (‖u‖ + ‖μ‖) · (‖z‖ + ‖m‖)`,
//!    `Pu·Pz` is off by at most `2θL`. The two bases, the dozen operations that add up the bound, and the four of the
//!    true logit come to less than `θL + θ·|bias|` together. The bases are raised by `4θL` and by `θ·|bias|`.
//!
//! Floats round in that way only far from the ends of their range, so lengths that are not [`ORDINARY`] are refused.

use std::ops::{Range, RangeInclusive};

use bytemuck::{must_cast_slice, must_cast_slice_mut};

use super::basis::{ROUNDING, add_scaled, dot, length};
use crate::{
    AlignedBuffer, FloatMatrix, Int8Tensor, LANES, Line, PackedMatrix, QuantizedRows, Region, Rows,
    Scaling, Table,
};

/// The rows whose bounds are worked out together. Those stay in the nearest caches.
pub(super) const PART_LINES: usize = 48;
const PART: usize = PART_LINES * LANES;

/// The largest integer in an input's code. With the full range, sums in 16 bits would need their slower paths.
const INPUT_PEAK: f32 = 90.0;

const ORDINARY: RangeInclusive<f32> = 1e-6..=1e9;

pub(super) struct Codes {
    projection: FloatMatrix,
    /// `μ` and `m`.
    row_mean: Vec<f32>,
    input_mean: Vec<f32>,
    theta: f32,
    /// The largest `‖u‖`.
    longest_row: f32,
    pub parts: Vec<Part>,
    /// For the parts that are still to be made.
    room: Region,
}

/// Successive rows of the table.
pub(super) struct Part {
    pub ids: Range<usize>,
    /// Their bases are its bias.
    pub codes: PackedMatrix,
    pub rests: Vec<Line>,
    /// The largest `‖b‖` and `‖e‖`.
    longest_code: f32,
    longest_error: f32,
}

pub(super) struct InputTerms {
    pub base: f32,
    pub rest: f32,
    /// `‖Pz‖` and `‖f‖`.
    kept: f32,
    error: f32,
}

/// Vectors on their way to becoming codes.
#[derive(Default)]
pub(super) struct Encoding {
    centred: Rows,
    projected: Rows,
    pub codes: QuantizedRows,
}

/// Of one vector `v`: `‖v‖`, `‖Pv‖` and `rest(v)`.
struct Lengths {
    whole: f32,
    kept: f32,
    rest: f32,
}

impl Part {
    #[inline(always)]
    pub fn slack(&self, input: &InputTerms) -> f32 {
        self.longest_error * input.kept + self.longest_code * input.error
    }
}

impl Codes {
    /// It has no parts yet.
    pub fn new(table: &Table, projection: FloatMatrix, means: [Vec<f32>; 2]) -> Option<Self> {
        let [row_mean, input_mean] = means;
        let directions = projection.outputs();
        Some(Self {
            projection,
            row_mean,
            input_mean,
            theta: (table.width + 16) as f32 * (directions as f32).sqrt() * ROUNDING,
            longest_row: 0.0,
            parts: Vec::new(),
            room: AlignedBuffer::try_zeroed(table.rows() * directions)?.into(),
        })
    }

    pub fn is_complete(&self) -> bool {
        self.room.is_empty()
    }

    /// Encodes the next rows. It is `None` if they are out of the ordinary.
    pub fn add_part(&mut self, table: &Table, bias: &[f32], scratch: &mut Encoding) -> Option<()> {
        let kernel = table.kernel;
        let first = self.parts.len() * PART;
        let ids = first..table.rows().min(first + PART);
        let mut bases = Vec::with_capacity(ids.len());
        scratch.centred.reshape(ids.len(), table.width);
        for (index, id) in ids.clone().enumerate() {
            let row = scratch.centred.row_mut(index);
            table.look_up(id as u32, row);
            let base = bias[id] + dot(row, &self.input_mean) + self.theta * bias[id].abs();
            bases.push((base.abs() <= *ORDINARY.end()).then_some(base)?);
            add_scaled(row, &self.row_mean, -1.0);
        }
        kernel.multiply_floats(&scratch.centred, &self.projection, &mut scratch.projected);

        let directions = self.projection.outputs();
        let mut values = self.room.split_front(ids.len() * directions);
        let projected = must_cast_slice(scratch.projected.all_lines());
        let multiplier = kernel.quantize_weights(projected, None, &mut values)?;
        let mut rests = vec![Line::default(); ids.len().div_ceil(LANES)];
        let (mut longest_code, mut longest_error) = (0.0_f32, 0.0_f32);
        let mut code = vec![0.0; directions];
        for (index, integers) in values.chunks_exact(directions).enumerate() {
            let lengths = self.measure(scratch, index)?;
            must_cast_slice_mut(&mut rests)[index] = lengths.rest;
            self.longest_row = self.longest_row.max(lengths.whole);
            kernel.widen(integers, 1.0 / multiplier, &mut code);
            longest_code = longest_code.max(length(&code));
            add_scaled(&mut code, scratch.projected.row(index), -1.0);
            longest_error = longest_error.max(length(&code));
        }
        let tensor = Int8Tensor {
            values,
            outputs: ids.len(),
            inputs: directions,
            multiplier,
        };
        let codes = kernel.pack(tensor, &bases).ok()?;
        self.parts.push(Part {
            ids,
            codes,
            rests,
            longest_code,
            longest_error,
        });
        Some(())
    }

    /// Leaves the codes of `inputs` in `scratch`. It is `None` if one is out of the ordinary.
    pub fn encode_inputs(
        &self,
        table: &Table,
        inputs: &QuantizedRows,
        scratch: &mut Encoding,
    ) -> Option<Vec<InputTerms>> {
        let kernel = table.kernel;
        scratch.centred.reshape(inputs.count(), table.width);
        for index in 0..inputs.count() {
            let input = scratch.centred.row_mut(index);
            kernel.dequantize(inputs, index, input);
            add_scaled(input, &self.input_mean, -1.0);
        }
        kernel.multiply_floats(&scratch.centred, &self.projection, &mut scratch.projected);
        kernel.quantize_up_to(
            INPUT_PEAK,
            &scratch.projected,
            Scaling::PerRow,
            &mut scratch.codes,
        );

        let row_length = self.longest_row + length(&self.row_mean);
        let mean_length = length(&self.input_mean);
        let mut terms = Vec::with_capacity(inputs.count());
        let mut error = vec![0.0; self.projection.outputs()];
        for index in 0..inputs.count() {
            let Lengths { whole, kept, rest } = self.measure(scratch, index)?;
            kernel.dequantize(&scratch.codes, index, &mut error);
            add_scaled(&mut error, scratch.projected.row(index), -1.0);
            let margin = 4.0 * self.theta * row_length * (whole + mean_length);
            terms.push(InputTerms {
                base: dot(scratch.centred.row(index), &self.row_mean) + margin,
                rest,
                kept,
                error: length(&error),
            });
        }
        Some(terms)
    }

    fn measure(&self, scratch: &Encoding, index: usize) -> Option<Lengths> {
        let whole = length(scratch.centred.row(index));
        let kept = length(scratch.projected.row(index));
        let rest = (whole * whole * (1.0 + 3.0 * self.theta) - kept * kept).sqrt();
        (ORDINARY.contains(&whole) && rest.is_finite()).then_some(Lengths { whole, kept, rest })
    }
}
