//! Products on x86 CPUs without VNNI, summed in 16 bits and still exact.
//!
//! Their multiply takes unsigned activations and signed weights, and adds each *pair* of products into a saturating
//! 16-bit lane. Widening every result to 32 bits would cost a second multiply and halve the speed, so a lane sums
//! its 16 pairs of an *interval* of 64 inputs first. Three facts make that exact:
//!
//! 1. **No pair saturates.** Activations are shifted to `u = x + 128 ≤ 255`, and packing clips each pair of weights
//!    to `|w₀ + w₁| ≤ 128`. Weights of one sign then give at most 255 · 128 = 32,640 in size, and weights of opposite
//!    signs less. What was clipped is added back from a short list.
//! 2. **The shift cancels.** A lane starts at `−128 · Σw` modulo 2¹⁶, and its additions wrap. So it ends at `Σx·w`
//!    modulo 2¹⁶, whatever overflowed on the way.
//! 3. **The sum fits.** By Cauchy–Schwarz, `|Σx·w| ≤ ‖x‖ · ‖w‖` over the lane's 32 inputs. If that is at most
//!    32,767, the lane holds the true sum. Packing records the largest `‖x‖²` that each interval of each panel allows.
//!
//! Where a tile's activations pass that limit, the interval is done by the sign trick, `|x| · (w · sign x)`, with
//! every result widened. Two such products are at most 2 · 127² = 32,258, so that is always exact.
//!
//! `N` is the number of registers in a block.

mod pack;

use bytemuck::{Pod, must_cast, must_cast_ref, must_cast_slice};
pub(crate) use pack::{Guards, pack};

use super::{Block, Epilogue, PackedMatrix, QuantizedRows, Sums, table_rows, with_row_count};
use crate::isa::{Isa, prefetch};
use crate::rows::LANES;

/// An integer register, read as bytes, as 16-bit *pairs* or as 32-bit *sums*.
pub(crate) trait PairRegister: Pod {
    fn splat(quad: u32) -> Self;
    /// Multiplies unsigned by signed bytes, and adds neighbours into pairs, saturating.
    fn multiply_pairs(self, signed: Self) -> Self;
    fn add_pairs(self, other: Self) -> Self;
    /// Adds neighbouring pairs into sums.
    fn widen(self) -> Self;
    fn add_sums(self, other: Self) -> Self;
    /// Subtracts 128 from each byte.
    fn unshift(self) -> Self;
    fn magnitudes(self) -> Self;
    fn with_signs_of(self, other: Self) -> Self;
    /// Divides each pair by 16, rounding down.
    fn sixteenths(self) -> Self;
    /// The totals of the even and of the odd pairs.
    fn total_pairs(self) -> [u16; 2];
    /// The total of the sums of register `i`, in lane `i`.
    fn totals(sums: &[Self]) -> Self;
    /// The same value, hidden from the optimiser, which would otherwise reorder the additions and spill them.
    fn pinned(self) -> Self;
}

/// Multiplies in tiles of at most `ROWS` rows by one panel.
#[inline(always)]
pub(crate) fn multiply<I: Isa, R: PairRegister, const N: usize, const ROWS: usize>(
    input: &QuantizedRows,
    matrix: &PackedMatrix,
    epilogue: &mut impl Epilogue,
) {
    let intervals = input.stride();
    let mut energies = vec![0; input.count().div_ceil(ROWS) * intervals];
    for row in 0..input.count() {
        for (largest, block) in energies[row / ROWS * intervals..].iter_mut().zip(input.row(row)) {
            *largest = energy::<R, N>(block).max(*largest);
        }
    }
    for panel in 0..matrix.panels() {
        for (index, energies) in energies.chunks_exact(intervals).enumerate() {
            let row = index * ROWS;
            with_row_count!(ROWS.min(input.count() - row), COUNT => {
                let sums = tile::<R, N, COUNT>(input, matrix, row, panel, energies);
                for (offset, &sums) in sums.iter().enumerate() {
                    epilogue.finish::<I, 1>(row + offset, panel, [must_cast(sums)]);
                }
            });
        }
    }
}

