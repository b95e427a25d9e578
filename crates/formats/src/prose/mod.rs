//! What the formats that people type share: Markdown, subtitles and messages.
//!
//! A segment's translation is laid out as [`TranslatedInline`]s, and a writer spells each with its neighbours in view.

mod lines;
mod reflow;
pub(crate) mod tags;
mod translated;

pub use lines::line_end;
pub(crate) use lines::{Line, lines};
pub(crate) use reflow::{Break, reflow};
pub(crate) use tags::pair_tags;
pub(crate) use translated::{TranslatedInline, lay_out};
