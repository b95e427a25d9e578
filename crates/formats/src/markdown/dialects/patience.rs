//! Keeps the time linear on a page of tags that never end.

/// The longest tag or formula, in bytes.
pub(super) const LONGEST_TAG: usize = 16 << 10;

/// How many more bytes may be searched. No real page uses it up.
pub(super) struct Patience(usize);

impl Patience {
    /// A short page may be searched very often. A long one may be searched a few times, and for some long tags.
    pub fn for_page(source: &str) -> Self {
        let of_short_page = source.len().saturating_mul(512);
        let of_long_page = source
            .len()
            .saturating_mul(32)
            .saturating_add(1024 * LONGEST_TAG);
        Self(of_short_page.min(of_long_page))
    }

    pub fn is_used_up(&self) -> bool {
        self.0 == 0
    }

    pub fn spend(&mut self, bytes: usize) {
        self.0 = self.0.saturating_sub(bytes);
    }

    /// The same, for a search that is to end once there is no more.
    pub fn try_spend(&mut self, bytes: usize) -> Option<()> {
        self.spend(bytes);
        (!self.is_used_up()).then_some(())
    }
}
