//! What every step of one request's pipeline goes by.

use neroli_scheduler::Dispatcher;
use neroli_text::SplitMode;

use crate::{Format, Options, Route};

#[derive(Clone)]
pub(super) struct Context<'a> {
    pub dispatcher: Dispatcher,
    pub route: &'a Route,
    pub options: &'a Options,
    pub mode: SplitMode,
    /// Whether the segments are plain text, which has no marks, no atoms of its own and nothing to escape.
    pub is_plain: bool,
}

impl<'a> Context<'a> {
    /// For texts in the format of `options`.
    pub fn of_format(dispatcher: Dispatcher, route: &'a Route, options: &'a Options) -> Self {
        let is_text = options.text_format() == Format::Text;
        let mode = if is_text {
            options.split.unwrap_or(route.first().split_mode())
        } else {
            SplitMode::Paragraph
        };
        // Unless it is raw, wrapped text has markup of its own: bullets, quotes and hyphens.
        let is_plain = is_text && (options.raw || mode != SplitMode::Wrapped);
        Self {
            dispatcher,
            route,
            options,
            mode,
            is_plain,
        }
    }
}
