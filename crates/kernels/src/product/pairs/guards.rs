//! What packing records so that 16-bit sums stay exact.

use crate::product::Block;
use crate::rows::LANES;

#[derive(Default)]
pub(crate) struct Guards {
    /// For each interval of each panel, the largest `‖x‖² / 16` whose sums fit in 16 bits. Zero allows none.
    pub limits: Vec<u16>,
    pub clips: Vec<Clip>,
    /// Where each panel's clips start, and where the last one's end.
    pub clip_bounds: Vec<usize>,
}

/// What was taken off one weight.
pub(crate) struct Clip {
    pub input: u32,
    pub output: u8,
    pub excess: i8,
}

impl Guards {
    #[inline(always)]
    pub fn clips(&self, panel: usize) -> &[Clip] {
        &self.clips[self.clip_bounds[panel]..self.clip_bounds[panel + 1]]
    }
}

/// An upper bound of `‖x‖² / 16` for both lanes that sum this interval of signed values.
pub(crate) fn signed_energy(block: &Block) -> u16 {
    let mut squares = [0; 4];
    for quad in bytemuck::must_cast_ref::<_, [[i8; 4]; LANES]>(block) {
        for (sum, &value) in squares.iter_mut().zip(quad) {
            *sum += i32::from(value).pow(2);
        }
    }
    ((squares[0] + squares[1]).max(squares[2] + squares[3]) / 16 + 1) as u16
}
