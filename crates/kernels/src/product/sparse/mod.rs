//! Products whose input has been through a ReLU. In real models four values in five are then zero, and are skipped.
//!
//! The weights are stored by input, in *strips* of adjacent outputs. A row's other values are listed in pairs, and
//! each pair adds its two rows of weights into 16-bit lanes. That is exact:
//!
//! 1. Values are from 0 to 127, so they need no shift, and a pair gives at most 2 · 127² = 32,258 in size.
//! 2. An input adds at most its value times its *peak*, the largest size among its weights. The list is cut into
//!    *runs* over which those bounds total at most 32,767, and the lanes are widened to 32 bits after each run.

mod list;
mod pack;

use bytemuck::{Pod, must_cast};

pub use self::list::RectifiedRows;
#[allow(unused_imports, reason = "some targets have the scalar kernel alone")]
pub(crate) use self::list::{Entries, list_by_table, set_bits};
use super::epilogue::Store;
use super::{BLOCK, Epilogue, ForbiddenWeight, Int8Tensor, Sums};
use crate::buffer::Region;
use crate::isa::{Isa, prefetch};
use crate::kernel::{Kernel, Operation};
use crate::rows::{LANES, Rows};

/// Rows that are listed together, and then pass over one strip while it is in cache.
const ROWS_TOGETHER: usize = 256;

/// From this many rows on, nearly all of the weights are needed, so they are fetched in order ahead of their use.
const ROWS_TO_STREAM: usize = 4;

/// The weights and bias of a linear layer that follows a ReLU, for the kernel that packed them.
pub struct SparseMatrix {
    kernel: Kernel,
    /// `[strip][input][output]`
    weights: Region,
    peaks: Vec<u8>,
    multiplier: f32,
    bias: Rows,
}

/// How a kernel wants the outputs of a strip laid out.
pub(crate) struct StripOrder {
    pub width: usize,
    /// The output that each place in the strip holds.
    pub output: fn(usize) -> usize,
}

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

impl Kernel {
    /// Packs `tensor` in place for rectified input. `bias` has one value per output.
    pub fn pack_sparse(self, tensor: Int8Tensor, bias: &[f32]) -> Result<SparseMatrix, ForbiddenWeight> {
        struct Pack(Int8Tensor);

        impl Operation for Pack {
            type Output = Result<(Region, Vec<u8>), ForbiddenWeight>;

            #[inline(always)]
            fn run<I: Isa>(self) -> Self::Output {
                pack::pack(self.0, &I::STRIP)
            }
        }

        assert!(bias.len() == tensor.outputs && tensor.inputs <= usize::from(u16::MAX));
        let multiplier = tensor.multiplier;
        let (weights, peaks) = self.run(Pack(tensor))?;
        Ok(SparseMatrix { kernel: self, weights, peaks, multiplier, bias: Rows::single(bias) })
    }
}

impl SparseMatrix {
    /// Sets `output` to `input · weights + bias`.
    pub fn multiply(&self, input: &mut RectifiedRows, output: &mut Rows) {
        struct Multiply<'a>(&'a mut RectifiedRows, &'a SparseMatrix, Store<'a>);

        impl Operation for Multiply<'_> {
            type Output = ();

            #[inline(always)]
            fn run<I: Isa>(mut self) {
                I::multiply_sparse(self.0, self.1, &mut self.2);
            }
        }

        assert_eq!(input.stride(), self.peaks.len());
        output.reshape(input.values.count(), self.bias.width());
        let store = Store::new(&input.values, self.multiplier, &self.bias, output);
        self.kernel.run(Multiply(input, self, store));
    }

    /// The weights of each strip of `width` outputs, and the number of its first panel.
    #[inline(always)]
    pub(crate) fn strips(&self, width: usize) -> impl Iterator<Item = (usize, &[u8])> {
        (0..).step_by(width / LANES).zip(self.weights.chunks_exact(self.peaks.len() * width))
    }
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
pub(crate) fn multiply<I: Isa, R: SparseRegister, const N: usize, const PANELS: usize>(
    input: &mut RectifiedRows,
    matrix: &SparseMatrix,
    epilogue: &mut impl Epilogue,
) {
    let count = input.values.count();
    let mut streamed = 0;
    for first in (0..count).step_by(ROWS_TOGETHER) {
        let list = input.list::<R>(first..count.min(first + ROWS_TOGETHER), &matrix.peaks);
        for (first_panel, strip) in matrix.strips(I::STRIP.width) {
            let strip: &[[R; N]] = bytemuck::cast_slice(strip);
            assert!(strip.len() >= matrix.peaks.len());
            for (row, runs) in (first..).zip(list.rows()) {
                let mut sums: [[[R; 2]; 2]; N] = must_cast([Sums::default(); PANELS]);
                for run in runs {
                    let pairs = list.pairs(run);
                    let lanes = if count >= ROWS_TO_STREAM && streamed < matrix.weights.len() {
                        let upcoming = matrix.weights.as_ptr().wrapping_add(streamed);
                        streamed += run.len() * BLOCK;
                        add_run::<R, N, true>(pairs, strip, upcoming)
                    } else {
                        add_run::<R, N, false>(pairs, strip, std::ptr::null())
                    };
                    for part in 0..N {
                        sums[part] =
                            [lanes[part][0].widen_into(sums[part][0]), lanes[part][1].widen_into(sums[part][1])];
                    }
                }
                let sums: [Sums; PANELS] = must_cast(sums);
                if first_panel + PANELS <= matrix.bias.stride() {
                    epilogue.finish::<I, 1, PANELS>(row, first_panel, [sums]);
                } else {
                    for panel in first_panel..matrix.bias.stride() {
                        epilogue.finish::<I, 1, 1>(row, panel, [[sums[panel - first_panel]]]);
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
        let (first, second) =
            unsafe { (strip.get_unchecked(usize::from(first)), strip.get_unchecked(usize::from(second))) };
        for part in 0..N {
            lanes[part] = R::add_pair(lanes[part], values, first[part], second[part]);
        }
    }
    lanes
}
