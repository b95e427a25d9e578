//! SSSE3: 128-bit registers, and products through pairs.

use std::arch::x86_64::*;

use bytemuck::{must_cast, must_cast_ref};

use super::Isa;
use crate::product::pairs::{self, PairRegister};
use crate::product::sparse::{self, Entries, SparseRegister, StripOrder};
use crate::product::{
    Block, Epilogue, Packing, Panels, Picks, QuantizedRows, RectifiedRows, Strips, Sums,
};
use crate::rows::LANES;
use crate::vector::{Fold, Register, Registers};

pub(crate) struct Ssse3;

impl Isa for Ssse3 {
    type Vector = Registers<__m128, 4>;

    const SHIFT: u8 = 128;

    fn strip_order() -> StripOrder {
        sparse::strip_order::<__m128i, 4>()
    }

    #[inline(always)]
    fn pack(rows: &[Block], panel: &mut [Block], packing: &mut Packing) {
        pairs::pack::<Self::Vector, __m128i, 4>(rows, panel, packing);
    }

    #[inline(always)]
    fn multiply(input: &QuantizedRows, matrix: Panels, epilogue: &mut impl Epilogue) {
        pairs::multiply::<Self::Vector, __m128i, 4, 3>(input, matrix, epilogue);
    }

    #[inline(always)]
    fn multiply_sparse(input: &mut RectifiedRows, matrix: Strips, epilogue: &mut impl Epilogue) {
        sparse::multiply::<Self::Vector, __m128i, 4, 4>(input, matrix, epilogue);
    }

    #[inline(always)]
    fn dot_rows(input: &[Block], picks: &Picks) -> Sums {
        pairs::dot_rows::<__m128i, 4, 4>(input, picks)
    }
}

impl PairRegister for __m128i {
    intrinsics! {
        fn splat(quad: u32) -> Self = _mm_set1_epi32(quad.cast_signed());
        fn multiply_pairs(self, signed: Self) -> Self = _mm_maddubs_epi16(self, signed);
        fn add_pairs(self, other: Self) -> Self = _mm_add_epi16(self, other);
        fn subtract_pairs(self, other: Self) -> Self = _mm_sub_epi16(self, other);
        fn max_pairs(self, other: Self) -> Self = _mm_max_epi16(self, other);
        fn pair_magnitudes(self) -> Self = _mm_abs_epi16(self);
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
        fn greatest_pair(self) -> u16 = {
            let half = _mm_max_epi16(self, _mm_shuffle_epi32::<0b1110>(self));
            let last = _mm_max_epi16(half, _mm_shuffle_epi32::<0b01>(half));
            _mm_cvtsi128_si32(_mm_max_epi16(last, _mm_srli_epi32::<16>(last))) as u16
        };
        fn totals(sums: &[Self]) -> Self =
            _mm_hadd_epi32(_mm_hadd_epi32(sums[0], sums[1]), _mm_hadd_epi32(sums[2], sums[3]));
    }

    #[inline(always)]
    fn sum_pairs<const N: usize, const ROWS: usize, const QUADS: usize>(
        input: &[u32],
        stride: usize,
        weights: &[Block; QUADS],
        start: [Self; N],
    ) -> [[Self; N]; ROWS] {
        const UNROLLED: usize = 4;
        const { assert!(QUADS.is_multiple_of(UNROLLED)) };
        let input = &input[..(ROWS - 1) * stride + QUADS];
        let mut pairs = [start; ROWS];
        for (group, blocks) in weights.as_chunks::<UNROLLED>().0.iter().enumerate() {
            for (offset, block) in blocks.iter().enumerate() {
                let weights: [Self; N] = *must_cast_ref(block);
                for (row, pairs) in pairs.iter_mut().enumerate() {
                    // SAFETY: `input` was cut to end with the last row's last quad.
                    let quad =
                        unsafe { input.get_unchecked(row * stride + UNROLLED * group + offset) };
                    let values = <Self as PairRegister>::splat(*quad);
                    for part in 0..N {
                        pairs[part] =
                            pin(pairs[part].add_pairs(values.multiply_pairs(weights[part])));
                    }
                }
            }
        }
        pairs
    }
}

/// The same value, hidden from the optimiser, which would otherwise reorder the additions and spill them.
#[inline(always)]
fn pin(mut register: __m128i) -> __m128i {
    // SAFETY: the assembly is empty.
    unsafe {
        std::arch::asm!("/* {0} */", inout(xmm_reg) register, options(nomem, nostack, preserves_flags))
    };
    register
}

impl SparseRegister for __m128i {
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
                    _mm_movemask_epi8(_mm_cmpgt_epi8(values, _mm_set1_epi8(0))).cast_unsigned()
                }
            },
        )
    }

    intrinsics! {
        fn add_pair(lanes: [Self; 2], values: [u8; 2], first: Self, second: Self) -> [Self; 2] = {
            let values = _mm_set1_epi16(i16::from_le_bytes(values));
            let low = _mm_maddubs_epi16(values, _mm_unpacklo_epi8(first, second));
            let high = _mm_maddubs_epi16(values, _mm_unpackhi_epi8(first, second));
            [_mm_add_epi16(lanes[0], low), _mm_add_epi16(lanes[1], high)]
        };
        fn widen_into(self, sums: [Self; 2]) -> [Self; 2] = [
            _mm_add_epi32(sums[0], _mm_madd_epi16(self, _mm_set1_epi32(1))),
            _mm_add_epi32(sums[1], _mm_srai_epi32::<16>(self)),
        ];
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
        fn lanes_reaching(self, other: Self) -> u32 = _mm_movemask_ps(_mm_cmpge_ps(self, other)).cast_unsigned();
        fn low_bits_to_exponent(self) -> Self = must_cast(_mm_slli_epi32::<23>(must_cast(self)));
        fn integers_to_floats(self) -> Self = _mm_cvtepi32_ps(must_cast(self));
        fn zip(self, other: Self) -> [Self; 2] = [_mm_unpacklo_ps(self, other), _mm_unpackhi_ps(self, other)];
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
