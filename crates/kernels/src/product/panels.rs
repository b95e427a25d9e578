//! Weights in the order that one kernel's dense product reads.

#[cfg(any(target_arch = "x86_64", target_feature = "relaxed-simd"))]
use super::pairs::guards::{Guards, signed_energy};
use super::{Block, Table};
use crate::rows::LANES;

#[derive(Clone, Copy)]
pub(crate) struct Panels<'a> {
    /// One panel after another.
    pub blocks: &'a [Block],
    #[allow(dead_code, reason = "some kernels use the weights as they are")]
    pub packing: &'a Packing,
    /// Where the next product's rows lie, if those stream from memory and the panels stay in cache.
    #[allow(dead_code, reason = "some kernels fetch nothing")]
    pub upcoming_rows: Option<*const Block>,
    /// The energy of each block of the input, where that is known; else empty.
    #[allow(dead_code, reason = "some kernels sum in 32 bits")]
    pub input_energies: &'a [u16],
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
    /// The energy of each of the table's blocks, if the guards need that. It is worked out once.
    pub fn energies<'a>(&self, table: &'a Table) -> &'a [u16] {
        #[cfg(any(target_arch = "x86_64", target_feature = "relaxed-simd"))]
        if !self.guards.limits.is_empty() {
            table
                .energies
                .get_or_init(|| table.blocks().iter().map(signed_energy).collect());
        }
        table.energies.get().map_or(&[], Vec::as_slice)
    }
}

/// Turns 16 rows into a panel, through `scratch`.
#[allow(dead_code, reason = "some targets have the scalar kernel alone")]
#[inline(always)]
pub(super) fn interleave(panel: &mut [Block], scratch: &mut Vec<Block>) {
    scratch.clear();
    scratch.extend_from_slice(panel);
    let blocks = panel.len() / LANES;
    for (index, quads) in panel.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
        for output in 0..LANES {
            for (quad, &value) in quads.iter_mut().zip(&scratch[output * blocks + index].0) {
                quad.0[output] = value;
            }
        }
    }
}
