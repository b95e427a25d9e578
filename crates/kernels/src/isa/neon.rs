//! Arm's NEON, with and without the dot-product instruction. Both multiply signed by signed, so nothing is shifted.

use std::arch::aarch64::*;

use bytemuck::{must_cast, must_cast_ref};

use super::Isa;
use crate::product::quads::{self, QuadProduct};
use crate::product::sparse::{self, Entries, SparseRegister, StripOrder};
use crate::product::{
    Block, Epilogue, Packing, Panels, Picks, QuantizedRows, RectifiedRows, Strips, Sums,
};
use crate::rows::LANES;
use crate::vector::{Fold, Register, Registers};

pub(crate) type Neon = Arm<false>;
pub(crate) type NeonDot = Arm<true>;

pub(crate) struct Arm<const DOT: bool>;

impl<const DOT: bool> Isa for Arm<DOT> {
    type Vector = Registers<float32x4_t, 4>;

    const SHIFT: u8 = 0;

    fn strip_order() -> StripOrder {
        sparse::strip_order::<int32x4_t, 4>()
    }

    #[inline(always)]
    fn pack(rows: &[Block], panel: &mut [Block], packing: &mut Packing) {
        quads::pack::<Self, 4>(rows, panel, packing);
    }

    #[inline(always)]
    fn multiply(input: &QuantizedRows, matrix: Panels, epilogue: &mut impl Epilogue) {
        quads::multiply::<Self, 4, 5, 1>(input, matrix, epilogue);
    }

    #[inline(always)]
    fn multiply_sparse(input: &mut RectifiedRows, matrix: Strips, epilogue: &mut impl Epilogue) {
        sparse::multiply::<Self::Vector, int32x4_t, 4, 4>(input, matrix, epilogue);
    }

    #[inline(always)]
    fn dot_rows(input: &[Block], picks: &Picks) -> Sums {
        let mut sums = [Self::splat(0); LANES];
        for (group, sums) in sums.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let row = |lane: usize| picks.row(4 * group + lane, input.len());
            let rows = [row(0), row(1), row(2), row(3)];
            for (index, values) in input.iter().enumerate() {
                for (part, &values) in must_cast_ref::<_, [int32x4_t; 4]>(values)
                    .iter()
                    .enumerate()
                {
                    for lane in 0..4 {
                        let weights = must_cast_ref::<_, [_; 4]>(&rows[lane][index])[part];
                        sums[lane] = Self::accumulate(sums[lane], values, weights);
                    }
                }
            }
        }
        for count in [8, 4] {
            for index in 0..count {
                // SAFETY: the CPU has NEON (see the module `isa`).
                sums[index] = unsafe { vpaddq_s32(sums[2 * index], sums[2 * index + 1]) };
            }
        }
        must_cast([sums[0], sums[1], sums[2], sums[3]])
    }
}

impl<const DOT: bool> QuadProduct for Arm<DOT> {
    type Register = int32x4_t;

    intrinsics! {
        fn splat(quad: u32) -> int32x4_t = vdupq_n_s32(quad.cast_signed());
        fn accumulate(sums: int32x4_t, input: int32x4_t, weights: int32x4_t) -> int32x4_t = if DOT {
            signed_dot(sums, input, weights)
        } else {
            // Two products of values within ±127 fit in 16 bits.
            let (input, weights) = (vreinterpretq_s8_s32(input), vreinterpretq_s8_s32(weights));
            let low = vmull_s8(vget_low_s8(input), vget_low_s8(weights));
            vpadalq_s16(sums, vpaddq_s16(low, vmull_high_s8(input, weights)))
        };
    }
}

/// The intrinsic for this instruction is not stable yet.
#[inline]
#[target_feature(enable = "dotprod")]
fn signed_dot(mut sums: int32x4_t, input: int32x4_t, weights: int32x4_t) -> int32x4_t {
    // SAFETY: the instruction touches these three registers alone.
    unsafe {
        std::arch::asm!(
            "sdot {0:v}.4s, {1:v}.16b, {2:v}.16b",
            inout(vreg) sums, in(vreg) input, in(vreg) weights,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sums
}

impl SparseRegister for int32x4_t {
    #[inline(always)]
    fn list(row: &[u8], peaks: &[u8], entries: Entries) -> usize {
        sparse::list_by_table(
            row,
            peaks,
            entries,
            #[inline(always)]
            |values: Self| {
                // SAFETY: the CPU has these instructions (see the module `isa`), and they touch no memory.
                unsafe {
                    let bits = vandq_u8(
                        vcgtzq_s8(must_cast(values)),
                        must_cast([0x8040_2010_0804_0201_u64; 2]),
                    );
                    u32::from(vaddv_u8(vget_low_u8(bits)))
                        | u32::from(vaddv_u8(vget_high_u8(bits))) << 8
                }
            },
        )
    }

    intrinsics! {
        fn add_pair(lanes: [Self; 2], values: [u8; 2], first: Self, second: Self) -> [Self; 2] = {
            let (x, y) = (vdupq_n_s8(values[0].cast_signed()), vdupq_n_s8(values[1].cast_signed()));
            let (first, second): (int8x16_t, int8x16_t) = (must_cast(first), must_cast(second));
            let low = vmlal_s8(must_cast(lanes[0]), vget_low_s8(first), vget_low_s8(x));
            let high = vmlal_high_s8(must_cast(lanes[1]), first, x);
            must_cast([vmlal_s8(low, vget_low_s8(second), vget_low_s8(y)), vmlal_high_s8(high, second, y)])
        };
        fn widen_into(self, sums: [Self; 2]) -> [Self; 2] =
            [vsraq_n_s32::<16>(sums[0], vshlq_n_s32::<16>(self)), vsraq_n_s32::<16>(sums[1], self)];
    }
}

impl Register for float32x4_t {
    intrinsics! {
        fn splat(value: f32) -> Self = vdupq_n_f32(value);
        fn add(self, other: Self) -> Self = vaddq_f32(self, other);
        fn sub(self, other: Self) -> Self = vsubq_f32(self, other);
        fn mul(self, other: Self) -> Self = vmulq_f32(self, other);
        fn div(self, other: Self) -> Self = vdivq_f32(self, other);
        // NEON's own maximum and minimum treat zeros and NaN differently.
        fn max(self, other: Self) -> Self = vbslq_f32(vcgtq_f32(self, other), self, other);
        fn min(self, other: Self) -> Self = vbslq_f32(vcltq_f32(self, other), self, other);
        fn lanes_reaching(self, other: Self) -> u32 = vaddvq_u32(vandq_u32(vcgeq_f32(self, other), must_cast([1_u32, 2, 4, 8])));
        fn low_bits_to_exponent(self) -> Self = must_cast(vshlq_n_u32::<23>(must_cast(self)));
        fn integers_to_floats(self) -> Self = vcvtq_f32_s32(must_cast(self));
        fn zip(self, other: Self) -> [Self; 2] = [vzip1q_f32(self, other), vzip2q_f32(self, other)];
        fn low_bytes(registers: &[Self]) -> [u8; LANES] = {
            let low = vuzp1q_u16(must_cast(registers[0]), must_cast(registers[1]));
            let high = vuzp1q_u16(must_cast(registers[2]), must_cast(registers[3]));
            must_cast(vuzp1q_u8(must_cast(low), must_cast(high)))
        };
    }

    #[inline(always)]
    fn fold<F: Fold>(self) -> f32 {
        let [a, b, c, d]: [f32; 4] = must_cast(self);
        F::combine(F::combine(a, c), F::combine(b, d))
    }
}
