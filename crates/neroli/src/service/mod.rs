//! The service: requests in, responses out.
//!
//! - `request`: the state of one request, and `link`: how its pipeline reaches the pool
//! - `pool`: admission, and the queues that workers pull from
//! - `worker`: the one loop that threads and callers run alike

mod builder;
mod cache;
mod handle;
mod link;
mod pool;
mod queue;
mod request;
mod stats;
mod worker;

use std::cell::Cell;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

pub use self::builder::ServiceBuilder;
pub use self::handle::{Handle, Progress, Ticket};
pub(crate) use self::link::Link;
use self::pool::{Pool, WhenFull};
pub(crate) use self::request::Job;
use self::request::{Outcome, Request};
pub use self::stats::Stats;
use crate::{Options, Response, Result, Route, pipeline};

thread_local! {
    /// Asking for the identity of a C program's main thread would allocate memory that is never freed.
    static IS_WORKER: Cell<bool> = const { Cell::new(false) };
}

/// Translates requests from any number of threads, batching their sentences together.
///
/// Dropping it finishes the queued requests and joins its workers.
///
/// ```
/// use neroli::{Model, Options, Service};
/// # let model = Model::open(&neroli_testkit::small_model_folder())?;
///
/// let service = Service::builder().workers(2).build()?;
/// for response in service.translate_many(&model, ["Good morning.", "Good night."], &Options::new()) {
///     println!("{}", response?.target);
/// }
/// assert_eq!(service.stats().completed, 2);
/// # Ok::<(), neroli::Error>(())
/// ```
pub struct Service {
    pool: Arc<Pool>,
    threads: Vec<JoinHandle<()>>,
}

impl Service {
    /// A service with a worker for each core, and a cache.
    pub fn new() -> Result<Self> {
        Self::builder().build()
    }

    /// Starts from the settings of [`Service::new`].
    pub fn builder() -> ServiceBuilder {
        ServiceBuilder::default()
    }

    /// Submits `text`. This returns at once, unless the queue is full: then it waits for room.
    pub fn translate(&self, route: impl Into<Route>, text: impl Into<String>, options: &Options) -> Handle {
        Handle::new(self.submit(route.into(), text.into(), options, Outcome::Awaited(None), WhenFull::Wait).0)
    }

    /// Submits `text`, or fails with [`Error::Busy`](crate::Error::Busy) if the queue is full. This never blocks.
    pub fn try_translate(&self, route: impl Into<Route>, text: impl Into<String>, options: &Options) -> Result<Handle> {
        let (ticket, admitted) =
            self.submit(route.into(), text.into(), options, Outcome::Awaited(None), WhenFull::Refuse);
        if admitted { Ok(Handle::new(ticket)) } else { Err(crate::Error::Busy) }
    }

    /// Submits `text` as [`translate`](Self::translate) does, and calls `callback` exactly once with the result.
    ///
    /// The callback runs on the thread that finishes or cancels the request, so it should be quick. It may submit
    /// more requests, which are always admitted, but not wait for them. If it panics, nothing else is affected.
    pub fn translate_then(
        &self,
        route: impl Into<Route>,
        text: impl Into<String>,
        options: &Options,
        callback: impl FnOnce(Result<Response>) + Send + 'static,
    ) -> Ticket {
        self.submit(route.into(), text.into(), options, Outcome::Callback(Box::new(callback)), WhenFull::Wait).0
    }

    /// Translates all of `texts` together, and waits for their results, which come in the same order.
    pub fn translate_many(
        &self,
        route: impl Into<Route>,
        texts: impl IntoIterator<Item = impl Into<String>>,
        options: &Options,
    ) -> Vec<Result<Response>> {
        let route = route.into();
        let handles: Vec<Handle> = texts.into_iter().map(|text| self.translate(&route, text, options)).collect();
        handles.into_iter().map(Handle::wait).collect()
    }

    /// In a service without workers, does a few milliseconds of queued work, and says whether there was any.
    ///
    /// Waiting on a [`Handle`] does this by itself. Call it from an event loop, or to make callbacks run.
    pub fn work(&self) -> bool {
        self.pool.work_inline()
    }

    /// The number of worker threads.
    pub fn workers(&self) -> usize {
        self.threads.len()
    }

    /// Totals since the service started.
    pub fn stats(&self) -> Stats {
        self.pool.stats()
    }

    /// Also says whether the request was admitted.
    fn submit(
        &self,
        route: Route,
        text: String,
        options: &Options,
        outcome: Outcome,
        when_full: WhenFull,
    ) -> (Ticket, bool) {
        let request = Arc::new(Request::new(options.priority, text.len(), outcome));
        let link = Link::new(Arc::clone(&request), self.pool.cache.clone());
        let task = Box::pin(pipeline::run(link, route, text, options.clone()));
        let admitted = self.pool.admit(&request, task, when_full);
        (Ticket::new(Arc::clone(&self.pool), request), admitted)
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.pool.close();
        while self.work() {}
        // A callback may own the service, and a thread cannot join itself.
        let own = IS_WORKER.get().then(|| thread::current().id());
        for worker in self.threads.drain(..).filter(|worker| Some(worker.thread().id()) != own) {
            if worker.join().is_err() {
                log::error!("a worker thread panicked");
            }
        }
    }
}

impl std::fmt::Debug for Service {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Service").field("workers", &self.threads.len()).finish_non_exhaustive()
    }
}

/// Locks hold only while plain data is updated, so a panic elsewhere leaves that data sound.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
