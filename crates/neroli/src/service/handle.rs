//! The caller's ends of a request.

use std::fmt;
use std::pin::Pin;
use std::sync::atomic::Ordering;
use std::sync::{Arc, PoisonError};
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use super::lock;
use super::pool::Pool;
use super::request::{Outcome, Request};
use crate::{Error, Response, Result};

/// A submitted request. Wait on it, or `.await` it on any runtime. Dropping it cancels the request.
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
pub struct Handle(Ticket);

/// Watches or cancels a request, from any thread. Dropping it does nothing.
#[derive(Clone)]
pub struct Ticket {
    pool: Arc<Pool>,
    request: Arc<Request>,
}

/// How far a request has come. A pivot counts each sentence twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Sentences translated.
    pub done: usize,
    /// Sentences to translate. It is 0 until the text has been split.
    pub total: usize,
}

impl Progress {
    /// From 0 to 1.
    pub fn fraction(self) -> f64 {
        self.done as f64 / self.total.max(1) as f64
    }
}

impl Ticket {
    pub(super) fn new(pool: Arc<Pool>, request: Arc<Request>) -> Self {
        Self { pool, request }
    }

    /// Ends the request with [`Error::Cancelled`] at once, unless it has ended already.
    pub fn cancel(&self) {
        self.pool.end(&self.request, Err(Error::Cancelled));
    }

    /// How far the request has come.
    pub fn progress(&self) -> Progress {
        let total = self.request.sentences_total.load(Ordering::Relaxed);
        Progress { done: self.request.sentences_done.load(Ordering::Relaxed).min(total), total }
    }

    /// Whether the request has its result.
    pub fn is_finished(&self) -> bool {
        matches!(lock(&self.request.state).outcome, Outcome::Ready(_) | Outcome::Delivered)
    }
}

impl Handle {
    pub(super) fn new(ticket: Ticket) -> Self {
        Self(ticket)
    }

    /// Blocks until the result is there.
    pub fn wait(self) -> Result<Response> {
        if !self.0.pool.is_calling_back() {
            self.block(None);
        }
        lock(&self.0.request.state).take_result().unwrap_or(Err(Error::WaitInCallback))
    }

    /// Blocks until the result is there, but for no longer than `timeout`, and says whether it is.
    pub fn wait_for(&self, timeout: Duration) -> bool {
        self.block(Instant::now().checked_add(timeout));
        self.is_finished()
    }

    /// Whether [`wait`](Self::wait) would return at once.
    pub fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    /// How far the request has come.
    pub fn progress(&self) -> Progress {
        self.0.progress()
    }

    /// Ends the request with [`Error::Cancelled`] at once, unless it has ended already.
    pub fn cancel(&self) {
        self.0.cancel();
    }

    /// A way to watch or cancel the request while something else waits on this handle.
    pub fn ticket(&self) -> Ticket {
        self.0.clone()
    }

    fn block(&self, deadline: Option<Instant>) {
        let Ticket { pool, request } = &self.0;
        let left = || deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        while !self.is_finished() && pool.work_inline() && left() != Some(Duration::ZERO) {}
        let (state, pending) =
            (lock(&request.state), |state: &mut super::request::State| matches!(state.outcome, Outcome::Awaited(_)));
        match left() {
            None => drop(request.resolved.wait_while(state, pending).unwrap_or_else(PoisonError::into_inner)),
            Some(left) => drop(request.resolved.wait_timeout_while(state, left, pending)),
        }
    }
}

impl Future for Handle {
    type Output = Result<Response>;

    /// In a service without workers, each poll does a few milliseconds of the work.
    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let worked = !self.is_finished() && self.0.pool.work_inline();
        let mut state = lock(&self.0.request.state);
        if let Some(result) = state.take_result() {
            return Poll::Ready(result);
        }
        if let Outcome::Awaited(waker) = &mut state.outcome {
            *waker = Some(context.waker().clone());
        }
        drop(state);
        if worked {
            context.waker().wake_by_ref();
        }
        Poll::Pending
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl fmt::Debug for Ticket {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Ticket").field("progress", &self.progress()).finish_non_exhaustive()
    }
}
