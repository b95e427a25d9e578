//! VNNI on 256-bit registers.
//!
//! The instruction has two encodings, and a CPU may have either. The two kernels here differ in nothing else, so
//! testing one vouches for the other.

use std::arch::x86_64::*;

use super::{Avx2, Isa};
use crate::product::quads::{self, QuadProduct};
use crate::product::sparse::{self, StripOrder};
use crate::product::{
    Block, Epilogue, Packing, Panels, Picks, QuantizedRows, RectifiedRows, Strips, Sums,
};

pub(crate) type AvxVnni = Vnni256<false>;
pub(crate) type Avx512Vnni256 = Vnni256<true>;

pub(crate) struct Vnni256<const EVEX: bool>;

impl<const EVEX: bool> Isa for Vnni256<EVEX> {
    type Vector = <Avx2 as Isa>::Vector;

    const SHIFT: u8 = 128;

    fn strip_order() -> StripOrder {
        sparse::strip_order::<__m256i, 4>()
    }

    #[inline(always)]
    fn pack(rows: &[Block], panel: &mut [Block], packing: &mut Packing) {
        quads::pack::<Self, 2>(rows, panel, packing);
    }

    #[inline(always)]
    fn multiply(input: &QuantizedRows, matrix: Panels, epilogue: &mut impl Epilogue) {
        quads::multiply::<Self, 2, 6, 1>(input, matrix, epilogue);
    }

    #[inline(always)]
    fn multiply_sparse(input: &mut RectifiedRows, matrix: Strips, epilogue: &mut impl Epilogue) {
        sparse::multiply::<Self::Vector, __m256i, 4, 8>(input, matrix, epilogue);
    }

    #[inline(always)]
    fn dot_rows(input: &[Block], picks: &Picks) -> Sums {
        Avx2::dot_rows(input, picks)
    }
}

impl<const EVEX: bool> QuadProduct for Vnni256<EVEX> {
    type Register = __m256i;

    intrinsics! {
        fn splat(quad: u32) -> __m256i = _mm256_set1_epi32(quad.cast_signed());
        fn accumulate(sums: __m256i, input: __m256i, weights: __m256i) -> __m256i = if EVEX {
            _mm256_dpbusd_epi32(sums, input, weights)
        } else {
            _mm256_dpbusd_avx_epi32(sums, input, weights)
        };
    }
}
