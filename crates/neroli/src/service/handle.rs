//! The caller's ends of a request.

use std::fmt;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use super::inbox::Inbox;
use crate::{Error, Progress, Response, Result};

/// A submitted request. Wait on it, or `.await` it on any runtime. Dropping it cancels the request.
///
/// `T` is its result: a [`Response`] for a text, and a [`TranslatedFile`](crate::TranslatedFile) for a file.
///
/// ```
/// use std::time::Duration;
/// use neroli::{Model, Options, Service};
/// # let model = Model::open(&neroli_testkit::small_model_folder())?;
/// # let (service, book) = (Service::new()?, "It was late. We left.");
///
/// let handle = service.translate(&model, book, &Options::new());
/// while !handle.wait_for(Duration::from_millis(100)) {
///     eprintln!("{:.0} %", 100.0 * handle.progress().fraction());
/// }
/// println!("{}", handle.wait()?.target);
/// # Ok::<(), neroli::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "dropping a handle cancels its request"]
pub struct Handle<T = Response>(pub(super) Translations<T>);

/// The results of a request of many parts, in their order and as soon as each is there. Iterate over it, or await
/// [`next_async`](Self::next_async) on any runtime. Dropping it cancels the rest.
///
/// If the whole request fails or is cancelled, that error is the last item.
#[must_use = "dropping this cancels its request"]
pub struct Translations<T> {
    pub(super) ticket: Ticket,
    pub(super) inbox: Arc<Inbox<T>>,
}

/// Watches or cancels a request, from any thread. Dropping it does nothing.
#[derive(Clone)]
pub struct Ticket {
    pub(super) request: neroli_scheduler::Ticket,
}

impl Ticket {
    /// Ends the request with [`Error::Cancelled`] at once, unless it has ended already.
    pub fn cancel(&self) {
        self.request.cancel();
    }

    /// How far the request has come.
    pub fn progress(&self) -> Progress {
        self.request.progress()
    }

    /// Whether the request has its result.
    pub fn is_finished(&self) -> bool {
        self.request.is_finished()
    }
}

impl<T> Handle<T> {
    /// Blocks until the result is there.
    pub fn wait(mut self) -> Result<T> {
        self.0.next().unwrap_or(Err(Error::Cancelled))
    }

    /// Blocks until the result is there, but for no longer than `timeout`, and says whether it is.
    pub fn wait_for(&self, timeout: Duration) -> bool {
        self.0.wait_for(timeout)
    }

    /// Whether [`wait`](Self::wait) would return at once.
    pub fn is_finished(&self) -> bool {
        self.0.inbox.is_ready()
    }

    /// How far the request has come.
    pub fn progress(&self) -> Progress {
        self.0.ticket.progress()
    }

    /// Ends the request with [`Error::Cancelled`] at once, unless it has ended already.
    pub fn cancel(&self) {
        self.0.ticket.cancel();
    }

    /// A way to watch or cancel the request while something else waits on this handle.
    pub fn ticket(&self) -> Ticket {
        self.0.ticket()
    }
}

impl<T> Future for Handle<T> {
    type Output = Result<T>;

    /// In a service without workers, each poll does a few milliseconds of the work.
    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        self.0
            .poll_next(context)
            .map(|result| result.unwrap_or(Err(Error::Cancelled)))
    }
}

impl<T> Translations<T> {
    /// The next result, without blocking the thread.
    pub async fn next_async(&mut self) -> Option<Result<T>> {
        std::future::poll_fn(|context| self.poll_next(context)).await
    }

    /// The next result if it is there, in the form that a `Stream` needs.
    pub fn poll_next(&mut self, context: &mut Context<'_>) -> Poll<Option<Result<T>>> {
        self.inbox.poll(&self.ticket.request, context)
    }

    /// Blocks until `next` would return at once, but for no longer than `timeout`, and says whether it would.
    pub fn wait_for(&self, timeout: Duration) -> bool {
        self.inbox
            .block(&self.ticket.request, Instant::now().checked_add(timeout));
        self.inbox.is_ready()
    }

    /// A way to watch or cancel the request.
    pub fn ticket(&self) -> Ticket {
        self.ticket.clone()
    }
}

impl<T> Iterator for Translations<T> {
    type Item = Result<T>;

    fn next(&mut self) -> Option<Result<T>> {
        self.inbox.take(&self.ticket.request)
    }
}

impl<T> Drop for Translations<T> {
    fn drop(&mut self) {
        self.ticket.cancel();
    }
}

impl<T> fmt::Debug for Translations<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.ticket.fmt(formatter)
    }
}

impl fmt::Debug for Ticket {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Ticket")
            .field("progress", &self.progress())
            .finish_non_exhaustive()
    }
}
