//! WebAssembly's relaxed SIMD, which has x86's and Arm's own multiplies of bytes.
//!
//! Their second operand is meant to be from 0 to 127, and then every engine agrees. The sparse product and a table's
//! rows keep to that. The dense product needs all eight bits, which an engine may read as signed or as unsigned, and
//! may sum with saturation. But it does so every time, so there is a kernel for each way. The check that every kernel
//! must pass, in `choice.rs`, tells them apart.

use std::arch::wasm32::*;
use std::hint::black_box;

use bytemuck::{must_cast, must_cast_ref, must_cast_slice};

use super::Isa;
use super::simd128::add_neighbours;
use crate::product::pairs::{self, PairRegister};
use crate::product::quads::{self, QuadProduct};
use crate::product::sparse::{self, StripOrder};
use crate::product::{
    Block, Epilogue, Packing, Panels, Picks, QuantizedRows, RectifiedRows, Strips, Sums, row_tiles,
    with_row_count,
};
use crate::rows::LANES;
use crate::vector::Registers;

type Vector = Registers<v128, 4>;

/// For engines that multiply as x86 does without VNNI.
pub(crate) struct RelaxedPairs;
/// For engines that add four products exactly: unsigned as VNNI does, or signed as Arm does.
pub(crate) struct RelaxedQuads<const SHIFT: u8>;
pub(crate) type RelaxedUnsigned = RelaxedQuads<128>;
pub(crate) type RelaxedSigned = RelaxedQuads<0>;

impl Isa for RelaxedPairs {
    type Vector = Vector;

    const SHIFT: u8 = 128;

    fn strip_order() -> StripOrder {
        sparse::strip_order::<v128, 4>()
    }

    #[inline(never)]
    fn pack(rows: &[Block], panel: &mut [Block], packing: &mut Packing) {
        pairs::pack::<Vector, v128, 4>(rows, panel, packing);
    }

    #[inline(never)]
    fn multiply(input: &QuantizedRows, matrix: Panels, epilogue: &mut impl Epilogue) {
        pairs::multiply::<Vector, v128, 4, 4>(input, matrix, epilogue);
    }

    #[inline(never)]
    fn multiply_sparse(input: &mut RectifiedRows, matrix: Strips, epilogue: &mut impl Epilogue) {
        sparse::multiply::<Vector, v128, 4, 4>(input, matrix, epilogue);
    }

    #[inline(always)]
    fn dot_rows(input: &[Block], picks: &Picks) -> Sums {
        dot_rows(input, picks, Self::SHIFT)
    }
}

impl<const SHIFT: u8> Isa for RelaxedQuads<SHIFT> {
    type Vector = Vector;

    const SHIFT: u8 = SHIFT;

    fn strip_order() -> StripOrder {
        RelaxedPairs::strip_order()
    }

    #[inline(never)]
    fn pack(rows: &[Block], panel: &mut [Block], packing: &mut Packing) {
        quads::pack::<Self, 4>(rows, panel, packing);
    }

    #[inline(never)]
    fn multiply(input: &QuantizedRows, matrix: Panels, epilogue: &mut impl Epilogue) {
        let tiles = row_tiles(input.count(), 2);
        let panels = matrix
            .blocks
            .chunks_exact(LANES * input.stride())
            .zip(&matrix.packing.starts);
        for (panel, (weights, start)) in panels.enumerate() {
            for rows in &tiles {
                with_row_count!(rows.len(), COUNT => {
                    epilogue.finish::<Vector, COUNT, 1>(rows.start, panel, sum_quads(input.rows(rows.clone()), weights, start));
                }; 1 2);
            }
        }
    }

    #[inline(always)]
    fn multiply_sparse(input: &mut RectifiedRows, matrix: Strips, epilogue: &mut impl Epilogue) {
        RelaxedPairs::multiply_sparse(input, matrix, epilogue);
    }

    #[inline(always)]
    fn dot_rows(input: &[Block], picks: &Picks) -> Sums {
        dot_rows(input, picks, SHIFT)
    }
}

impl<const SHIFT: u8> QuadProduct for RelaxedQuads<SHIFT> {
    type Register = v128;

    intrinsics! {
        fn splat(quad: u32) -> v128 = u32x4_splat(quad);
        fn accumulate(sums: v128, input: v128, weights: v128) -> v128 = i32x4_relaxed_dot_i8x16_i7x16_add(weights, input, sums);
    }
}

#[inline(never)]
fn sum_quads<const ROWS: usize>(
    input: &[Block],
    weights: &[Block],
    start: &Block,
) -> [[Sums; 1]; ROWS] {
    quads::tile::<RelaxedQuads<0>, 4, ROWS, 1>(
        input,
        weights,
        std::array::from_ref(start),
        std::ptr::null(),
    )
}

