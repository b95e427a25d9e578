//! What every step of one request's pipeline goes by.

use neroli_scheduler::Dispatcher;
use neroli_text::SplitMode;

use crate::guard::Calendars;
use crate::{Format, Options, Route};

#[derive(Clone)]
pub(super) struct Context<'a> {
    pub dispatcher: Dispatcher,
    pub route: &'a Route,
    pub options: &'a Options,
    pub mode: SplitMode,
    /// Whether the segments are plain text, which has no marks, no atoms of its own and nothing to escape.
    pub is_plain: bool,
    /// Whether the text may be a stream's chunk, which can end at any line. One line must then say nothing of another.
    pub may_be_chunk: bool,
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
            may_be_chunk: is_text,
        }
    }

    /// There are none without the guards, or if a language is unknown.
    pub fn calendars(&self) -> Option<Calendars<'a>> {
        let source = self.route.first().parts.source_conventions.as_ref()?;
        let target = self.route.last().parts.target_conventions.as_ref()?;
        (!self.options.raw).then_some(Calendars {
            source: &source.calendar,
            target: &target.calendar,
        })
    }
}
