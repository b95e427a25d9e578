//! Products whose input has been through a ReLU. In real models four values in five are then zero, and are skipped.
//!
//! The weights are stored by input, in *strips* of adjacent outputs. A row's other values are listed in pairs, and
//! each pair adds its two rows of weights into 16-bit lanes. That is exact:
//!
//! 1. Values are from 0 to 127, so they need no shift, and a pair gives at most 2 · 127² = 32,258 in size.
//! 2. An input adds at most its value times its *peak*, the largest size among its weights. The list is cut into
//!    *runs* over which those bounds total at most 32,767, and the lanes are widened to 32 bits after each run.
//!
//! AVX-512 needs neither: see `isa/avx512_sparse.rs`.

mod list;
mod pack;
mod strips;

use bytemuck::{Pod, must_cast};

pub use self::list::RectifiedRows;
#[allow(unused_imports, reason = "some targets have the scalar kernel alone")]
pub(crate) use self::list::{Entries, list_by_table, set_bits};
pub(super) use self::pack::pack;
pub(crate) use self::strips::{StripOrder, Strips};
use super::{BLOCK, Epilogue, Sums};
use crate::prefetch::{CAN_PREFETCH, prefetch};
use crate::vector::Vector;

/// Rows that are listed together, and then pass over one strip while it is in cache.
pub(crate) const ROWS_TOGETHER: usize = 256;

/// From this many rows on, nearly all of the weights are needed, so they are fetched in order ahead of their use.
pub(crate) const ROWS_TO_STREAM: usize = 4;

/// An integer register, read as bytes, as 16-bit lanes or as 32-bit sums.
#[allow(dead_code, reason = "some targets have the scalar kernel alone")]
pub(crate) trait SparseRegister: Pod {
    /// Lists the places of the values above zero in `row`, those values and their `peaks`, and returns their count.
    fn list(row: &[u8], peaks: &[u8], entries: Entries) -> usize;
    /// Adds `first · values[0] + second · values[1]`. Of each 16 bytes, 8 go to `lanes[0]`, then 8 to `lanes[1]`.
    fn add_pair(lanes: [Self; 2], values: [u8; 2], first: Self, second: Self) -> [Self; 2];
    /// Adds the even lanes to `sums[0]` and the odd ones to `sums[1]`.
    fn widen_into(self, sums: [Self; 2]) -> [Self; 2];
}

/// The order in which `add_pair` and `widen_into` leave a strip of `N` registers with its outputs in sequence.
#[allow(dead_code, reason = "some targets have the scalar kernel alone")]
pub(crate) const fn strip_order<R, const N: usize>() -> StripOrder {
    StripOrder {
        width: N * size_of::<R>(),
        output: |place| {
            let (size, within) = (size_of::<R>(), place % size_of::<R>());
            let register = within / 8 % 2 * 2 + within % 2;
            place - within + register * (size / 4) + within / 16 * 4 + within % 8 / 2
        },
    }
}

/// Multiplies in strips of `N` registers, which hold the outputs of `PANELS` panels.
#[allow(dead_code, reason = "some targets have the scalar kernel alone")]
#[inline(always)]
pub(crate) fn multiply<V: Vector, R: SparseRegister, const N: usize, const PANELS: usize>(
    input: &mut RectifiedRows,
    matrix: Strips,
    epilogue: &mut impl Epilogue,
) {
    let count = input.values.count();
    let mut streamed = 0;
    for first in (0..count).step_by(ROWS_TOGETHER) {
        let list = input.list::<R>(first..count.min(first + ROWS_TOGETHER), matrix.peaks);
        for (first_panel, strip) in matrix.each(N * size_of::<R>()) {
            let strip: &[[R; N]] = bytemuck::cast_slice(strip);
            assert!(strip.len() >= matrix.peaks.len());
            for (row, runs) in (first..).zip(list.rows()) {
                let mut sums: [[[R; 2]; 2]; N] = must_cast([Sums::default(); PANELS]);
                for run in runs {
                    let pairs = list.pairs(run);
                    let lanes = if CAN_PREFETCH
                        && count >= ROWS_TO_STREAM
                        && streamed < matrix.weights.len()
                    {
                        let upcoming = matrix.weights.as_ptr().wrapping_add(streamed);
                        streamed += run.len() * BLOCK;
                        add_run::<R, N, true>(pairs, strip, upcoming)
                    } else {
                        add_run::<R, N, false>(pairs, strip, std::ptr::null())
                    };
                    for part in 0..N {
                        sums[part] = [
                            lanes[part][0].widen_into(sums[part][0]),
                            lanes[part][1].widen_into(sums[part][1]),
                        ];
                    }
                }
                let sums: [Sums; PANELS] = must_cast(sums);
                if first_panel + PANELS <= matrix.panels {
                    epilogue.finish::<V, 1, PANELS>(row, first_panel, [sums]);
                } else {
                    for panel in first_panel..matrix.panels {
                        epilogue.finish::<V, 1, 1>(row, panel, [[sums[panel - first_panel]]]);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn add_run<R: SparseRegister, const N: usize, const STREAMS: bool>(
    (inputs, values): (&[[u16; 2]], &[[u8; 2]]),
    strip: &[[R; N]],
    mut upcoming: *const u8,
) -> [[R; 2]; N] {
    let mut lanes = [[R::zeroed(); 2]; N];
    for (&[first, second], &values) in inputs.iter().zip(values) {
        if STREAMS {
            prefetch(upcoming);
            prefetch(upcoming.wrapping_add(BLOCK));
            upcoming = upcoming.wrapping_add(2 * BLOCK);
        }
        // SAFETY: inputs are places in a row, and the strip was checked to have weights for every place.
        let (first, second) = unsafe {
            (
                strip.get_unchecked(usize::from(first)),
                strip.get_unchecked(usize::from(second)),
            )
        };
        for part in 0..N {
            lanes[part] = R::add_pair(lanes[part], values, first[part], second[part]);
        }
    }
    lanes
}
