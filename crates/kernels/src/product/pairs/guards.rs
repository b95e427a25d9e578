//! What packing records so that 16-bit sums stay exact.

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
