//! One module per instruction set.
//!
//! # Safety
//!
//! The types here call intrinsics from safe functions. That is sound because they are private to this crate, and
//! `run!` alone names them, in the arm of a kernel whose CPU features were detected.

use crate::product::sparse::StripOrder;
use crate::product::{
    Block, Epilogue, Packing, Panels, Picks, QuantizedRows, RectifiedRows, Strips, Sums,
};
use crate::vector::Vector;

/// Defines methods that each are one expression of intrinsics.
#[allow(unused_macros, reason = "some targets have the scalar kernel alone")]
macro_rules! intrinsics {
    ($(fn $name:ident($($parameters:tt)*) -> $result:ty = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name($($parameters)*) -> $result {
            // SAFETY: the CPU has these instructions (see the module `isa`), and they touch no memory.
            unsafe { $body }
        }
    )*};
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "x86_64")]
mod avx512_sparse;
#[cfg(target_arch = "x86_64")]
mod avx_vnni;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(all(target_arch = "wasm32", target_feature = "relaxed-simd"))]
#[allow(unused_unsafe, reason = "WebAssembly's intrinsics are safe")]
mod relaxed;
mod scalar;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
#[allow(unused_unsafe, reason = "WebAssembly's intrinsics are safe")]
#[cfg_attr(
    target_feature = "relaxed-simd",
    allow(dead_code, reason = "the relaxed kernels use only its parts")
)]
mod simd128;
#[cfg(target_arch = "x86_64")]
mod ssse3;

#[cfg(target_arch = "aarch64")]
pub(crate) use neon::{Neon, NeonDot};
#[cfg(all(target_arch = "wasm32", target_feature = "relaxed-simd"))]
pub(crate) use relaxed::{RelaxedPairs, RelaxedSigned, RelaxedUnsigned};
pub(crate) use scalar::Scalar;
#[cfg(all(
    target_arch = "wasm32",
    target_feature = "simd128",
    not(target_feature = "relaxed-simd")
))]
pub(crate) use simd128::Simd128;
#[cfg(target_arch = "x86_64")]
pub(crate) use {
    avx_vnni::{Avx512Vnni256, AvxVnni},
    avx2::Avx2,
    avx512::Avx512Vnni,
    ssse3::Ssse3,
};

/// What an instruction set supplies. Everything else is written once, on top of this.
pub(crate) trait Isa {
    type Vector: Vector;

    /// What is added to quantised activations: 128 where the multiply takes one unsigned operand, else 0.
    const SHIFT: u8;

    /// The layout that `multiply_sparse` reads.
    fn strip_order() -> StripOrder;

    /// Writes 16 `rows` as a `panel`, in the order that `multiply` reads, and adds what that needs to `packing`.
    fn pack(rows: &[Block], panel: &mut [Block], packing: &mut Packing);

    /// Hands `epilogue` the exact sums of each input row with each panel of 16 outputs.
    fn multiply(input: &QuantizedRows, matrix: Panels, epilogue: &mut impl Epilogue);

    /// The same, for rectified rows.
    fn multiply_sparse(input: &mut RectifiedRows, matrix: Strips, epilogue: &mut impl Epilogue);

    /// The exact sums of one input row with 16 rows of a table.
    fn dot_rows(input: &[Block], picks: &Picks) -> Sums;
}
