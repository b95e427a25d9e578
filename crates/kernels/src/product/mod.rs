//! Exact products of int8 activations and int8 weights.
//!
//! Weights are packed in *panels* of 16 outputs. Within a panel, each block holds one *quad* (four successive
//! inputs) of all 16 outputs, which is the operand of every instruction set's multiply. A panel takes the place of
//! its 16 rows, so packing needs no second copy.
//!
//! `matrix`, `sparse_matrix`, `table`, `sweep`, `quantize` and `weights` are the calls. They reach an instruction set, which puts its
//! instructions into the loops of `quads`, `pairs` and `sparse`. The other files are the operands of both.

mod epilogue;
mod matrix;
#[cfg(any(target_arch = "x86_64", target_feature = "relaxed-simd"))]
pub(crate) mod pairs;
mod panels;
pub(crate) mod picks;
#[cfg(any(
    target_arch = "x86_64",
    target_arch = "aarch64",
    target_feature = "relaxed-simd"
))]
pub(crate) mod quads;
mod quantize;
mod quantized;
pub(crate) mod sparse;
mod sparse_matrix;
mod sweep;
mod table;
mod tensor;
mod weights;

use bytemuck::{Pod, Zeroable};

pub use matrix::PackedMatrix;
pub(crate) use panels::{Packing, Panels};
pub(crate) use picks::Picks;
pub use quantize::Scaling;
pub use quantized::QuantizedRows;
pub use sparse::RectifiedRows;
pub(crate) use sparse::Strips;
pub use sparse_matrix::SparseMatrix;
pub use sweep::Sweep;
pub use table::{Projection, Selection, Table};
pub use tensor::{ForbiddenWeight, Int8Tensor};

use crate::rows::LANES;
pub(crate) use crate::vector::Sums;
use crate::vector::Vector;

/// Bytes in a [`Block`]. Quantised rows are padded to a multiple of it.
pub(crate) const BLOCK: usize = 64;

/// Sixteen quads of int8 values: one cache line.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Block(pub [u32; LANES]);

/// What happens to a product's sums while they are still in registers.
pub(crate) trait Epilogue {
    /// Takes the sums of up to six successive rows with successive panels.
    fn finish<V: Vector, const ROWS: usize, const PANELS: usize>(
        &mut self,
        row: usize,
        panel: usize,
        sums: [[Sums; PANELS]; ROWS],
    );
}

/// Divides `count` rows into tiles of at most `most`, as evenly as can be: a thin last tile would run slowly.
#[allow(dead_code, reason = "some targets have the scalar kernel alone")]
pub(crate) fn row_tiles(count: usize, most: usize) -> Vec<std::ops::Range<usize>> {
    let tiles = count.div_ceil(most);
    (0..tiles)
        .map(|tile| tile * count / tiles..(tile + 1) * count / tiles)
        .collect()
}

/// Calls `$tile` with the constant `$rows` set to the run-time `$count`, from 1 to 6.
#[allow(unused_macros, reason = "some targets have the scalar kernel alone")]
macro_rules! with_row_count {
    ($count:expr, $rows:ident => $tile:expr) => {
        with_row_count!($count, $rows => $tile; 1 2 3 4 5 6)
    };
    ($count:expr, $rows:ident => $tile:expr; $($value:literal)*) => {
        match $count {
            $($value => {
                const $rows: usize = $value;
                $tile
            })*
            _ => unreachable!("a tile has one to six rows"),
        }
    };
}
#[allow(unused_imports, reason = "some targets have the scalar kernel alone")]
pub(crate) use with_row_count;
