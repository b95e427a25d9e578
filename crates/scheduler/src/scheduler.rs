//! Takes requests, and runs workers on threads or on its callers.

use std::cell::Cell;
use std::io;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use crate::cache::Cache;
use crate::dispatcher::Dispatcher;
use crate::lock;
use crate::pool::{Load, Pool};
use crate::request::{Ending, Request, State, Stopped};
use crate::stats::{Progress, Stats};
use crate::worker::{Endings, Worker};

thread_local! {
    /// Asking for the identity of a C program's main thread would allocate memory that is never freed.
    static IS_WORKER: Cell<bool> = const { Cell::new(false) };
}

/// Dropping it finishes the queued requests and joins its workers.
pub struct Scheduler {
    runner: Runner,
    threads: Vec<JoinHandle<()>>,
}

#[derive(Clone)]
struct Runner {
    pool: Arc<Pool>,
    /// The worker that callers take turns to run, if there are no threads.
    inline: Option<Arc<Mutex<Worker>>>,
}

/// What admission must know of a request.
#[derive(Clone, Copy)]
pub struct Admission {
    /// Below [`PRIORITIES`](crate::PRIORITIES).
    pub priority: usize,
    pub bytes: usize,
    pub when_full: WhenFull,
}

#[derive(Clone, Copy, PartialEq)]
pub enum WhenFull {
    Wait,
    Refuse,
}

/// The queue was full, so the request was dropped without a call to its callback.
#[derive(Debug)]
pub struct Busy;

/// Watches, drives or cancels one request.
#[derive(Clone)]
pub struct Ticket {
    runner: Runner,
    request: Arc<Request>,
}

impl Scheduler {
    /// With no threads, whoever waits for a request does the work. With no places, there is no cache.
    pub fn new(threads: usize, cache_places: usize, limit: Load) -> io::Result<Self> {
        let pool = Arc::new(Pool::new(
            threads,
            limit,
            (cache_places > 0).then(|| Cache::new(cache_places)),
        ));
        let mut scheduler = Self {
            runner: Runner {
                pool,
                inline: (threads == 0).then(Arc::default),
            },
            threads: vec![],
        };
        for number in 0..threads {
            let runner = scheduler.runner.clone();
            let thread = thread::Builder::new()
                .name(format!("neroli-{number}"))
                .spawn(move || runner.work_until_closed());
            scheduler.threads.push(thread?);
        }
        Ok(scheduler)
    }

    /// Queues the future that `start` makes, and calls `on_end` exactly once, after that future has been dropped.
    pub fn submit<T, E, F>(
        &self,
        admission: Admission,
        start: impl FnOnce(Dispatcher) -> F,
        on_end: impl FnOnce(Result<T, E>) + Send + 'static,
    ) -> Result<Ticket, Busy>
    where
        F: Future<Output = Result<T, E>> + Send + 'static,
        T: Send + 'static,
        E: From<Stopped> + Send + 'static,
    {
        let Admission {
            priority,
            bytes,
            when_full,
        } = admission;
        let (pool, request) = (
            &self.runner.pool,
            Arc::new(Request {
                priority,
                bytes,
                ..Request::default()
            }),
        );
        let future = start(Dispatcher::new(Arc::clone(pool), Arc::clone(&request)));
        let written = Arc::new(Mutex::new(None));
        let read = Arc::clone(&written);
        let task = async move {
            let result = future.await;
            let ending = if result.is_ok() {
                Ending::Completed
            } else {
                Ending::Failed
            };
            *lock(&written) = Some(result);
            ending
        };
        let on_end = move |ending| {
            let result = lock(&read).take();
            match (ending, result) {
                (Ending::Stopped(cause), _) => on_end(Err(cause.into())),
                (_, result) => on_end(result.expect("a task stores its result before it ends")),
            }
        };
        *lock(&request.state) = State {
            task: Some(Box::pin(task)),
            woken: true,
            on_end: Some(Box::new(on_end)),
            ..State::default()
        };

        // A callback that waited for room could be holding up the very worker that makes it.
        while !pool.admit(
            &request,
            when_full == WhenFull::Wait && pool.is_calling_back(),
        ) {
            if when_full == WhenFull::Refuse {
                pool.lock().stats.refused += 1;
                // The task holds the request, which holds the task.
                let state = std::mem::take(&mut *lock(&request.state));
                drop(state);
                return Err(Busy);
            }
            if !self.work() {
                pool.wait_for_room(&request);
            }
        }
        Ok(Ticket {
            runner: self.runner.clone(),
            request,
        })
    }

    /// Without threads, runs one turn on the caller's, and says whether there was work.
    pub fn work(&self) -> bool {
        self.runner.work_inline()
    }

    pub fn threads(&self) -> usize {
        self.threads.len()
    }

    pub fn stats(&self) -> Stats {
        self.runner.pool.stats()
    }
}

impl Drop for Scheduler {
    /// Finishes the queued requests, and joins the workers.
    fn drop(&mut self) {
        self.runner.pool.close();
        while self.work() {}
        // A callback may own the scheduler, and a thread cannot join itself.
        let own = IS_WORKER.get().then(|| thread::current().id());
        for worker in self
            .threads
            .drain(..)
            .filter(|worker| Some(worker.thread().id()) != own)
        {
            if worker.join().is_err() {
                log::error!("a worker thread panicked");
            }
        }
    }
}

impl Runner {
    fn work_until_closed(&self) {
        IS_WORKER.set(true);
        let mut worker = Worker::default();
        while let Some(turn) = self.pool.wait_for_work(|state| worker.choose(state)) {
            self.end_all(worker.run(turn, &self.pool));
            worker.forget_ended();
        }
    }

    fn work_inline(&self) -> bool {
        let Some(mut worker) = self.inline.as_deref().map(lock) else {
            return false;
        };
        worker.forget_ended();
        let Some(turn) = worker.choose(&mut self.pool.lock()) else {
            return false;
        };
        let endings = worker.run(turn, &self.pool);
        drop(worker);
        self.end_all(endings);
        true
    }

    fn end_all(&self, endings: Endings) {
        for (request, ending) in endings {
            self.pool.end(&request, ending);
        }
    }
}

impl Ticket {
    /// Ends the request at once, unless it has ended already.
    pub fn cancel(&self) {
        self.runner
            .pool
            .end(&self.request, Ending::Stopped(Stopped::Cancelled));
    }

    pub fn progress(&self) -> Progress {
        self.request.progress()
    }

    pub fn is_finished(&self) -> bool {
        self.request.finished.load(Ordering::Acquire)
    }

    /// As [`Scheduler::work`].
    pub fn work(&self) -> bool {
        self.runner.work_inline()
    }

    /// Whether this thread is in a callback of the same scheduler, where waiting could last for ever.
    pub fn is_calling_back(&self) -> bool {
        self.runner.pool.is_calling_back()
    }
}
