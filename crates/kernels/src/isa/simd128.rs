//! WebAssembly's 128-bit SIMD. Its multiply is a dot product of 16-bit lanes into 32 bits, which cannot overflow.
//!
//! Weights are widened as they are loaded. That costs one instruction for several rows, where a widened copy would
//! double the memory and what is read of it. Engines are poor at addressing, so both operands are interleaved, eight
//! inputs at a time, and the inner loop moves just two pointers.

use std::arch::wasm32::*;

use bytemuck::{must_cast, must_cast_slice, must_cast_slice_mut};

use super::Isa;
use crate::product::sparse::{self, Entries, SparseRegister, StripOrder};
use crate::product::{
    Block, Epilogue, Packing, Panels, Picks, QuantizedRows, RectifiedRows, Strips, Sums, row_tiles,
    with_row_count,
};
use crate::rows::LANES;
use crate::vector::{Fold, Register, Registers};

/// Engines load a loop's operands before they use any, so those and the sums together must fit in 14 registers.
const ROWS: usize = 4;

pub(crate) struct Simd128;

impl Isa for Simd128 {
    type Vector = Registers<v128, 4>;

    const SHIFT: u8 = 0;

    fn strip_order() -> StripOrder {
        sparse::strip_order::<v128, 2>()
    }

    fn pack(rows: &[Block], panel: &mut [Block], _: &mut Packing) {
        let blocks = rows.len() / LANES;
        let pairs = rows.chunks_exact(2 * blocks);
        for (pair, packed) in pairs.zip(panel.chunks_exact_mut(2 * blocks)) {
            let (first, second) = must_cast_slice::<_, u64>(pair).split_at(8 * blocks);
            let packed = must_cast_slice_mut::<_, [u64; 2]>(packed);
            for (both, (&first, &second)) in packed.iter_mut().zip(first.iter().zip(second)) {
                *both = [first, second];
            }
        }
    }

    #[inline(always)]
    fn multiply(input: &QuantizedRows, matrix: Panels, epilogue: &mut impl Epilogue) {
        let (eights, tiles) = (input.stride() * 8, row_tiles(input.count(), ROWS));
        let mut widened = Vec::with_capacity(input.count() * eights);
        for rows in &tiles {
            let values: &[[u8; 8]] = must_cast_slice(input.rows(rows.clone()));
            for index in 0..eights {
                widened.extend((0..rows.len()).map(|row| widen(&values[row * eights + index])));
            }
        }
        for (panel, weights) in matrix
            .blocks
            .chunks_exact(LANES * input.stride())
            .enumerate()
        {
            for rows in &tiles {
                let (input, weights) = (
                    &widened[rows.start * eights..rows.end * eights],
                    must_cast_slice(weights),
                );
                with_row_count!(rows.len(), COUNT => {
                    epilogue.finish::<Self::Vector, COUNT, 1>(rows.start, panel, panel_sums(input.as_chunks().0, weights));
                }; 1 2 3 4);
            }
        }
    }

    #[inline(always)]
    fn multiply_sparse(input: &mut RectifiedRows, matrix: Strips, epilogue: &mut impl Epilogue) {
        sparse::multiply::<Self::Vector, v128, 2, 2>(input, matrix, epilogue);
    }

    #[inline(always)]
    fn dot_rows(input: &[Block], picks: &Picks) -> Sums {
        let (stride, input): (_, &[[u8; 8]]) = (input.len(), must_cast_slice(input));
        let mut sums = [i32x4_splat(0); 4];
        for (group, sums) in sums.iter_mut().enumerate() {
            let row = |lane: usize| {
                &must_cast_slice::<_, [u8; 8]>(picks.row(4 * group + lane, stride))[..input.len()]
            };
            let (rows, mut partial) = ([row(0), row(1), row(2), row(3)], [i32x4_splat(0); 4]);
            for (index, values) in input.iter().enumerate() {
                for lane in 0..4 {
                    partial[lane] = i32x4_add(
                        partial[lane],
                        i32x4_dot_i16x8(widen(values), widen(&rows[lane][index])),
                    );
                }
            }
            *sums = add_neighbours(
                add_neighbours(partial[0], partial[1]),
                add_neighbours(partial[2], partial[3]),
            );
        }
        must_cast(sums)
    }
}

#[inline(always)]
fn widen(bytes: &[u8; 8]) -> v128 {
    // SAFETY: this reads the eight bytes that the reference points to, and needs no alignment.
    unsafe { i16x8_load_extend_i8x8(bytes.as_ptr().cast()) }
}

#[inline(always)]
pub(super) fn add_neighbours(low: v128, high: v128) -> v128 {
    i32x4_add(
        i32x4_shuffle::<0, 2, 4, 6>(low, high),
        i32x4_shuffle::<1, 3, 5, 7>(low, high),
    )
}

/// The sums of `COUNT` widened rows with one panel, two outputs at a time.
#[inline(never)]
fn panel_sums<const COUNT: usize>(
    input: &[[v128; COUNT]],
    weights: &[[[u8; 8]; 2]],
) -> [[Sums; 1]; COUNT] {
    let mut halved = [[i32x4_splat(0); LANES / 2]; COUNT];
    for pair in 0..LANES / 2 {
        let mut sums = [[i32x4_splat(0); 2]; COUNT];
        for (values, weights) in input
            .iter()
            .zip(&weights[pair * input.len()..][..input.len()])
        {
            let weights = [widen(&weights[0]), widen(&weights[1])];
            for row in 0..COUNT {
                for output in 0..2 {
                    sums[row][output] = i32x4_add(
                        sums[row][output],
                        i32x4_dot_i16x8(values[row], weights[output]),
                    );
                }
            }
        }
        for row in 0..COUNT {
            halved[row][pair] = add_neighbours(sums[row][0], sums[row][1]);
        }
    }
    let mut totals = [[i32x4_splat(0); 4]; COUNT];
    for row in 0..COUNT {
        for part in 0..4 {
            totals[row][part] = add_neighbours(halved[row][2 * part], halved[row][2 * part + 1]);
        }
    }
    must_cast(totals)
}

