//! AVX2: 256-bit registers, and products through pairs.

use std::arch::x86_64::*;

use bytemuck::must_cast;

use super::Isa;
use crate::product::pairs::{self, PairRegister};
use crate::product::sparse::{self, Entries, SparseRegister, StripOrder};
use crate::product::{Block, Epilogue, PackedMatrix, Packing, Picks, QuantizedRows, RectifiedRows, SparseMatrix, Sums};
use crate::rows::LANES;
use crate::vector::{Fold, Register, Registers};

pub(crate) struct Avx2;

impl Isa for Avx2 {
    type Vector = Registers<__m256, 2>;

    const SHIFT: u8 = 128;
    const STRIP: StripOrder = sparse::strip_order::<__m256i, 4>();

    #[inline(always)]
    fn pack(weights: &mut [Block], blocks: usize) -> Packing {
        pairs::pack(weights, blocks)
    }

    #[inline(always)]
    fn multiply(input: &QuantizedRows, matrix: &PackedMatrix, epilogue: &mut impl Epilogue) {
        pairs::multiply::<Self, __m256i, 2, 6>(input, matrix, epilogue);
    }

    #[inline(always)]
    fn multiply_sparse(input: &mut RectifiedRows, matrix: &SparseMatrix, epilogue: &mut impl Epilogue) {
        sparse::multiply::<Self, __m256i, 4, 8>(input, matrix, epilogue);
    }

    #[inline(always)]
    fn dot_rows(input: &[Block], picks: &Picks) -> Sums {
        pairs::dot_rows::<__m256i, 2, 8>(input, picks)
    }
}

impl PairRegister for __m256i {
    intrinsics! {
        fn splat(quad: u32) -> Self = _mm256_set1_epi32(quad.cast_signed());
        fn multiply_pairs(self, signed: Self) -> Self = _mm256_maddubs_epi16(self, signed);
        fn add_pairs(self, other: Self) -> Self = _mm256_add_epi16(self, other);
        fn widen(self) -> Self = _mm256_madd_epi16(self, _mm256_set1_epi16(1));
        fn add_sums(self, other: Self) -> Self = _mm256_add_epi32(self, other);
        fn subtract_sums(self, other: Self) -> Self = _mm256_sub_epi32(self, other);
        fn unshift(self) -> Self = _mm256_xor_si256(self, _mm256_set1_epi8(i8::MIN));
        fn magnitudes(self) -> Self = _mm256_abs_epi8(self);
        fn with_signs_of(self, other: Self) -> Self = _mm256_sign_epi8(self, other);
        fn sixteenths(self) -> Self = _mm256_srli_epi16::<4>(self);
        fn total_pairs(self) -> [u16; 2] =
            _mm_add_epi16(_mm256_castsi256_si128(self), _mm256_extracti128_si256::<1>(self)).total_pairs();
        fn totals(sums: &[Self]) -> Self = {
            let low = _mm256_hadd_epi32(_mm256_hadd_epi32(sums[0], sums[1]), _mm256_hadd_epi32(sums[2], sums[3]));
            let high = _mm256_hadd_epi32(_mm256_hadd_epi32(sums[4], sums[5]), _mm256_hadd_epi32(sums[6], sums[7]));
            _mm256_add_epi32(_mm256_permute2x128_si256::<0x20>(low, high), _mm256_permute2x128_si256::<0x31>(low, high))
        };
        fn pinned(self) -> Self = pin(self);
    }
}

#[inline]
#[target_feature(enable = "avx")]
fn pin(mut register: __m256i) -> __m256i {
    // SAFETY: the assembly is empty.
    unsafe { std::arch::asm!("/* {0} */", inout(ymm_reg) register, options(nomem, nostack, preserves_flags)) };
    register
}

impl SparseRegister for __m256i {
    #[inline(always)]
    fn list(row: &[u8], peaks: &[u8], entries: Entries) -> usize {
        sparse::list_by_table(
            row,
            peaks,
            entries,
            #[inline(always)]
            |values: Self| {
                // SAFETY: the CPU has these instructions (see the module `isa`), and they touch no memory.
                unsafe { _mm256_movemask_epi8(_mm256_cmpgt_epi8(values, _mm256_set1_epi8(0))).cast_unsigned() }
            },
        )
    }

    intrinsics! {
        fn add_pair(lanes: [Self; 2], values: [u8; 2], first: Self, second: Self) -> [Self; 2] = {
            let values = _mm256_set1_epi16(i16::from_le_bytes(values));
            let low = _mm256_maddubs_epi16(values, _mm256_unpacklo_epi8(first, second));
            let high = _mm256_maddubs_epi16(values, _mm256_unpackhi_epi8(first, second));
            [_mm256_add_epi16(lanes[0], low), _mm256_add_epi16(lanes[1], high)]
        };
        fn widen_into(self, sums: [Self; 2]) -> [Self; 2] = [
            _mm256_add_epi32(sums[0], _mm256_madd_epi16(self, _mm256_set1_epi32(1))),
            _mm256_add_epi32(sums[1], _mm256_srai_epi32::<16>(self)),
        ];
    }
}

impl Register for __m256 {
    intrinsics! {
        fn splat(value: f32) -> Self = _mm256_set1_ps(value);
        fn add(self, other: Self) -> Self = _mm256_add_ps(self, other);
        fn sub(self, other: Self) -> Self = _mm256_sub_ps(self, other);
        fn mul(self, other: Self) -> Self = _mm256_mul_ps(self, other);
        fn div(self, other: Self) -> Self = _mm256_div_ps(self, other);
        fn max(self, other: Self) -> Self = _mm256_max_ps(self, other);
        fn min(self, other: Self) -> Self = _mm256_min_ps(self, other);
        fn low_bits_to_exponent(self) -> Self = must_cast(_mm256_slli_epi32::<23>(must_cast(self)));
        fn integers_to_floats(self) -> Self = _mm256_cvtepi32_ps(must_cast(self));
        fn low_bytes(registers: &[Self]) -> [u8; LANES] = {
            // Blending keeps each lane's low half, which leaves the two registers interleaved.
            let high = _mm256_slli_epi32::<16>(must_cast(registers[1]));
            let mixed = _mm256_blend_epi16::<0b1010_1010>(must_cast(registers[0]), high);
            let quads = _mm256_shuffle_epi8(mixed, _mm256_set1_epi64x(0x0E0A_0602_0C08_0400));
            must_cast(_mm_unpacklo_epi32(_mm256_castsi256_si128(quads), _mm256_extracti128_si256::<1>(quads)))
        };
    }

    #[inline(always)]
    fn fold<F: Fold>(self) -> f32 {
        let [low, high]: [__m128; 2] = must_cast(self);
        F::combine(low, high).fold::<F>()
    }
}
