//! Products on CPUs that add four byte products straight into 32 bits, where nothing can overflow.
//!
//! `N` is the number of registers in a block.

use bytemuck::{Pod, must_cast, must_cast_ref, must_cast_slice};

use super::matrix::interleave;
use super::{Block, Epilogue, PackedMatrix, Packing, QuantizedRows, Sums, with_row_count};
use crate::isa::{Isa, prefetch};
use crate::rows::LANES;

pub(crate) trait QuadProduct: Isa {
    type Register: Pod;

    fn splat(quad: u32) -> Self::Register;

    /// Adds to each 32-bit lane the products of its four input bytes and four weights.
    fn accumulate(sums: Self::Register, input: Self::Register, weights: Self::Register) -> Self::Register;
}

/// Each output starts from minus the shift times the sum of its weights.
#[inline(always)]
pub(crate) fn pack<I: QuadProduct, const N: usize>(weights: &mut [Block], blocks: usize) -> Packing {
    let shift = I::splat(u32::from_ne_bytes([I::SHIFT; 4]));
    let mut packing = Packing::default();
    let mut scratch = Vec::new();
    for panel in weights.chunks_exact_mut(blocks * LANES) {
        interleave(panel, &mut scratch);
        let mut excess = [I::splat(0); N];
        for block in &*panel {
            let weights: &[I::Register; N] = must_cast_ref(block);
            for part in 0..N {
                excess[part] = I::accumulate(excess[part], shift, weights[part]);
            }
        }
        packing.starts.push(Block(must_cast::<_, Block>(excess).0.map(u32::wrapping_neg)));
    }
    packing
}

/// Multiplies in tiles of at most `ROWS` rows by `PANELS` panels, whose sums fill the registers.
#[inline(always)]
pub(crate) fn multiply<I: QuadProduct, const N: usize, const ROWS: usize, const PANELS: usize>(
    input: &QuantizedRows,
    matrix: &PackedMatrix,
    epilogue: &mut impl Epilogue,
) {
    let whole = matrix.panels() / PANELS * PANELS;
    for panel in (0..whole).step_by(PANELS) {
        for row in (0..input.count()).step_by(ROWS) {
            with_row_count!(ROWS.min(input.count() - row), R => tile::<I, N, R, PANELS>(input, matrix, row, panel, epilogue));
        }
    }
    for panel in whole..matrix.panels() {
        for row in 0..input.count() {
            tile::<I, N, 1, 1>(input, matrix, row, panel, epilogue);
        }
    }
}

#[inline(always)]
fn tile<I: QuadProduct, const N: usize, const ROWS: usize, const PANELS: usize>(
    input: &QuantizedRows,
    matrix: &PackedMatrix,
    first_row: usize,
    first_panel: usize,
    epilogue: &mut impl Epilogue,
) {
    let quads = input.stride() * LANES;
    let mut rows: [&[u32]; ROWS] = [&[]; ROWS];
    for (offset, row) in rows.iter_mut().enumerate() {
        *row = &must_cast_slice(input.row(first_row + offset))[..quads];
    }
    let mut panels: [&[Block]; PANELS] = [&[]; PANELS];
    let mut starts = [[I::splat(0); N]; PANELS];
    for offset in 0..PANELS {
        panels[offset] = &matrix.panel(first_panel + offset)[..quads];
        starts[offset] = must_cast(matrix.packing.starts[first_panel + offset]);
    }
    // The tiles of these panels share out the fetching of the next ones.
    let upcoming = panels[0].as_ptr().wrapping_add((PANELS + first_row / ROWS % PANELS) * quads);

    let mut sums = [starts; ROWS];
    for quad in 0..quads {
        prefetch(upcoming.wrapping_add(quad));
        let mut weights = starts;
        for panel in 0..PANELS {
            // SAFETY: each panel was cut to `quads` blocks above.
            weights[panel] = *must_cast_ref(unsafe { panels[panel].get_unchecked(quad) });
        }
        for row in 0..ROWS {
            // SAFETY: each row was cut to `quads` values above.
            let values = I::splat(unsafe { *rows[row].get_unchecked(quad) });
            for panel in 0..PANELS {
                for part in 0..N {
                    sums[row][panel][part] = I::accumulate(sums[row][panel][part], values, weights[panel][part]);
                }
            }
        }
    }
    for (offset, &sums) in sums.iter().enumerate() {
        epilogue.finish::<I, PANELS>(first_row + offset, first_panel, must_cast::<_, [Sums; PANELS]>(sums));
    }
}
