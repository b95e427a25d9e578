//! The reference: plain loops over unpacked weights.

use super::Isa;
use crate::product::sparse::StripOrder;
use crate::product::{
    Block, Epilogue, Packing, Panels, Picks, QuantizedRows, RectifiedRows, Strips, Sums,
};
use crate::rows::LANES;
use crate::vector::{Fold, Register, Registers};

pub(crate) struct Scalar;

impl Isa for Scalar {
    #[cfg(not(target_feature = "simd128"))]
    type Vector = Registers<f32, LANES>;
    /// WebAssembly's floats are the same in every engine, and a second copy of their steps would only take room.
    #[cfg(target_feature = "simd128")]
    type Vector = Registers<std::arch::wasm32::v128, 4>;

    const SHIFT: u8 = 0;

    fn strip_order() -> StripOrder {
        StripOrder {
            width: LANES,
            output: |place| place,
        }
    }

    fn pack(rows: &[Block], panel: &mut [Block], _: &mut Packing) {
        panel.copy_from_slice(rows);
    }

    fn multiply(input: &QuantizedRows, matrix: Panels, epilogue: &mut impl Epilogue) {
        let ids = &std::array::from_fn(|output| output as u32);
        for (panel, table) in matrix
            .blocks
            .chunks_exact(LANES * input.stride())
            .enumerate()
        {
            for row in 0..input.count() {
                let sums = Self::dot_rows(input.row(row), &Picks::new(table, input.stride(), ids));
                epilogue.finish::<Self::Vector, 1, 1>(row, panel, [[sums]]);
            }
        }
    }

    fn multiply_sparse(input: &mut RectifiedRows, matrix: Strips, epilogue: &mut impl Epilogue) {
        for (panel, strip) in matrix.each(LANES) {
            for row in 0..input.values.count() {
                let mut sums = Sums::default();
                let values: &[i8] = bytemuck::must_cast_slice(input.values.row(row));
                for (&x, weights) in values.iter().zip(strip.as_chunks::<LANES>().0) {
                    for (sum, weight) in sums.0.iter_mut().zip(weights) {
                        *sum += i32::from(i16::from(x) * i16::from(weight.cast_signed()));
                    }
                }
                epilogue.finish::<Self::Vector, 1, 1>(row, panel, [[sums]]);
            }
        }
    }

    fn dot_rows(input: &[Block], picks: &Picks) -> Sums {
        let (stride, input): (_, &[i8]) = (input.len(), bytemuck::must_cast_slice(input));
        Sums(std::array::from_fn(|lane| {
            let weights: &[i8] = bytemuck::must_cast_slice(picks.row(lane, stride));
            input
                .iter()
                .zip(weights)
                .map(|(&x, &w)| i32::from(x) * i32::from(w))
                .sum()
        }))
    }
}

impl Register for f32 {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self - other
    }

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        self * other
    }

    #[inline(always)]
    fn div(self, other: Self) -> Self {
        self / other
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        if self > other { self } else { other }
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        if self < other { self } else { other }
    }

    #[inline(always)]
    fn lanes_reaching(self, other: Self) -> u32 {
        u32::from(self >= other)
    }

    #[inline(always)]
    fn low_bits_to_exponent(self) -> Self {
        Self::from_bits(self.to_bits() << 23)
    }

    #[inline(always)]
    fn integers_to_floats(self) -> Self {
        self.to_bits().cast_signed() as Self
    }

    #[inline(always)]
    fn zip(self, other: Self) -> [Self; 2] {
        [self, other]
    }

    #[inline(always)]
    fn fold<F: Fold>(self) -> f32 {
        self
    }

    #[inline(always)]
    fn low_bytes(registers: &[Self]) -> [u8; LANES] {
        std::array::from_fn(|lane| registers[lane].to_bits() as u8)
    }
}