/// A negative value meets the complement of its weight, `−w − 1`, with its size. That leaves each sum short by the
/// sizes of all negative values, which is the same for every row of the table.
#[inline(never)]
fn dot_rows(input: &[Block], picks: &Picks, shift: u8) -> Sums {
    const TOGETHER: usize = 8;
    let (stride, input): (_, &[v128]) = (input.len(), must_cast_slice(input));
    // Engines would build a constant anew at each use.
    let (shift, zero) = black_box((u8x16_splat(shift), i8x16_splat(0)));
    let mut shortfall = zero;
    let mut totals = [i32x4_splat(0); 4];
    for (group, totals) in totals.as_chunks_mut::<2>().0.iter_mut().enumerate() {
        let rows: [&[v128]; TOGETHER] = std::array::from_fn(|lane| {
            &must_cast_slice(picks.row(TOGETHER * group + lane, stride))[..input.len()]
        });
        let mut sums = [i32x4_splat(0); TOGETHER];
        shortfall = i32x4_splat(0);
        for (index, &values) in input.iter().enumerate() {
            let values = v128_xor(values, shift);
            let (signs, sizes) = (i8x16_lt(values, zero), i8x16_abs(values));
            shortfall = i32x4_relaxed_dot_i8x16_i7x16_add(signs, sizes, shortfall);
            for lane in 0..TOGETHER {
                sums[lane] = i32x4_relaxed_dot_i8x16_i7x16_add(
                    v128_xor(rows[lane][index], signs),
                    sizes,
                    sums[lane],
                );
            }
        }
        *totals = [
            PairRegister::totals(&sums[..4]),
            PairRegister::totals(&sums[4..]),
        ];
    }
    let shortfall = PairRegister::totals(&[shortfall; 4]);
    must_cast(totals.map(|total| i32x4_sub(total, shortfall)))
}

/// Runs `$step` for the 16 quads of a block, written out if that is worth the size.
///
/// In a loop, engines compute every address anew, which is a fifth of the instructions. Written out, the steps would be
/// interleaved until the sums no longer fit in registers. An exit before each, which is never taken, keeps them apart.
macro_rules! each_quad {
    ($quad:ident, $is_written_out:expr, $step:expr) => {
        if $is_written_out {
            each_quad!(@ $quad, $step, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
        } else {
            for $quad in 0..QUADS {
                $step;
            }
        }
    };
    (@ $quad:ident, $step:expr, $($number:literal)*) => {
        let count = black_box(LANES);
        'steps: {
            $(
                let $quad = $number;
                if $quad == count {
                    break 'steps;
                }
                $step;
            )*
        }
    };
}

impl PairRegister for v128 {
    intrinsics! {
        fn splat(quad: u32) -> Self = u32x4_splat(quad);
        fn multiply_pairs(self, signed: Self) -> Self = i16x8_relaxed_dot_i8x16_i7x16(signed, self);
        fn add_pairs(self, other: Self) -> Self = i16x8_add(self, other);
        fn subtract_pairs(self, other: Self) -> Self = i16x8_sub(self, other);
        fn max_pairs(self, other: Self) -> Self = i16x8_max(self, other);
        fn pair_magnitudes(self) -> Self = i16x8_abs(self);
        fn widen(self) -> Self = i32x4_extadd_pairwise_i16x8(self);
        fn add_sums(self, other: Self) -> Self = i32x4_add(self, other);
        fn unshift(self) -> Self = v128_xor(self, u8x16_splat(128));
        fn magnitudes(self) -> Self = i8x16_abs(self);
        fn with_signs_of(self, other: Self) -> Self = {
            let signs = i8x16_lt(other, i8x16_splat(0));
            i8x16_sub(v128_xor(self, signs), signs)
        };
        fn sixteenths(self) -> Self = u16x8_shr(self, 4);
        fn total_pairs(self) -> [u16; 2] = {
            let half = i16x8_add(self, i32x4_shuffle::<2, 3, 2, 3>(self, self));
            must_cast(i32x4_extract_lane::<0>(i16x8_add(half, i32x4_shuffle::<1, 1, 1, 1>(half, half))))
        };
        fn greatest_pair(self) -> u16 = {
            let half = i16x8_max(self, i32x4_shuffle::<2, 3, 2, 3>(self, self));
            let last = i16x8_max(half, i32x4_shuffle::<1, 1, 1, 1>(half, half));
            u16x8_extract_lane::<0>(last).max(u16x8_extract_lane::<1>(last))
        };
        fn totals(sums: &[Self]) -> Self =
            add_neighbours(add_neighbours(sums[0], sums[1]), add_neighbours(sums[2], sums[3]));
    }

    /// Half a panel at a time, since engines have 14 registers to give.
    #[inline(always)]
    fn sum_pairs<const N: usize, const ROWS: usize, const QUADS: usize>(
        input: &[u32],
        stride: usize,
        weights: &[Block; QUADS],
        start: [Self; N],
    ) -> [[Self; N]; ROWS] {
        let rows: [&[u32]; ROWS] = std::array::from_fn(|row| &input[row * stride..][..QUADS]);
        let mut pairs = [start; ROWS];
        each_quad!(
            quad,
            ROWS >= 3 && QUADS == LANES,
            add_quad(&mut pairs, rows, weights, 0, quad)
        );
        each_quad!(
            quad,
            ROWS >= 3 && QUADS == LANES,
            add_quad(&mut pairs, rows, weights, 2, quad)
        );
        pairs
    }
}

/// Adds one quad of each row to the two registers of its pairs from `half` on.
#[inline(always)]
fn add_quad<const N: usize, const ROWS: usize>(
    pairs: &mut [[v128; N]; ROWS],
    rows: [&[u32]; ROWS],
    weights: &[Block],
    half: usize,
    quad: usize,
) {
    let weights: &[v128; N] = must_cast_ref(&weights[quad]);
    let weights = [weights[half], weights[half + 1]];
    for row in 0..ROWS {
        let values = u32x4_splat(rows[row][quad]);
        for part in 0..2 {
            pairs[row][half + part] =
                pairs[row][half + part].add_pairs(values.multiply_pairs(weights[part]));
        }
    }
}
