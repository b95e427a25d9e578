//! Products on CPUs that add four byte products straight into 32 bits, where nothing can overflow.
//!
//! `N` is the number of registers in a block.

use std::ops::Range;

use bytemuck::{Pod, must_cast, must_cast_ref, must_cast_slice};

use super::panels::interleave;
use super::{Block, Epilogue, Packing, Panels, QuantizedRows, Sums, row_tiles, with_row_count};
use crate::isa::Isa;
use crate::prefetch::prefetch;
use crate::rows::LANES;

pub(crate) trait QuadProduct: Isa {
    type Register: Pod;

    fn splat(quad: u32) -> Self::Register;

    /// Adds to each 32-bit lane the products of its four input bytes and four weights.
    fn accumulate(
        sums: Self::Register,
        input: Self::Register,
        weights: Self::Register,
    ) -> Self::Register;
}

/// Each output starts from minus the shift times the sum of its weights.
#[inline(always)]
pub(crate) fn pack<I: QuadProduct, const N: usize>(
    rows: &[Block],
    panel: &mut [Block],
    packing: &mut Packing,
) {
    interleave::<I::Vector>(rows, panel);
    let shift = I::splat(u32::from_ne_bytes([I::SHIFT; 4]));
    // Several sums at once, as each waits for its own last result.
    let mut excesses = [[I::splat(0); N]; 4];
    for blocks in panel.as_chunks::<4>().0.iter().filter(|_| I::SHIFT > 0) {
        for (excess, block) in excesses.iter_mut().zip(blocks) {
            let weights: &[I::Register; N] = must_cast_ref(block);
            for part in 0..N {
                excess[part] = I::accumulate(excess[part], shift, weights[part]);
            }
        }
    }
    let mut start = Block::default();
    for excess in must_cast::<_, [Block; 4]>(excesses) {
        for lane in 0..LANES {
            start.0[lane] = start.0[lane].wrapping_sub(excess.0[lane]);
        }
    }
    packing.starts.push(start);
}

/// Multiplies in tiles of at most `ROWS` rows by `PANELS` panels, whose sums fill the registers.
#[cfg_attr(
    target_arch = "wasm32",
    expect(dead_code, reason = "it would make a module too large")
)]
#[inline(always)]
pub(crate) fn multiply<I: QuadProduct, const N: usize, const ROWS: usize, const PANELS: usize>(
    input: &QuantizedRows,
    matrix: Panels,
    epilogue: &mut impl Epilogue,
) {
    let tiles = row_tiles(input.count(), ROWS);
    let done = multiply_groups::<I, N, PANELS>(input, &tiles, matrix, 0, epilogue);
    match (matrix.packing.starts.len() - done) % PANELS {
        0 => done,
        3 => multiply_groups::<I, N, 3>(input, &tiles, matrix, done, epilogue),
        2 => multiply_groups::<I, N, 2>(input, &tiles, matrix, done, epilogue),
        _ => multiply_groups::<I, N, 1>(input, &tiles, matrix, done, epilogue),
    };
}

/// Takes the panels from `first` on in whole groups, and returns the first that is left.
#[inline(always)]
fn multiply_groups<I: QuadProduct, const N: usize, const PANELS: usize>(
    input: &QuantizedRows,
    tiles: &[Range<usize>],
    matrix: Panels,
    first: usize,
    epilogue: &mut impl Epilogue,
) -> usize {
    let (quads, starts) = (
        input.stride() * LANES,
        matrix.packing.starts[first..].as_chunks::<PANELS>().0,
    );
    for (group, (weights, starts)) in matrix.blocks[first * quads..]
        .chunks_exact(PANELS * quads)
        .zip(starts)
        .enumerate()
    {
        for (index, rows) in tiles.iter().enumerate() {
            // The first tiles share out the fetching of the next panels. The others fetch what they use anyway.
            let ahead = if index * 2 < PANELS {
                PANELS + index * 2
            } else {
                0
            };
            let own = first + group * PANELS;
            let upcoming = matrix.fetched.wrapping_add((own + ahead) * quads);
            with_row_count!(rows.len(), COUNT => {
                let sums = tile::<I, N, COUNT, PANELS>(input.rows(rows.clone()), weights, starts, upcoming);
                epilogue.finish::<I::Vector, COUNT, PANELS>(rows.start, own, sums);
            });
        }
    }
    first + starts.len() * PANELS
}

#[inline(always)]
pub(crate) fn tile<I: QuadProduct, const N: usize, const ROWS: usize, const PANELS: usize>(
    input: &[Block],
    weights: &[Block],
    starts: &[Block; PANELS],
    upcoming: *const Block,
) -> [[Sums; PANELS]; ROWS] {
    let (input, quads): (&[u32], _) = (must_cast_slice(input), weights.len() / PANELS);
    assert_eq!(input.len(), ROWS * quads);
    let starts: [[I::Register; N]; PANELS] = must_cast(*starts);
    let mut sums = [starts; ROWS];
    for quad in 0..quads {
        for line in 0..PANELS.min(if ROWS <= 2 { 4 } else { 2 }) {
            prefetch(upcoming.wrapping_add(quad + line * quads));
        }
        let mut registers = starts;
        for (panel, registers) in registers.iter_mut().enumerate() {
            // SAFETY: `weights` holds `PANELS` panels of `quads` blocks.
            *registers = *must_cast_ref(unsafe { weights.get_unchecked(panel * quads + quad) });
        }
        for (row, sums) in sums.iter_mut().enumerate() {
            // SAFETY: as asserted, `input` holds `ROWS` rows of `quads` values.
            let values = I::splat(unsafe { *input.get_unchecked(row * quads + quad) });
            for panel in 0..PANELS {
                for part in 0..N {
                    sums[panel][part] =
                        I::accumulate(sums[panel][part], values, registers[panel][part]);
                }
            }
        }
    }
    must_cast(sums)
}
