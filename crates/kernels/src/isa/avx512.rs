//! AVX-512 with VNNI: one register holds a whole line or block.
//!
//! It also needs VBMI2. The first CPUs with VNNI lack that, and run the 256-bit kernel.

use std::arch::x86_64::*;

use bytemuck::must_cast;

use super::Isa;
use crate::product::quads::{self, QuadProduct};
use crate::product::sparse::{self, Entries, SparseRegister, StripOrder};
use crate::product::{Block, Epilogue, Packing, Panels, Picks, QuantizedRows, RectifiedRows, Strips, Sums};
use crate::rows::LANES;
use crate::vector::{Fold, Register, Registers};

pub(crate) struct Avx512Vnni;

impl Isa for Avx512Vnni {
    type Vector = Registers<__m512, 1>;

    const SHIFT: u8 = 128;
    const STRIP: StripOrder = sparse::strip_order::<__m512i, 2>();

    #[inline(always)]
    fn pack(weights: &mut [Block], blocks: usize) -> Packing {
        quads::pack::<Self, 1>(weights, blocks)
    }

    #[inline(always)]
    fn multiply(input: &QuantizedRows, matrix: Panels, epilogue: &mut impl Epilogue) {
        quads::multiply::<Self, 1, 6, 4>(input, matrix, epilogue);
    }

    #[inline(always)]
    fn multiply_sparse(input: &mut RectifiedRows, matrix: Strips, epilogue: &mut impl Epilogue) {
        sparse::multiply::<Self::Vector, __m512i, 2, 8>(input, matrix, epilogue);
    }

    /// The table's rows have no start values, so the shift moves to the weights: `(w + 128)·x − 128·x`.
    #[inline(always)]
    fn dot_rows(input: &[Block], picks: &Picks) -> Sums {
        // SAFETY: the CPU has these instructions (see the module `isa`), and they touch no memory.
        unsafe {
            let shift = _mm512_set1_epi8(i8::MIN);
            let mut excess = _mm512_setzero_si512();
            for &block in input {
                excess = _mm512_dpbusd_epi32(excess, shift, _mm512_xor_si512(must_cast(block), shift));
            }
            let mut sums = [_mm512_sub_epi32(_mm512_setzero_si512(), excess); LANES];
            for (group, sums) in sums.as_chunks_mut::<4>().0.iter_mut().enumerate() {
                picks.for_each_block(
                    group,
                    input,
                    #[inline(always)]
                    |&values, weights| {
                        let signed = _mm512_xor_si512(must_cast(values), shift);
                        for lane in 0..4 {
                            sums[lane] = _mm512_dpbusd_epi32(
                                sums[lane],
                                _mm512_xor_si512(must_cast(*weights[lane]), shift),
                                signed,
                            );
                        }
                    },
                );
            }
            must_cast(totals(sums))
        }
    }
}

/// The sum of the lanes of register `i`, in lane `i`.
#[inline]
#[target_feature(enable = "avx512f")]
fn totals(mut sums: [__m512i; LANES]) -> __m512i {
    let even = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    let odd = _mm512_add_epi32(even, _mm512_set1_epi32(1));
    for count in [8, 4, 2, 1] {
        for index in 0..count {
            let (low, high) = (sums[2 * index], sums[2 * index + 1]);
            sums[index] =
                _mm512_add_epi32(_mm512_permutex2var_epi32(low, even, high), _mm512_permutex2var_epi32(low, odd, high));
        }
    }
    sums[0]
}

impl QuadProduct for Avx512Vnni {
    type Register = __m512i;

    intrinsics! {
        fn splat(quad: u32) -> __m512i = _mm512_set1_epi32(quad.cast_signed());
        fn accumulate(sums: __m512i, input: __m512i, weights: __m512i) -> __m512i =
            _mm512_dpbusd_epi32(sums, input, weights);
    }
}

impl SparseRegister for __m512i {
    #[inline(always)]
    fn list(row: &[u8], peaks: &[u8], entries: Entries) -> usize {
        let mut places: [u16; 32] = std::array::from_fn(|place| place as u16);
        let mut count = 0;
        for (&values, &peaks) in row.as_chunks::<32>().0.iter().zip(peaks.as_chunks::<32>().0) {
            // SAFETY: the CPU has these instructions (see the module `isa`), and they touch no memory.
            unsafe {
                let positive = _mm256_test_epi8_mask(must_cast(values), must_cast(values));
                for (listed, all) in [(&mut *entries.values, values), (&mut *entries.peaks, peaks)] {
                    let kept: [u8; 32] = must_cast(_mm256_mask_compress_epi8(must_cast(all), positive, must_cast(all)));
                    listed[count..count + 32].copy_from_slice(&kept);
                }
                let kept: [u16; 32] =
                    must_cast(_mm512_mask_compress_epi16(must_cast(places), positive, must_cast(places)));
                entries.inputs[count..count + 32].copy_from_slice(&kept);
                count += positive.count_ones() as usize;
                places = must_cast(_mm512_add_epi16(must_cast(places), _mm512_set1_epi16(32)));
            }
        }
        count
    }

    intrinsics! {
        fn add_pair(lanes: [Self; 2], values: [u8; 2], first: Self, second: Self) -> [Self; 2] = {
            let values = _mm512_set1_epi16(i16::from_le_bytes(values));
            let low = _mm512_maddubs_epi16(values, _mm512_unpacklo_epi8(first, second));
            let high = _mm512_maddubs_epi16(values, _mm512_unpackhi_epi8(first, second));
            [_mm512_add_epi16(lanes[0], low), _mm512_add_epi16(lanes[1], high)]
        };
        fn widen_into(self, sums: [Self; 2]) -> [Self; 2] = [
            _mm512_add_epi32(sums[0], _mm512_madd_epi16(self, _mm512_set1_epi32(1))),
            _mm512_add_epi32(sums[1], _mm512_srai_epi32::<16>(self)),
        ];
    }
}

impl Register for __m512 {
    intrinsics! {
        fn splat(value: f32) -> Self = _mm512_set1_ps(value);
        fn add(self, other: Self) -> Self = _mm512_add_ps(self, other);
        fn sub(self, other: Self) -> Self = _mm512_sub_ps(self, other);
        fn mul(self, other: Self) -> Self = _mm512_mul_ps(self, other);
        fn div(self, other: Self) -> Self = _mm512_div_ps(self, other);
        fn max(self, other: Self) -> Self = _mm512_max_ps(self, other);
        fn min(self, other: Self) -> Self = _mm512_min_ps(self, other);
        fn low_bits_to_exponent(self) -> Self = must_cast(_mm512_slli_epi32::<23>(must_cast(self)));
        fn integers_to_floats(self) -> Self = _mm512_cvtepi32_ps(must_cast(self));
        fn low_bytes(registers: &[Self]) -> [u8; LANES] = must_cast(_mm512_cvtepi32_epi8(must_cast(registers[0])));
    }

    #[inline(always)]
    fn fold<F: Fold>(self) -> f32 {
        let [low, high]: [__m256; 2] = must_cast(self);
        F::combine(low, high).fold::<F>()
    }
}
