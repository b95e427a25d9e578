//! What every step of one request's pipeline goes by.

use neroli_scheduler::Dispatcher;
use neroli_text::SplitMode;

use crate::{Options, Route};

#[derive(Clone)]
pub(super) struct Context<'a> {
    pub dispatcher: Dispatcher,
    pub route: &'a Route,
    pub options: &'a Options,
    pub mode: SplitMode,
    /// Whether the segments are plain text, which has no marks, no atoms of its own and nothing to escape.
    pub is_plain: bool,
}
