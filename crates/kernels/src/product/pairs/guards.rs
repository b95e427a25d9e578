//! What packing records so that 16-bit sums stay exact.

#[derive(Default)]
pub(crate) struct Guards {
    /// One for each interval of each panel.
    pub limits: Vec<Energies>,
    pub clips: Vec<Clip>,
    /// Where each panel's clips end.
    pub clip_ends: Vec<usize>,
}

/// Values of `‖x‖² / 16` over the inputs that one lane sums: those of a whole interval, of a half or of a quarter.
///
/// For rows, each is the largest that occurs. For weights, it is the largest whose sums fit in 16 bits, and zero allows
/// none.
#[derive(Clone, Copy, Default)]
pub(crate) struct Energies {
    pub whole: u16,
    pub half: u16,
    pub quarter: u16,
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
        let start = panel.checked_sub(1).map_or(0, |last| self.clip_ends[last]);
        &self.clips[start..self.clip_ends[panel]]
    }

    pub fn clear(&mut self) {
        self.limits.clear();
        self.clips.clear();
        self.clip_ends.clear();
    }
}