impl SparseRegister for v128 {
    /// One shuffle moves eight values and their peaks to the front.
    #[inline(never)]
    fn list(row: &[u8], peaks: &[u8], entries: Entries) -> usize {
        let room = entries
            .inputs
            .len()
            .min(entries.values.len())
            .min(entries.peaks.len());
        assert!(room >= row.len() + 8 && peaks.len() == row.len());
        // Engines would build a constant anew at each use.
        let (zero, eight) = std::hint::black_box((u16x8_splat(0), u16x8_splat(8)));
        let (mut count, mut base) = (0, zero);
        for (&row, &peaks) in row
            .as_chunks::<16>()
            .0
            .iter()
            .zip(peaks.as_chunks::<16>().0)
        {
            let (row, peaks): (v128, v128) = (must_cast(row), must_cast(peaks));
            let halves = [
                i64x2_shuffle::<0, 2>(row, peaks),
                i64x2_shuffle::<1, 3>(row, peaks),
            ];
            for (both, bits) in halves
                .into_iter()
                .zip(i8x16_bitmask(i8x16_gt(row, zero)).to_le_bytes())
            {
                let (places, found) = sparse::set_bits(bits);
                let places: v128 = must_cast(places);
                let order = u8x16_narrow_i16x8(places, i16x8_add(places, eight));
                let [values, peaks]: [u64; 2] = must_cast(i8x16_swizzle(both, order));
                // SAFETY: `count` is at most the number of values seen, and the assertion leaves room for eight more.
                unsafe {
                    entries
                        .inputs
                        .as_mut_ptr()
                        .add(count)
                        .cast::<v128>()
                        .write_unaligned(i16x8_add(places, base));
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
                }
                base = i16x8_add(base, eight);
                count += found;
            }
        }
        count
    }

    #[cfg(target_feature = "relaxed-simd")]
    intrinsics! {
        fn add_pair(lanes: [Self; 2], values: [u8; 2], first: Self, second: Self) -> [Self; 2] = {
            let values = u16x8_splat(u16::from_le_bytes(values));
            let low = u8x16_shuffle::<0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23>(first, second);
            let high = u8x16_shuffle::<8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31>(first, second);
            [
                i16x8_add(lanes[0], i16x8_relaxed_dot_i8x16_i7x16(low, values)),
                i16x8_add(lanes[1], i16x8_relaxed_dot_i8x16_i7x16(high, values)),
            ]
        };
    }

    #[cfg(not(target_feature = "relaxed-simd"))]
    intrinsics! {
        fn add_pair(lanes: [Self; 2], values: [u8; 2], first: Self, second: Self) -> [Self; 2] = {
            let (x, y) = (u16x8_splat(values[0].into()), u16x8_splat(values[1].into()));
            let low = [i16x8_extend_low_i8x16(first), i16x8_extend_low_i8x16(second)];
            let high = [i16x8_extend_high_i8x16(first), i16x8_extend_high_i8x16(second)];
            [
                i16x8_add(lanes[0], i16x8_add(i16x8_mul(low[0], x), i16x8_mul(low[1], y))),
                i16x8_add(lanes[1], i16x8_add(i16x8_mul(high[0], x), i16x8_mul(high[1], y))),
            ]
        };
    }

    intrinsics! {
        fn widen_into(self, sums: [Self; 2]) -> [Self; 2] =
            [i32x4_add(sums[0], i32x4_shr(i32x4_shl(self, 16), 16)), i32x4_add(sums[1], i32x4_shr(self, 16))];
    }
}

impl Register for v128 {
    intrinsics! {
        fn splat(value: f32) -> Self = f32x4_splat(value);
        fn add(self, other: Self) -> Self = f32x4_add(self, other);
        fn sub(self, other: Self) -> Self = f32x4_sub(self, other);
        fn mul(self, other: Self) -> Self = f32x4_mul(self, other);
        fn div(self, other: Self) -> Self = f32x4_div(self, other);
        // These give their first operand unless the second is strictly beyond it.
        fn max(self, other: Self) -> Self = f32x4_pmax(other, self);
        fn min(self, other: Self) -> Self = f32x4_pmin(other, self);
        fn lanes_reaching(self, other: Self) -> u32 = i32x4_bitmask(f32x4_ge(self, other)).into();
        fn low_bits_to_exponent(self) -> Self = i32x4_shl(self, 23);
        fn integers_to_floats(self) -> Self = f32x4_convert_i32x4(self);
        fn zip(self, other: Self) -> [Self; 2] =
            [i32x4_shuffle::<0, 4, 1, 5>(self, other), i32x4_shuffle::<2, 6, 3, 7>(self, other)];
        fn low_bytes(registers: &[Self]) -> [u8; LANES] = {
            let byte = |index: usize| v128_and(registers[index], i32x4_splat(0xFF));
            must_cast(u8x16_narrow_i16x8(i16x8_narrow_i32x4(byte(0), byte(1)), i16x8_narrow_i32x4(byte(2), byte(3))))
        };
    }

    #[inline(always)]
    fn fold<F: Fold>(self) -> f32 {
        let half = F::combine(self, i32x4_shuffle::<2, 3, 2, 3>(self, self));
        f32x4_extract_lane::<0>(F::combine(half, i32x4_shuffle::<1, 1, 1, 1>(half, half)))
    }
}
