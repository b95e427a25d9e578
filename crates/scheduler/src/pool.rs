//! What a scheduler's threads share: the load, the queues and the totals.
//!
//! Only admission is bounded, so a request's later work is never refused. The pool's lock comes before a request's.

use std::cell::Cell;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::task::{Wake, Waker};

use crate::cache::Cache;
use crate::lock;
use crate::queue::Queue;
use crate::request::{Ending, Order, Request, Stopped, Task, guarded};
use crate::stats::Stats;

/// The number of priorities. They count from 0, the lowest.
pub const PRIORITIES: usize = 3;

thread_local! {
    /// The pool whose callback this thread is running, if any.
    static CALLING_BACK: Cell<*const Pool> = const { Cell::new(std::ptr::null()) };
}

/// An amount of unfinished work.
#[derive(Clone, Copy, Debug, Default)]
pub struct Load {
    pub requests: usize,
    pub bytes: usize,
}

pub(crate) struct Pool {
    state: Mutex<State>,
    has_work: Condvar,
    has_room: Condvar,
    limit: Load,
    pub threads: usize,
    pub cache: Option<Cache>,
}

#[derive(Default)]
pub(crate) struct State {
    /// From the lowest priority up.
    pub queues: [Queue; PRIORITIES],
    pub idle_workers: usize,
    pub stats: Stats,
    load: Load,
    blocked_submitters: usize,
    /// Threads that work for a request beside the workers, and will wake it.
    side_threads: usize,
    closed: bool,
}

impl Pool {
    pub fn new(threads: usize, limit: Load, cache: Option<Cache>) -> Self {
        Self {
            state: Mutex::default(),
            has_work: Condvar::new(),
            has_room: Condvar::new(),
            limit,
            threads,
            cache,
        }
    }

    pub fn lock(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// Queues a new request if there is room or it is `forced`, and says whether it did.
    pub fn admit(&self, request: &Arc<Request>, forced: bool) -> bool {
        let mut state = self.lock();
        if !forced && !self.fits(state.load, request) {
            return false;
        }
        state.load = Load {
            requests: state.load.requests + 1,
            bytes: state.load.bytes + request.bytes,
        };
        state.queues[request.priority]
            .tasks
            .push_back(Arc::clone(request));
        self.share_work(state);
        true
    }

    pub fn wait_for_room(&self, request: &Request) {
        let mut state = self.lock();
        if !self.fits(state.load, request) {
            state.blocked_submitters += 1;
            state = self
                .has_room
                .wait(state)
                .unwrap_or_else(PoisonError::into_inner);
            state.blocked_submitters -= 1;
        }
    }

    fn fits(&self, Load { requests, bytes }: Load, request: &Request) -> bool {
        requests == 0
            || (requests < self.limit.requests && bytes + request.bytes <= self.limit.bytes)
    }

    /// The worker that is polling the request looks for work next, so none is woken here.
    pub fn push_order(&self, request: &Arc<Request>, order: Order) {
        self.lock().queues[request.priority].push_order(request, order);
    }

    pub fn waker(self: &Arc<Self>, request: &Arc<Request>) -> Waker {
        Arc::new(TaskWaker {
            pool: Arc::clone(self),
            request: Arc::clone(request),
        })
        .into()
    }

    /// Puts a paused task back.
    pub fn park(&self, request: &Arc<Request>, task: Task) {
        let mut state = self.lock();
        let mut own = lock(&request.state);
        if request.has_ended() {
            // Dropping a task may wake it, which takes the locks.
            drop((own, state));
            return;
        }
        own.task = Some(task);
        if own.woken {
            state.queues[request.priority]
                .tasks
                .push_back(Arc::clone(request));
        }
    }

    /// Ends a request, unless it has ended already. No lock may be held, as this runs its callback.
    pub fn end(&self, request: &Request, ending: Ending) {
        if !request.claim_ending() {
            return;
        }
        // The task holds the text and the models, which must be free by the time that anyone hears of the end.
        let mut own = lock(&request.state);
        let (leftovers, on_end) = (
            (own.task.take(), std::mem::take(&mut own.orders)),
            own.on_end.take(),
        );
        drop(own);
        drop(leftovers);

        let mut state = self.lock();
        state.load = Load {
            requests: state.load.requests - 1,
            bytes: state.load.bytes - request.bytes,
        };
        *match ending {
            Ending::Completed => &mut state.stats.completed,
            Ending::Stopped(Stopped::Cancelled) => &mut state.stats.cancelled,
            Ending::Failed | Ending::Stopped(Stopped::Panicked(_)) => &mut state.stats.failed,
        } += 1;
        if state.blocked_submitters > 0 {
            self.has_room.notify_all();
        }
        drop(state);

        request.finished.store(true, Ordering::Release);
        let outer = CALLING_BACK.replace(self);
        if let Some(on_end) = on_end
            && guarded(|| on_end(ending)).is_err()
        {
            log::error!("a request's callback panicked");
        }
        CALLING_BACK.set(outer);
    }

    pub fn is_calling_back(&self) -> bool {
        std::ptr::eq(CALLING_BACK.get(), self)
    }

    /// Blocks until `choose` finds work. It is `None` once the pool is closed and no more can come.
    pub fn wait_for_work<T>(&self, mut choose: impl FnMut(&mut State) -> Option<T>) -> Option<T> {
        let mut state = self.lock();
        loop {
            if let Some(work) = choose(&mut state) {
                self.share_work(state);
                return Some(work);
            }
            if state.closed && state.side_threads == 0 {
                return None;
            }
            state.idle_workers += 1;
            state = self
                .has_work
                .wait(state)
                .unwrap_or_else(PoisonError::into_inner);
            state.idle_workers -= 1;
        }
    }

    /// Wakes a worker if work waits. Each that takes some wakes the next, so no more wake than are needed.
    fn share_work(&self, state: MutexGuard<State>) {
        let wanted = state.idle_workers > 0 && state.queues.iter().any(Queue::has_work);
        drop(state);
        if wanted {
            self.has_work.notify_one();
        }
    }

    pub fn add_side_thread(&self) {
        self.lock().side_threads += 1;
    }

    pub fn remove_side_thread(&self) {
        self.lock().side_threads -= 1;
        self.has_work.notify_all();
    }

    /// Lets the workers leave once nothing is left to do.
    pub fn close(&self) {
        self.lock().closed = true;
        self.has_work.notify_all();
    }

    pub fn stats(&self) -> Stats {
        let state = self.lock();
        let mut stats = Stats {
            pending: state.load.requests as u64,
            ..state.stats
        };
        if let Some(cache) = &self.cache {
            stats.cache_hits = cache.hits.load(Ordering::Relaxed);
            stats.cache_misses = cache.misses.load(Ordering::Relaxed);
        }
        stats
    }
}

struct TaskWaker {
    pool: Arc<Pool>,
    request: Arc<Request>,
}

impl Wake for TaskWaker {
    fn wake(self: Arc<Self>) {
        let mut state = self.pool.lock();
        let mut own = lock(&self.request.state);
        let is_parked = !own.woken && own.task.is_some();
        own.woken = true;
        drop(own);
        if is_parked {
            // Finishing a request frees memory and a waiter, so it goes before starting another.
            state.queues[self.request.priority]
                .tasks
                .push_front(Arc::clone(&self.request));
        }
        // A worker that woke it looks for work next, and a side thread wakes the workers as it leaves.
    }
}
