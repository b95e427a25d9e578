//! What the formats that people type share: Markdown, subtitles and PO.
//!
//! A segment's translation is laid out as [`TranslatedInline`]s, and a writer spells each with its neighbours in view.

mod lines;
mod reflow;
mod translated;

pub(crate) use lines::{Line, lines};
pub(crate) use reflow::{Break, reflow};
pub(crate) use translated::{TranslatedInline, lay_out};
