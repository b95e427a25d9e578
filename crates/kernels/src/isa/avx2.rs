//! AVX2: 256-bit registers, and products through pairs.

use std::arch::x86_64::*;

use bytemuck::must_cast;

use super::Isa;
use crate::product::pairs::{self, PairRegister};
use crate::product::picks::specialised;
use crate::product::sparse::{self, Entries, SparseRegister, StripOrder};
use crate::product::{
    Block, Epilogue, Packing, Panels, Picks, QuantizedRows, RectifiedRows, Strips, Sums,
};
use crate::rows::LANES;
use crate::vector::{Fold, Register, Registers};

pub(crate) struct Avx2;

impl Isa for Avx2 {
    type Vector = Registers<__m256, 2>;

    const SHIFT: u8 = 128;

    fn strip_order() -> StripOrder {
        sparse::strip_order::<__m256i, 4>()
    }

    #[inline(always)]
    fn pack(rows: &[Block], panel: &mut [Block], packing: &mut Packing) {
        pairs::pack::<Self::Vector, __m256i, 2>(rows, panel, packing);
    }

    #[inline(always)]
    fn multiply(input: &QuantizedRows, matrix: Panels, epilogue: &mut impl Epilogue) {
        pairs::multiply::<Self::Vector, __m256i, 2, 6>(input, matrix, epilogue);
    }

    #[inline(always)]
    fn multiply_sparse(input: &mut RectifiedRows, matrix: Strips, epilogue: &mut impl Epilogue) {
        sparse::multiply::<Self::Vector, __m256i, 4, 8>(input, matrix, epilogue);
    }

    #[inline(always)]
    fn dot_rows(input: &[Block], picks: &Picks) -> Sums {
        // SAFETY: the CPU has these instructions (see the module `isa`).
        unsafe { dot_rows_apart(input, picks) }
    }
}

/// Inlined into a loop over inputs, the table's rows would be loaded ahead of it, and spilled.
#[inline(never)]
#[target_feature(enable = "avx2")]
fn dot_rows_apart(input: &[Block], picks: &Picks) -> Sums {
    specialised!(input, picks => pairs::dot_rows::<__m256i, 2, 8>(input, picks))
}

impl PairRegister for __m256i {
    intrinsics! {
        fn splat(quad: u32) -> Self = _mm256_set1_epi32(quad.cast_signed());
        fn multiply_pairs(self, signed: Self) -> Self = _mm256_maddubs_epi16(self, signed);
        fn add_pairs(self, other: Self) -> Self = _mm256_add_epi16(self, other);
        fn subtract_pairs(self, other: Self) -> Self = _mm256_sub_epi16(self, other);
        fn max_pairs(self, other: Self) -> Self = _mm256_max_epi16(self, other);
        fn pair_magnitudes(self) -> Self = _mm256_abs_epi16(self);
        fn widen(self) -> Self = _mm256_madd_epi16(self, _mm256_set1_epi16(1));
        fn add_sums(self, other: Self) -> Self = _mm256_add_epi32(self, other);
        fn unshift(self) -> Self = _mm256_xor_si256(self, _mm256_set1_epi8(i8::MIN));
        fn magnitudes(self) -> Self = _mm256_abs_epi8(self);
        fn with_signs_of(self, other: Self) -> Self = _mm256_sign_epi8(self, other);
        fn sixteenths(self) -> Self = _mm256_srli_epi16::<4>(self);
        fn total_pairs(self) -> [u16; 2] =
            _mm_add_epi16(_mm256_castsi256_si128(self), _mm256_extracti128_si256::<1>(self)).total_pairs();
        fn greatest_pair(self) -> u16 =
            _mm_max_epi16(_mm256_castsi256_si128(self), _mm256_extracti128_si256::<1>(self)).greatest_pair();
        fn totals(sums: &[Self]) -> Self = {
            let low = _mm256_hadd_epi32(_mm256_hadd_epi32(sums[0], sums[1]), _mm256_hadd_epi32(sums[2], sums[3]));
            let high = _mm256_hadd_epi32(_mm256_hadd_epi32(sums[4], sums[5]), _mm256_hadd_epi32(sums[6], sums[7]));
            _mm256_add_epi32(_mm256_permute2x128_si256::<0x20>(low, high), _mm256_permute2x128_si256::<0x31>(low, high))
        };
    }

    #[inline(always)]
    fn sum_pairs<const N: usize, const ROWS: usize, const QUADS: usize>(
        input: &[u32],
        stride: usize,
        weights: &[Block; QUADS],
        start: [Self; N],
    ) -> [[Self; N]; ROWS] {
        const { assert!(N == 2 && ROWS <= 6 && QUADS <= LANES) };
        assert!(input.len() >= (ROWS - 1) * stride + QUADS);
        let stride = stride * size_of::<u32>();
        // SAFETY: the CPU has AVX2 (see the module `isa`), and the assertion covers the last row's quads.
        let pairs =
            unsafe { sum_quads::<ROWS, QUADS>(input.as_ptr(), stride, weights, must_cast(start)) };
        std::array::from_fn(|row| std::array::from_fn(|part| pairs[row][part]))
    }
}

