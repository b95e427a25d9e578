//! Products on x86 CPUs without VNNI, and in WebAssembly on them, summed in 16 bits and still exact.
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
//! Where a row passes that limit, its interval is done by the sign trick, `|x| · (w · sign x)`, with every result
//! widened. Two such products are at most 2 · 127² = 32,258, so that is always exact.
//!
//! `N` is the number of registers in a block.

pub(super) mod guards;
mod pack;

use bytemuck::{Pod, must_cast, must_cast_ref, must_cast_slice};
use guards::Clip;
pub(crate) use pack::pack;

use super::{
    Block, Epilogue, Packing, Panels, Picks, QuantizedRows, Sums, row_tiles, with_row_count,
};
use crate::prefetch::prefetch;
use crate::rows::LANES;
use crate::vector::Vector;

/// An integer register, read as bytes, as 16-bit *pairs* or as 32-bit *sums*.
pub(crate) trait PairRegister: Pod {
    fn splat(quad: u32) -> Self;
    /// Multiplies unsigned by signed bytes, and adds neighbours into pairs, saturating.
    fn multiply_pairs(self, signed: Self) -> Self;
    fn add_pairs(self, other: Self) -> Self;
    /// Adds neighbouring pairs into sums.
    fn widen(self) -> Self;
    fn add_sums(self, other: Self) -> Self;
    fn subtract_sums(self, other: Self) -> Self;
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
    /// The fast loop: the pairs of one interval of `ROWS` rows, which lie `stride` blocks apart.
    fn sum_pairs<const N: usize, const ROWS: usize>(
        input: &[Block],
        stride: usize,
        weights: &[Block; LANES],
        start: &Block,
    ) -> [[Self; N]; ROWS];
}

/// Multiplies in tiles of at most `ROWS` rows by one panel.
#[inline(always)]
pub(crate) fn multiply<V: Vector, R: PairRegister, const N: usize, const ROWS: usize>(
    input: &QuantizedRows,
    matrix: Panels,
    epilogue: &mut impl Epilogue,
) {
    let (intervals, tiles) = (input.stride(), row_tiles(input.count(), ROWS));
    let mut energies = vec![Energies::default(); tiles.len() * intervals];
    let mut known = matrix.input_energies.iter().copied();
    for (rows, energies) in tiles.iter().zip(energies.chunks_exact_mut(intervals)) {
        for (offset, row) in input.rows(rows.clone()).chunks_exact(intervals).enumerate() {
            for (energies, block) in energies.iter_mut().zip(row) {
                // Not a closure, which would lack the kernel's CPU features.
                energies.rows[offset] = match known.next() {
                    Some(known) => known,
                    None => energy::<R, N>(block),
                };
                energies.largest = energies.largest.max(energies.rows[offset]);
            }
        }
    }
    let Packing { starts, guards } = matrix.packing;
    for (index, weights) in matrix
        .blocks
        .as_chunks::<LANES>()
        .0
        .chunks_exact(intervals)
        .enumerate()
    {
        let own = index * intervals..(index + 1) * intervals;
        let panel = Panel {
            weights,
            starts: &starts[own.clone()],
            limits: &guards.limits[own],
            clips: guards.clips(index),
        };
        for (number, rows) in tiles.iter().enumerate() {
            let energies = &energies[number * intervals..(number + 1) * intervals];
            if let Some(next) = matrix.upcoming_rows.filter(|_| index == 0) {
                (rows.start * intervals..rows.end * intervals)
                    .for_each(|block| prefetch(next.wrapping_add(block)));
            }
            with_row_count!(rows.len(), COUNT => {
                // This leaves no code for the larger tiles.
                assert!(COUNT <= ROWS);
                let sums = tile::<R, N, COUNT>(input.rows(rows.clone()), energies, &panel, number == 0);
                epilogue.finish::<V, COUNT, 1>(rows.start, index, must_cast(sums));
            });
        }
    }
}

/// The [`energy`] of each row of a tile, in one interval.
#[derive(Clone, Copy, Default)]
struct Energies {
    rows: [u16; 6],
    largest: u16,
}

/// All but the clips have an entry for each interval.
struct Panel<'a> {
    weights: &'a [[Block; LANES]],
    starts: &'a [Block],
    limits: &'a [u16],
    clips: &'a [Clip],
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

