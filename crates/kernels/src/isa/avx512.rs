//! AVX-512 with VNNI: one register holds a whole line or block.
//!
//! It also needs VBMI2. The first CPUs with VNNI lack that, and run the 256-bit kernel.

use std::arch::x86_64::*;

use bytemuck::must_cast;

use super::{Isa, avx512_sparse};
use crate::product::picks::{each_lane, specialised};
use crate::product::quads::{self, QuadProduct};
use crate::product::sparse::StripOrder;
use crate::product::{
    Block, Epilogue, Packing, Panels, Picks, QuantizedRows, RectifiedRows, Strips, Sums,
};
use crate::rows::LANES;
use crate::vector::{Fold, Register, Registers};

pub(crate) struct Avx512Vnni;

impl Isa for Avx512Vnni {
    type Vector = Registers<__m512, 1>;

    const SHIFT: u8 = 128;

    fn strip_order() -> StripOrder {
        avx512_sparse::strip_order()
    }

    #[inline(always)]
    fn pack(rows: &[Block], panel: &mut [Block], packing: &mut Packing) {
        quads::pack::<Self, 1>(rows, panel, packing);
    }

    #[inline(always)]
    fn multiply(input: &QuantizedRows, matrix: Panels, epilogue: &mut impl Epilogue) {
        quads::multiply::<Self, 1, 6, 4>(input, matrix, epilogue);
    }

    #[inline(always)]
    fn multiply_sparse(input: &mut RectifiedRows, matrix: Strips, epilogue: &mut impl Epilogue) {
        avx512_sparse::multiply::<Self::Vector>(input, matrix, epilogue);
    }

    #[inline(always)]
    fn dot_rows(input: &[Block], picks: &Picks) -> Sums {
        // SAFETY: the CPU has these instructions (see the module `isa`).
        unsafe { dot_rows_apart(input, picks) }
    }
}

/// Inlined into a loop over inputs, the table's rows would be loaded ahead of it, and spilled.
#[inline(never)]
#[target_feature(enable = "avx512f,avx512vnni")]
fn dot_rows_apart(input: &[Block], picks: &Picks) -> Sums {
    specialised!(input, picks => dot_rows(input, picks))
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
        let start = _mm512_sub_epi32(_mm512_setzero_si512(), excess);
        must_cast(totals(each_lane!(lane => {
            let mut sums = start;
            for (&values, &weights) in input.iter().zip(picks.row(lane, input.len())) {
                let signed = _mm512_xor_si512(must_cast(values), shift);
                sums = _mm512_dpbusd_epi32(sums, _mm512_xor_si512(must_cast(weights), shift), signed);
            }
            sums
        })))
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
            sums[index] = _mm512_add_epi32(
                _mm512_permutex2var_epi32(low, even, high),
                _mm512_permutex2var_epi32(low, odd, high),
            );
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

impl Register for __m512 {
    intrinsics! {
        fn splat(value: f32) -> Self = _mm512_set1_ps(value);
        fn add(self, other: Self) -> Self = _mm512_add_ps(self, other);
        fn sub(self, other: Self) -> Self = _mm512_sub_ps(self, other);
        fn mul(self, other: Self) -> Self = _mm512_mul_ps(self, other);
        fn div(self, other: Self) -> Self = _mm512_div_ps(self, other);
        fn max(self, other: Self) -> Self = _mm512_max_ps(self, other);
        fn min(self, other: Self) -> Self = _mm512_min_ps(self, other);
        fn lanes_reaching(self, other: Self) -> u32 = _mm512_cmp_ps_mask::<_CMP_GE_OQ>(self, other).into();
        fn low_bits_to_exponent(self) -> Self = must_cast(_mm512_slli_epi32::<23>(must_cast(self)));
        fn integers_to_floats(self) -> Self = _mm512_cvtepi32_ps(must_cast(self));
        fn zip(self, other: Self) -> [Self; 2] = {
            let low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
            let high = _mm512_add_epi32(low, _mm512_set1_epi32(8));
            [_mm512_permutex2var_ps(self, low, other), _mm512_permutex2var_ps(self, high, other)]
        };
        fn low_bytes(registers: &[Self]) -> [u8; LANES] = must_cast(_mm512_cvtepi32_epi8(must_cast(registers[0])));
    }

    #[inline(always)]
    fn fold<F: Fold>(self) -> f32 {
        let [low, high]: [__m256; 2] = must_cast(self);
        F::combine(low, high).fold::<F>()
    }
}
