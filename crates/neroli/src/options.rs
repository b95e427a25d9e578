//! What one request asks for.

use neroli_text::SplitMode;

/// The widest beam, and so one more than the most alternatives.
pub const MAX_BEAM_SIZE: usize = 64;

/// How to translate one text. Extras that are not asked for cost nothing.
///
/// ```
/// let options = neroli::Options::new().alignments(true).priority(neroli::Priority::High);
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) split: Option<SplitMode>,
    pub(crate) beam_size: Option<usize>,
    pub(crate) alternatives: usize,
    pub(crate) alignments: bool,
    pub(crate) quality: bool,
    pub(crate) priority: Priority,
}

/// Which requests are worked on first.
///
/// A higher priority pauses the lower ones. These still get one turn in 64, so none starves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Priority {
    /// For work in the background.
    Low,
    /// The default.
    #[default]
    Normal,
    /// For what someone is waiting to see.
    High,
}

impl Options {
    /// Plain text, the model's own settings, and no extras.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets what line ends mean, in place of the model's setting.
    pub fn split(mut self, mode: SplitMode) -> Self {
        self.split = Some(mode);
        self
    }

    /// Sets the width of the beam, from 1 to [`MAX_BEAM_SIZE`], in place of the model's setting.
    pub fn beam_size(mut self, size: usize) -> Self {
        self.beam_size = Some(size);
        self
    }

    /// Asks for this many other translations. The beam widens to hold them.
    pub fn alternatives(mut self, count: usize) -> Self {
        self.alternatives = count;
        self
    }

    /// Asks which source tokens each target token came from.
    pub fn alignments(mut self, wanted: bool) -> Self {
        self.alignments = wanted;
        self
    }

    /// Asks for word and sentence quality scores.
    pub fn quality(mut self, wanted: bool) -> Self {
        self.quality = wanted;
        self
    }

    /// Sets the request's priority.
    pub fn priority(mut self, priority: Priority) -> Self {
        self.priority = priority;
        self
    }
}
