//! Weights in the order that one kernel's dense product reads.

use bytemuck::{must_cast_slice, must_cast_slice_mut};

use super::Block;
#[cfg(any(target_arch = "x86_64", target_feature = "relaxed-simd"))]
use super::pairs::guards::Guards;
use crate::rows::LANES;
use crate::vector::Vector;

#[derive(Clone, Copy)]
pub(crate) struct Panels<'a> {
    /// One panel after another.
    pub blocks: &'a [Block],
    #[allow(dead_code, reason = "some kernels use the weights as they are")]
    pub packing: &'a Packing,
    /// Memory that is fetched a few panels ahead of the place in `blocks`. It is `blocks` itself, unless those are in
    /// cache and something else will be needed next.
    #[allow(dead_code, reason = "some kernels fetch nothing")]
    pub fetched: *const Block,
}

/// What a kernel works out about the weights when it packs them.
#[derive(Default)]
#[allow(dead_code, reason = "some kernels use the weights as they are")]
pub(crate) struct Packing {
    /// Values that accumulators start from, which cancel the activations' shift.
    pub starts: Vec<Block>,
    #[cfg(any(target_arch = "x86_64", target_feature = "relaxed-simd"))]
    pub guards: Guards,
}

impl Packing {
    pub fn clear(&mut self) {
        self.starts.clear();
        #[cfg(any(target_arch = "x86_64", target_feature = "relaxed-simd"))]
        self.guards.clear();
    }
}

/// Turns 16 rows into a panel. Each quad moves as the bits of a float would.
#[allow(dead_code, reason = "some targets have the scalar kernel alone")]
#[inline(always)]
pub(super) fn interleave<V: Vector>(rows: &[Block], panel: &mut [Block]) {
    let blocks = rows.len() / LANES;
    for (index, quads) in panel.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
        let square = must_cast_slice(&rows[index..]);
        V::transpose(square, blocks, LANES, must_cast_slice_mut(quads), 1);
    }
}