// A module must stay small, and engines give out registers best in a small function.
#[cfg_attr(target_arch = "wasm32", inline(never))]
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
fn tile<R: PairRegister, const N: usize, const ROWS: usize>(
    input: &[Block],
    energies: &[Energies],
    panel: &Panel,
    fetches: bool,
) -> [[R; N]; ROWS] {
    let intervals = energies.len();
    let (weights, starts, limits) = (
        &panel.weights[..intervals],
        &panel.starts[..intervals],
        &panel.limits[..intervals],
    );

    let mut sums = [[R::splat(0); N]; ROWS];
    for clip in panel.clips {
        for (row, sums) in sums.iter_mut().enumerate() {
            let value =
                i32::from(must_cast_slice::<_, u8>(&input[row * intervals..])[clip.input as usize])
                    - 128;
            bytemuck::cast_slice_mut::<_, i32>(sums)[usize::from(clip.output) % LANES] +=
                value * i32::from(clip.excess);
        }
    }
    for interval in 0..intervals {
        let weights = &weights[interval];
        if fetches {
            for block in weights {
                prefetch(std::ptr::from_ref(block).wrapping_add(intervals * LANES));
            }
        }
        if energies[interval].largest > limits[interval] {
            let failing = &energies[interval]
                .rows
                .map(|energy| energy > limits[interval])[..ROWS];
            // Mostly one row stands out. It goes through the fast loop with the rest, and is put right beforehand.
            let is_hopeless = 2 * failing.iter().filter(|&&fails| fails).count() > ROWS;
            for (row, sums) in sums
                .iter_mut()
                .enumerate()
                .filter(|&(row, _)| is_hopeless || failing[row])
            {
                add_widened(sums, &input[row * intervals + interval], weights);
                if !is_hopeless {
                    let [wrong] = R::sum_pairs::<N, 1>(
                        &input[row * intervals + interval..],
                        0,
                        weights,
                        &starts[interval],
                    );
                    for part in 0..N {
                        sums[part] = sums[part].subtract_sums(wrong[part].widen());
                    }
                }
            }
            if is_hopeless {
                continue;
            }
        }
        let pairs =
            R::sum_pairs::<N, ROWS>(&input[interval..], intervals, weights, &starts[interval]);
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
fn add_widened<R: PairRegister, const N: usize>(
    sums: &mut [R; N],
    input: &Block,
    weights: &[Block; LANES],
) {
    for (&quad, block) in input.0.iter().zip(weights) {
        let values = R::splat(quad).unshift();
        for (sum, &weights) in sums.iter_mut().zip(must_cast_ref::<_, [R; N]>(block)) {
            *sum = sum.add_sums(signed_product(values, weights));
        }
    }
}

#[inline(always)]
fn signed_product<R: PairRegister>(values: R, weights: R) -> R {
    values
        .magnitudes()
        .multiply_pairs(weights.with_signs_of(values))
        .widen()
}

/// A table is never clipped, as lookups read it too, so this uses the sign trick. `WIDTH` is a register's sums.
#[cfg_attr(target_arch = "wasm32", expect(dead_code))]
#[inline(always)]
pub(crate) fn dot_rows<R: PairRegister, const N: usize, const WIDTH: usize>(
    input: &[Block],
    picks: &Picks,
) -> Sums {
    let mut sums = [R::splat(0); LANES];
    for (group, sums) in sums.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        let row = |lane: usize| picks.row(4 * group + lane, input.len());
        let rows = [row(0), row(1), row(2), row(3)];
        for (index, values) in input.iter().enumerate() {
            for (part, values) in must_cast_ref::<_, [R; N]>(values).iter().enumerate() {
                for lane in 0..4 {
                    let weights = must_cast_ref::<_, [R; N]>(&rows[lane][index])[part];
                    sums[lane] = sums[lane].add_sums(signed_product(values.unshift(), weights));
                }
            }
        }
    }
    let mut totals = [R::splat(0); N];
    for (index, total) in totals.iter_mut().enumerate() {
        *total = R::totals(&sums[index * WIDTH..]);
    }
    must_cast(totals)
}
