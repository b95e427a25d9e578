//! Weights in the order that one kernel's sparse product reads.

use crate::rows::LANES;

#[derive(Clone, Copy)]
pub(crate) struct Strips<'a> {
    /// `[strip][input][output]`
    pub weights: &'a [u8],
    pub peaks: &'a [u8],
    /// How many sixteens of outputs there are, without the padding of the last strip.
    #[allow(dead_code, reason = "some targets have the scalar kernel alone")]
    pub panels: usize,
}

/// How a kernel wants the outputs of a strip laid out.
pub(crate) struct StripOrder {
    pub width: usize,
    /// The output that each place in the strip holds.
    pub output: fn(usize) -> usize,
}

impl<'a> Strips<'a> {
    /// The weights of each strip of `width` outputs, and the number of its first panel.
    #[inline(always)]
    pub fn each(self, width: usize) -> impl Iterator<Item = (usize, &'a [u8])> {
        (0..)
            .step_by(width / LANES)
            .zip(self.weights.chunks_exact(self.peaks.len() * width))
    }
}