/// An upper bound of `‖x‖² / 16` for both lanes that sum this interval.
#[inline(always)]
fn energy<R: PairRegister, const N: usize>(block: &Block) -> u16 {
    let mut squares = R::splat(0);
    for part in must_cast_ref::<_, [R; N]>(block) {
        let magnitudes = part.unshift().magnitudes();
        squares = squares.add_pairs(magnitudes.multiply_pairs(magnitudes).sixteenths());
    }
    let [even, odd] = squares.total_pairs();
    // Each of the 16 pairs was rounded down by less than one.
    even.max(odd).saturating_add(16)
}

#[inline(always)]
fn tile<R: PairRegister, const N: usize, const ROWS: usize>(
    input: &QuantizedRows,
    matrix: &PackedMatrix,
    first_row: usize,
    panel: usize,
    energies: &[u16],
) -> [[R; N]; ROWS] {
    let intervals = energies.len();
    let mut rows: [&[Block]; ROWS] = [&[]; ROWS];
    for (offset, row) in rows.iter_mut().enumerate() {
        *row = &input.row(first_row + offset)[..intervals];
    }
    let weights = &matrix.panel(panel).as_chunks::<LANES>().0[..intervals];
    let starts = &matrix.packing.starts[panel * intervals..][..intervals];
    let limits = &matrix.packing.guards.limits[panel * intervals..][..intervals];

    let mut sums = [[R::splat(0); N]; ROWS];
    for clip in matrix.packing.guards.clips(panel) {
        for (sums, row) in sums.iter_mut().zip(rows) {
            let value = i32::from(must_cast_slice::<_, u8>(row)[clip.input as usize]) - 128;
            bytemuck::cast_slice_mut::<_, i32>(sums)[usize::from(clip.output) % LANES] +=
                value * i32::from(clip.excess);
        }
    }
    for interval in 0..intervals {
        let weights = &weights[interval];
        if energies[interval] > limits[interval] {
            for (sums, row) in sums.iter_mut().zip(rows) {
                add_widened(sums, &row[interval], weights);
            }
            continue;
        }
        let mut pairs: [[R; N]; ROWS] = [must_cast(starts[interval]); ROWS];
        for (quad, block) in weights.iter().enumerate() {
            if ROWS <= 2 {
                prefetch(std::ptr::from_ref(block).wrapping_add(32));
            }
            let weights: [R; N] = *must_cast_ref(block);
            for row in 0..ROWS {
                let values = R::splat(rows[row][interval].0[quad]);
                for part in 0..N {
                    pairs[row][part] = pairs[row][part].add_pairs(values.multiply_pairs(weights[part])).pinned();
                }
            }
        }
        for row in 0..ROWS {
            for part in 0..N {
                sums[row][part] = sums[row][part].add_sums(pairs[row][part].widen());
            }
        }
    }
    sums
}

/// Adds one interval of one row by the sign trick.
#[inline(always)]
fn add_widened<R: PairRegister, const N: usize>(sums: &mut [R; N], input: &Block, weights: &[Block; LANES]) {
    for (&quad, block) in input.0.iter().zip(weights) {
        let values = R::splat(quad).unshift();
        for (sum, &weights) in sums.iter_mut().zip(must_cast_ref::<_, [R; N]>(block)) {
            *sum = sum.add_sums(signed_product(values, weights));
        }
    }
}

#[inline(always)]
fn signed_product<R: PairRegister>(values: R, weights: R) -> R {
    values.magnitudes().multiply_pairs(weights.with_signs_of(values)).widen()
}

/// A table is never clipped, as lookups read it too, so this uses the sign trick. `WIDTH` is a register's sums.
#[inline(always)]
pub(crate) fn dot_rows<R: PairRegister, const N: usize, const WIDTH: usize>(
    input: &[Block],
    table: &[Block],
    ids: &[u32; LANES],
) -> Sums {
    let mut totals = [R::splat(0); N];
    for (total, ids) in totals.iter_mut().zip(ids.as_chunks::<WIDTH>().0) {
        let rows = table_rows(table, ids, input.len());
        let mut sums = [R::splat(0); WIDTH];
        for (index, block) in input.iter().enumerate() {
            for (part, values) in must_cast_ref::<_, [R; N]>(block).iter().enumerate() {
                let values = values.unshift();
                for lane in 0..WIDTH {
                    let weights = must_cast_ref::<_, [R; N]>(&rows[lane][index])[part];
                    sums[lane] = sums[lane].add_sums(signed_product(values, weights));
                }
            }
        }
        *total = R::totals(&sums);
    }
    must_cast(totals)
}
