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
//! Where a row passes that limit, the interval is summed in halves or in quarters, each with a limit of its own. Rows
//! that are scaled by their own largest value mostly need that. What passes those limits too is done by the sign trick,
//! `|x| · (w · sign x)`, with every result widened. Two such products are at most 2 · 127² = 32,258, so that is always
//! exact.
//!
//! `N` is the number of registers in a block.

pub(super) mod guards;
mod pack;
mod register;
mod tile;

use bytemuck::{must_cast, must_cast_ref};
pub(crate) use pack::pack;
pub(crate) use register::PairRegister;
use tile::{Panel, TileEnergy, tile};

use super::{Block, Epilogue, Panels, Picks, QuantizedRows, Sums, row_tiles, with_row_count};
use crate::rows::LANES;
use crate::vector::Vector;

/// The quads in a part of an interval.
const HALF: usize = LANES / 2;
const QUARTER: usize = LANES / 4;

/// Multiplies in tiles of at most `ROWS` rows by one panel.
#[inline(always)]
pub(crate) fn multiply<V: Vector, R: PairRegister, const N: usize, const ROWS: usize>(
    input: &QuantizedRows,
    matrix: Panels,
    epilogue: &mut impl Epilogue,
) {
    let intervals = input.stride();
    let tiles = row_tiles(input.count(), ROWS);
    let mut energies = vec![TileEnergy::default(); tiles.len() * intervals];
    for (rows, energies) in tiles.iter().zip(energies.chunks_exact_mut(intervals)) {
        for row in input.rows(rows.clone()).chunks_exact(intervals) {
            for (energy, block) in energies.iter_mut().zip(row) {
                energy.include::<R, N>(block);
            }
        }
    }
    let guards = &matrix.packing.guards;
    let mut quarter_starts = vec![None; intervals];
    let weights = matrix.blocks.as_chunks::<LANES>().0;
    for (index, weights) in weights.chunks_exact(intervals).enumerate() {
        let own = index * intervals..(index + 1) * intervals;
        quarter_starts.iter_mut().for_each(|starts| *starts = None);
        let mut panel = Panel {
            weights,
            starts: &matrix.packing.starts[own.clone()],
            quarter_starts: &mut quarter_starts,
            limits: &guards.limits[own.clone()],
            clips: guards.clips(index),
            upcoming: Some(matrix.fetched.wrapping_add(own.end * LANES)),
        };
        for (rows, energies) in tiles.iter().zip(energies.chunks_exact_mut(intervals)) {
            with_row_count!(rows.len(), COUNT => {
                // This leaves no code for the larger tiles.
                assert!(COUNT <= ROWS);
                let sums = tile::<R, N, COUNT>(input.rows(rows.clone()), energies, &mut panel);
                epilogue.finish::<V, COUNT, 1>(rows.start, index, must_cast(sums));
            });
        }
    }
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
                    sums[lane] = sums[lane].add_sums(values.unshift().signed_product(weights));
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