/// Six rows need all 16 registers, and the compiler spills some. It also chooses `vpbroadcastd`, which takes an
/// arithmetic unit on AMD's CPUs where `vbroadcastss` is only a load.
///
/// # Safety
///
/// `input` must lead to `ROWS` runs of `QUADS` quads that lie `stride` bytes apart. Further rows come back meaningless.
#[inline]
#[target_feature(enable = "avx2")]
unsafe fn sum_quads<const ROWS: usize, const QUADS: usize>(
    input: *const u32,
    stride: usize,
    weights: &[Block; QUADS],
    start: [__m256i; 2],
) -> [[__m256i; 2]; 6] {
    let mut pairs = [start; 6];
    macro_rules! row {
        ($row:literal, $address:literal, $low:literal, $high:literal) => {
            concat!(
                concat!(".if {rows} > ", $row, "\n"),
                concat!(
                    "vbroadcastss ymm14, dword ptr [",
                    $address,
                    " + 4 * \\quad]\n"
                ),
                "vpmaddubsw ymm15, ymm14, ymm12\n",
                "vpmaddubsw ymm14, ymm14, ymm13\n",
                concat!("vpaddw ", $low, ", ", $low, ", ymm15\n"),
                concat!("vpaddw ", $high, ", ", $high, ", ymm14\n"),
                ".endif",
            )
        };
    }
    // SAFETY: it reads the blocks of `weights` and as many quads of each row, which the caller vouches for.
    unsafe {
        std::arch::asm!(
            ".irp quad, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15",
            ".if \\quad < {quads}",
            "vmovdqu ymm12, [{weights} + 64 * \\quad]",
            "vmovdqu ymm13, [{weights} + 64 * \\quad + 32]",
            row!(0, "{first}", "ymm0", "ymm1"),
            row!(1, "{first} + {stride}", "ymm2", "ymm3"),
            row!(2, "{first} + 2 * {stride}", "ymm4", "ymm5"),
            row!(3, "{fourth}", "ymm6", "ymm7"),
            row!(4, "{fourth} + {stride}", "ymm8", "ymm9"),
            row!(5, "{fourth} + 2 * {stride}", "ymm10", "ymm11"),
            ".endif",
            ".endr",
            quads = const QUADS,
            rows = const ROWS,
            weights = in(reg) weights,
            first = in(reg) input,
            fourth = in(reg) input.wrapping_byte_add(3 * stride),
            stride = in(reg) stride,
            inout("ymm0") pairs[0][0], inout("ymm1") pairs[0][1], inout("ymm2") pairs[1][0], inout("ymm3") pairs[1][1],
            inout("ymm4") pairs[2][0], inout("ymm5") pairs[2][1], inout("ymm6") pairs[3][0], inout("ymm7") pairs[3][1],
            inout("ymm8") pairs[4][0], inout("ymm9") pairs[4][1],
            inout("ymm10") pairs[5][0], inout("ymm11") pairs[5][1],
            out("ymm12") _, out("ymm13") _, out("ymm14") _, out("ymm15") _,
            options(pure, readonly, nostack, preserves_flags),
        );
    }
    pairs
}

impl SparseRegister for __m256i {
    /// One shuffle moves eight values and their peaks to the front.
    #[inline(always)]
    fn list(row: &[u8], peaks: &[u8], entries: Entries) -> usize {
        let room = entries
            .inputs
            .len()
            .min(entries.values.len())
            .min(entries.peaks.len());
        assert!(room >= row.len() + 8 && peaks.len() == row.len());
        let (mut count, mut base) = (0, must_cast([0_u16; 8]));
        for (row, peaks) in row
            .as_chunks::<32>()
            .0
            .iter()
            .zip(peaks.as_chunks::<32>().0)
        {
            // SAFETY: the CPU has these instructions (see the module `isa`). `count` is at most the number of values
            // seen, and the assertion leaves room for eight more.
            unsafe {
                let bits = _mm256_movemask_epi8(_mm256_cmpgt_epi8(
                    must_cast(*row),
                    _mm256_setzero_si256(),
                ));
                for group in 0..4 {
                    let (places, found) = sparse::set_bits((bits >> (8 * group)) as u8);
                    let places: __m128i = must_cast(places);
                    let both = must_cast([
                        row.as_chunks::<8>().0[group],
                        peaks.as_chunks::<8>().0[group],
                    ]);
                    let order = _mm_packus_epi16(places, _mm_add_epi16(places, _mm_set1_epi16(8)));
                    let [values, peaks]: [u64; 2] = must_cast(_mm_shuffle_epi8(both, order));
                    _mm_storeu_si128(
                        entries.inputs.as_mut_ptr().add(count).cast(),
                        _mm_add_epi16(places, base),
                    );
                    entries
                        .values
                        .as_mut_ptr()
                        .add(count)
                        .cast::<u64>()
                        .write_unaligned(values);
                    entries
                        .peaks
                        .as_mut_ptr()
                        .add(count)
                        .cast::<u64>()
                        .write_unaligned(peaks);
                    base = _mm_add_epi16(base, _mm_set1_epi16(8));
                    count += found;
                }
            }
        }
        count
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
        fn lanes_reaching(self, other: Self) -> u32 = _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_GE_OQ>(self, other)).cast_unsigned();
        fn low_bits_to_exponent(self) -> Self = must_cast(_mm256_slli_epi32::<23>(must_cast(self)));
        fn integers_to_floats(self) -> Self = _mm256_cvtepi32_ps(must_cast(self));
        fn zip(self, other: Self) -> [Self; 2] = {
            let (low, high) = (_mm256_unpacklo_ps(self, other), _mm256_unpackhi_ps(self, other));
            [_mm256_permute2f128_ps::<0x20>(low, high), _mm256_permute2f128_ps::<0x31>(low, high)]
        };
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
