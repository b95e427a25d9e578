//! Hands a request to the scheduler, and gives the caller's end of it.

use std::sync::Arc;

use neroli_scheduler::{Admission, Busy, Dispatcher, Scheduler, WhenFull};

use super::handle::{Handle, Ticket, Translations};
use super::inbox::Inbox;
use crate::{Options, Result};

/// A request that is about to be submitted. Each method takes its work, and differs in where the results go.
pub(super) struct Submission<'a> {
    scheduler: &'a Scheduler,
    admission: Admission,
}

impl<'a> Submission<'a> {
    /// `bytes` is how much of the queue the request takes.
    pub fn new(
        scheduler: &'a Scheduler,
        options: &Options,
        bytes: usize,
        when_full: WhenFull,
    ) -> Self {
        let admission = Admission {
            priority: options.priority as usize,
            bytes,
            when_full,
        };
        Self {
            scheduler,
            admission,
        }
    }

    /// Calls `on_end` exactly once, also if the request is cancelled.
    pub fn with_callback<T, Work>(
        self,
        start: impl FnOnce(Dispatcher) -> Work,
        on_end: impl FnOnce(Result<T>) + Send + 'static,
    ) -> Result<Ticket, Busy>
    where
        T: Send + 'static,
        Work: Future<Output = Result<T>> + Send + 'static,
    {
        let request = self.scheduler.submit(self.admission, start, on_end)?;
        Ok(Ticket { request })
    }

    /// For work that has one result.
    pub fn with_handle<T, Work>(
        self,
        start: impl FnOnce(Dispatcher) -> Work,
    ) -> Result<Handle<T>, Busy>
    where
        T: Send + 'static,
        Work: Future<Output = Result<T>> + Send + 'static,
    {
        let inbox = Arc::new(Inbox::new());
        let to_close = Arc::clone(&inbox);
        let ticket = self.with_callback(start, move |result| to_close.close(Some(result)))?;
        Ok(Handle(Translations { ticket, inbox }))
    }

    /// For work that puts many results into the inbox. If it fails as a whole, that error comes last.
    pub fn with_stream<T, Work>(
        self,
        start: impl FnOnce(Dispatcher, Arc<Inbox<T>>) -> Work,
    ) -> Result<Translations<T>, Busy>
    where
        T: Send + 'static,
        Work: Future<Output = Result<()>> + Send + 'static,
    {
        let inbox = Arc::new(Inbox::new());
        let to_fill = Arc::clone(&inbox);
        let to_close = Arc::clone(&inbox);
        let ticket = self.with_callback(
            |dispatcher| start(dispatcher, to_fill),
            move |result| to_close.close(result.err().map(Err)),
        )?;
        Ok(Translations { ticket, inbox })
    }
}
