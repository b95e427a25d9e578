//! What a service's threads share: admission, the queues and the totals.
//!
//! Only admission is bounded, so a request's later work is never refused. The pool's lock comes before a request's.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::cache::Cache;
use super::queue::Queue;
use super::request::{Request, Task};
use super::worker::{Ending, Worker};
use super::{Stats, lock};
use crate::{Error, Response, Result};

pub(super) const PRIORITIES: usize = 3;

thread_local! {
    /// The pool whose callback this thread is running, if any.
    static CALLING_BACK: Cell<*const Pool> = const { Cell::new(std::ptr::null()) };
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Load {
    pub requests: usize,
    pub bytes: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum WhenFull {
    Wait,
    Refuse,
}

pub(super) struct Pool {
    state: Mutex<State>,
    has_work: Condvar,
    has_room: Condvar,
    limit: Load,
    pub cache: Option<Arc<Cache>>,
    /// The worker that callers take turns to run, in a service without threads.
    inline: Option<Mutex<Worker>>,
}

#[derive(Default)]
pub(super) struct State {
    /// From the lowest priority up.
    pub queues: [Queue; PRIORITIES],
    pub idle_workers: usize,
    pub stats: Stats,
    load: Load,
    blocked_submitters: usize,
    closed: bool,
}

impl Pool {
    pub fn new(limit: Load, cache: Option<Arc<Cache>>, inline: bool) -> Self {
        let (has_work, has_room) = (Condvar::new(), Condvar::new());
        Self { state: Mutex::default(), has_work, has_room, limit, cache, inline: inline.then(Mutex::default) }
    }

    pub fn lock(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// Queues a new request, and says whether it did.
    pub fn admit(&self, request: &Arc<Request>, task: Task, when_full: WhenFull) -> bool {
        let fits = |Load { requests, bytes }| {
            requests == 0 || (requests < self.limit.requests && bytes + request.bytes <= self.limit.bytes)
        };
        let mut state = self.lock();
        while !fits(state.load) {
            if when_full == WhenFull::Refuse {
                state.stats.refused += 1;
                return false;
            }
            // A callback that waited for room could be holding up the very worker that makes it.
            if self.is_calling_back() {
                break;
            }
            drop(state);
            let worked = self.work_inline();
            state = self.lock();
            if !worked && !fits(state.load) {
                state.blocked_submitters += 1;
                state = self.has_room.wait(state).unwrap_or_else(PoisonError::into_inner);
                state.blocked_submitters -= 1;
            }
        }
        state.load = Load { requests: state.load.requests + 1, bytes: state.load.bytes + request.bytes };
        lock(&request.state).task = Some(task);
        state.queues[request.priority as usize].tasks.push_back(Arc::clone(request));
        self.share_work(state);
        true
    }

    /// Puts a paused task back, and queues its round if it has one, and otherwise the task itself.
    pub fn park(&self, request: &Arc<Request>, task: Task) {
        let mut state = self.lock();
        let mut own = lock(&request.state);
        if request.has_ended() {
            let round = own.round.take();
            drop((own, state));
            return drop((task, round));
        }
        own.task = Some(task);
        let queue = &mut state.queues[request.priority as usize];
        match &own.round {
            Some(round) => {
                queue.push_round(Arc::clone(request), round.waiting.iter().map(|(_, job)| job.tokens.len()).sum())
            }
            None => queue.tasks.push_back(Arc::clone(request)),
        }
    }

    /// Ends a request, unless it has ended already.
    pub fn end(&self, request: &Request, result: Result<Response>) {
        if !request.claim_ending() {
            return;
        }
        // The pipeline holds the text and the models, which must be free by the time that anyone hears of the end.
        let mut own = lock(&request.state);
        let leftovers = (own.task.take(), own.round.take());
        drop(own);
        drop(leftovers);

        let mut state = self.lock();
        state.load = Load { requests: state.load.requests - 1, bytes: state.load.bytes - request.bytes };
        *match result {
            Ok(_) => &mut state.stats.completed,
            Err(Error::Cancelled) => &mut state.stats.cancelled,
            Err(_) => &mut state.stats.failed,
        } += 1;
        if state.blocked_submitters > 0 {
            self.has_room.notify_all();
        }
        drop(state);

        let outer = CALLING_BACK.replace(self);
        if catch_unwind(AssertUnwindSafe(|| request.resolve(result))).is_err() {
            log::error!("a request's callback panicked");
        }
        CALLING_BACK.set(outer);
    }

    pub fn is_calling_back(&self) -> bool {
        std::ptr::eq(CALLING_BACK.get(), self)
    }

    /// The loop of a worker thread.
    pub fn work_until_closed(&self) {
        let mut worker = Worker::default();
        loop {
            worker.forget_ended();
            let mut state = self.lock();
            let turn = loop {
                match worker.choose(&mut state) {
                    Some(turn) => break turn,
                    None if state.closed => return,
                    None => {
                        state.idle_workers += 1;
                        state = self.has_work.wait(state).unwrap_or_else(PoisonError::into_inner);
                        state.idle_workers -= 1;
                    }
                }
            };
            self.share_work(state);
            self.end_all(worker.run(turn, self));
        }
    }

    /// One turn of the same loop on the caller's thread. Says whether there was work.
    pub fn work_inline(&self) -> bool {
        let Some(mut worker) = self.inline.as_ref().map(lock) else { return false };
        worker.forget_ended();
        let Some(turn) = worker.choose(&mut self.lock()) else { return false };
        let endings = worker.run(turn, self);
        drop(worker);
        self.end_all(endings);
        true
    }

    /// Wakes a worker if work waits. Each that takes some wakes the next, so no more wake than are needed.
    fn share_work(&self, state: MutexGuard<State>) {
        let wanted = state.idle_workers > 0 && state.queues.iter().any(Queue::has_work);
        drop(state);
        if wanted {
            self.has_work.notify_one();
        }
    }

    fn end_all(&self, endings: Vec<Ending>) {
        for (request, result) in endings {
            self.end(&request, result);
        }
    }

    /// Lets the workers leave once nothing is left to do.
    pub fn close(&self) {
        self.lock().closed = true;
        self.has_work.notify_all();
    }

    pub fn stats(&self) -> Stats {
        let state = self.lock();
        let mut stats = Stats { pending: state.load.requests as u64, ..state.stats };
        if let Some(cache) = &self.cache {
            stats.cache_hits = cache.hits.load(Ordering::Relaxed);
            stats.cache_misses = cache.misses.load(Ordering::Relaxed);
        }
        stats
    }
}
