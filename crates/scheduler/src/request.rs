//! The state of one request.

use std::any::Any;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use crate::job::{Job, SharedEngine};
use crate::round::Round;
use crate::stats::Progress;

/// Handling this many bytes takes up to a millisecond.
const BYTES_PER_TURN: usize = 4 << 10;

/// Why a request ended before its future did.
#[derive(Debug)]
pub enum Stopped {
    Cancelled,
    Panicked(String),
}

/// How a request ended.
pub(crate) enum Ending {
    Completed,
    Failed,
    Stopped(Stopped),
}

pub(crate) type Task = Pin<Box<dyn Future<Output = Ending> + Send>>;
pub(crate) type Callback = Box<dyn FnOnce(Ending) + Send>;

#[derive(Default)]
pub(crate) struct Request {
    pub priority: usize,
    pub bytes: usize,
    pub state: Mutex<State>,
    /// Set once, by whoever gets to decide the outcome.
    pub ended: AtomicBool,
    /// Set once it has left the totals, as its callback is called.
    pub finished: AtomicBool,
    /// The work that its task has done in the current turn.
    pub spent: AtomicUsize,
    pub jobs_done: AtomicUsize,
    pub jobs_given: AtomicUsize,
    pub jobs_expected: AtomicUsize,
}

#[derive(Default)]
pub(crate) struct State {
    /// Absent while a worker polls it, and once the request has ended.
    pub task: Option<Task>,
    /// Whether the task is queued, or will be when its current turn ends.
    pub woken: bool,
    pub on_end: Option<Callback>,
    /// By their lane.
    pub orders: VecDeque<Order>,
    /// The tokens of the orders, as the queue has counted them. While there are any, the request is in the queue.
    pub waiting_tokens: usize,
}

/// The jobs of a round that no worker has taken, each with its slot.
pub(crate) struct Order {
    pub lane: usize,
    pub engine: SharedEngine,
    pub round: Arc<Round>,
    pub jobs: VecDeque<(usize, Job)>,
}

impl Request {
    pub fn has_ended(&self) -> bool {
        self.ended.load(Ordering::Acquire)
    }

    /// Whether the caller is the first to end this request, and so must resolve it.
    pub fn claim_ending(&self) -> bool {
        !self.ended.swap(true, Ordering::AcqRel)
    }

    pub fn has_spent_turn(&self) -> bool {
        self.spent.load(Ordering::Relaxed) > BYTES_PER_TURN
    }

    pub fn progress(&self) -> Progress {
        let done = self.jobs_done.load(Ordering::Relaxed);
        let total = self
            .jobs_given
            .load(Ordering::Relaxed)
            .max(self.jobs_expected.load(Ordering::Relaxed));
        Progress {
            done: done.min(total),
            total,
        }
    }
}

/// Turns a panic into the end of one request.
pub(crate) fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, Stopped> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic: Box<dyn Any + Send>| {
        let message = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        Stopped::Panicked(message.unwrap_or("a worker panicked").to_owned())
    })
}
