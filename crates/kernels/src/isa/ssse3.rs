//! SSSE3: 128-bit registers, and products through pairs.

use std::arch::x86_64::*;

use bytemuck::must_cast;

use super::Isa;
use crate::product::pairs::{self, PairRegister};
use crate::product::{Block, Epilogue, PackedMatrix, Packing, QuantizedRows, Sums};
use crate::rows::LANES;
use crate::vector::{Fold, Register, Registers};

pub(crate) struct Ssse3;

impl Isa for Ssse3 {
    type Vector = Registers<__m128, 4>;

    const SHIFT: u8 = 128;

    #[inline(always)]
    fn pack(weights: &mut [Block], blocks: usize) -> Packing {
        pairs::pack(weights, blocks)
    }

    #[inline(always)]
    fn multiply(input: &QuantizedRows, matrix: &PackedMatrix, epilogue: &mut impl Epilogue) {
        pairs::multiply::<Self, __m128i, 4, 3>(input, matrix, epilogue);
    }

    #[inline(always)]
    fn dot_rows(input: &[Block], table: &[Block], ids: &[u32; LANES]) -> Sums {
        pairs::dot_rows::<__m128i, 4, 4>(input, table, ids)
    }
}

impl PairRegister for __m128i {
    intrinsics! {
        fn splat(quad: u32) -> Self = _mm_set1_epi32(quad.cast_signed());
        fn multiply_pairs(self, signed: Self) -> Self = _mm_maddubs_epi16(self, signed);
        fn add_pairs(self, other: Self) -> Self = _mm_add_epi16(self, other);
        fn widen(self) -> Self = _mm_madd_epi16(self, _mm_set1_epi16(1));
        fn add_sums(self, other: Self) -> Self = _mm_add_epi32(self, other);
        fn unshift(self) -> Self = _mm_xor_si128(self, _mm_set1_epi8(i8::MIN));
        fn magnitudes(self) -> Self = _mm_abs_epi8(self);
        fn with_signs_of(self, other: Self) -> Self = _mm_sign_epi8(self, other);
        fn sixteenths(self) -> Self = _mm_srli_epi16::<4>(self);
        fn total_pairs(self) -> [u16; 2] = {
            let half = _mm_add_epi16(self, _mm_shuffle_epi32::<0b1110>(self));
            must_cast(_mm_cvtsi128_si32(_mm_add_epi16(half, _mm_shuffle_epi32::<0b01>(half))))
        };
        fn totals(sums: &[Self]) -> Self =
            _mm_hadd_epi32(_mm_hadd_epi32(sums[0], sums[1]), _mm_hadd_epi32(sums[2], sums[3]));
    }

    #[inline(always)]
    fn pinned(mut self) -> Self {
        // SAFETY: the assembly is empty.
        unsafe { std::arch::asm!("/* {0} */", inout(xmm_reg) self, options(nomem, nostack, preserves_flags)) };
        self
    }
}

impl Register for __m128 {
    intrinsics! {
        fn splat(value: f32) -> Self = _mm_set1_ps(value);
        fn add(self, other: Self) -> Self = _mm_add_ps(self, other);
        fn sub(self, other: Self) -> Self = _mm_sub_ps(self, other);
        fn mul(self, other: Self) -> Self = _mm_mul_ps(self, other);
        fn div(self, other: Self) -> Self = _mm_div_ps(self, other);
        fn max(self, other: Self) -> Self = _mm_max_ps(self, other);
        fn min(self, other: Self) -> Self = _mm_min_ps(self, other);
        fn low_bits_to_exponent(self) -> Self = must_cast(_mm_slli_epi32::<23>(must_cast(self)));
        fn integers_to_floats(self) -> Self = _mm_cvtepi32_ps(must_cast(self));
        fn low_bytes(registers: &[Self]) -> [u8; LANES] = {
            let byte = _mm_set1_epi32(0xFF);
            let low = _mm_packs_epi32(
                _mm_and_si128(must_cast(registers[0]), byte),
                _mm_and_si128(must_cast(registers[1]), byte),
            );
            let high = _mm_packs_epi32(
                _mm_and_si128(must_cast(registers[2]), byte),
                _mm_and_si128(must_cast(registers[3]), byte),
            );
            must_cast(_mm_packus_epi16(low, high))
        };
    }

    #[inline(always)]
    fn fold<F: Fold>(self) -> f32 {
        // SAFETY: every x86-64 CPU has these instructions.
        unsafe {
            let half = F::combine(self, _mm_movehl_ps(self, self));
            _mm_cvtss_f32(F::combine(half, _mm_shuffle_ps::<0b01>(half, half)))
        }
    }
}
