//! What every step of one request's pipeline goes by.

use std::sync::Arc;

use neroli_scheduler::Dispatcher;
use neroli_text::{Plurals, SplitMode};

use crate::guard::Calendars;
use crate::precedent::Precedent;
use crate::{Format, Options, Result, Route};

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
    #[cfg(feature = "files")]
    pub memory: Option<Arc<crate::memory::Entries>>,
    /// For each of the sentences that are translated together, the entries that steer it. It may be empty.
    pub precedents: Vec<Vec<Arc<Precedent>>>,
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
            is_plain,
            may_be_chunk: is_text,
            ..Self::new(dispatcher, route, options, mode)
        }
    }

    /// For segments that are no plain text.
    pub fn new(
        dispatcher: Dispatcher,
        route: &'a Route,
        options: &'a Options,
        mode: SplitMode,
    ) -> Self {
        Self {
            dispatcher,
            route,
            options,
            mode,
            is_plain: false,
            may_be_chunk: false,
            #[cfg(feature = "files")]
            memory: None,
            precedents: Vec::new(),
        }
    }

    /// Makes the options' memory ready for the route. It fails if that is in other languages.
    pub async fn with_memory(self) -> Result<Self> {
        #[cfg(feature = "files")]
        if let Some(memory) = self.options.memory.clone().filter(|own| !own.is_empty()) {
            let route = self.route.clone();
            let entries = match memory.try_entries(&route) {
                Some(entries) => entries,
                None => {
                    let work = memory.len() * crate::memory::BYTES_PER_ENTRY;
                    self.dispatcher
                        .step(work, move || memory.entries(&route))
                        .await?
                }
            };
            return Ok(Self {
                memory: Some(entries),
                ..self
            });
        }
        Ok(self)
    }

    pub fn plurals(&self) -> Option<Plurals> {
        let [source, target] = self.route.languages();
        Plurals::between(source?, target?)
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
