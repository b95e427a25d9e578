//! The state of one request.

use std::collections::VecDeque;
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex};
use std::task::Waker;

use neroli_engine::{Hypothesis, Search};

use super::lock;
use crate::{Model, ModelId, Priority, Response, Result};

/// A request's pipeline.
pub(super) type Task = Pin<Box<dyn Future<Output = Result<Response>> + Send>>;

/// A sentence's translations, best first.
pub(super) type Ranked = Arc<[Hypothesis]>;

/// One sentence for the engine: all that its result depends on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Job {
    pub model: ModelId,
    pub tokens: Arc<[u32]>,
    pub search: Search,
}

pub(super) struct Request {
    pub priority: Priority,
    pub bytes: usize,
    pub state: Mutex<State>,
    pub resolved: Condvar,
    /// Set once, by whoever gets to decide the outcome.
    ended: AtomicBool,
    pub sentences_done: AtomicUsize,
    pub sentences_total: AtomicUsize,
}

pub(super) struct State {
    pub outcome: Outcome,
    /// Absent while a worker polls it, and once the request has ended.
    pub task: Option<Task>,
    pub round: Option<Round>,
}

pub(super) enum Outcome {
    Awaited(Option<Waker>),
    Callback(Box<dyn FnOnce(Result<Response>) + Send>),
    Ready(Box<Result<Response>>),
    Delivered,
}

/// The jobs that a paused pipeline waits for.
pub(super) struct Round {
    pub model: Model,
    /// Those that no worker has taken, each with its place in `results`.
    pub waiting: VecDeque<(usize, Job)>,
    pub results: Vec<Option<Ranked>>,
    pub missing: usize,
}

impl Request {
    pub fn new(priority: Priority, bytes: usize, outcome: Outcome) -> Self {
        Self {
            priority,
            bytes,
            state: Mutex::new(State { outcome, task: None, round: None }),
            resolved: Condvar::new(),
            ended: AtomicBool::new(false),
            sentences_done: AtomicUsize::new(0),
            sentences_total: AtomicUsize::new(0),
        }
    }

    pub fn has_ended(&self) -> bool {
        self.ended.load(Ordering::Acquire)
    }

    /// Whether the caller is the first to end this request, and so must resolve it.
    pub fn claim_ending(&self) -> bool {
        !self.ended.swap(true, Ordering::AcqRel)
    }

    /// Stores one job's result, and says whether that completed the round.
    pub fn deliver(&self, index: usize, ranked: Ranked) -> bool {
        self.sentences_done.fetch_add(1, Ordering::Relaxed);
        lock(&self.state).round.as_mut().is_some_and(|round| {
            round.results[index] = Some(ranked);
            round.missing -= 1;
            round.missing == 0
        })
    }

    /// Hands `result` to whoever waits for it. No lock may be held, as this runs their code.
    pub fn resolve(&self, result: Result<Response>) {
        let mut state = lock(&self.state);
        match std::mem::replace(&mut state.outcome, Outcome::Delivered) {
            Outcome::Callback(callback) => {
                drop(state);
                callback(result);
            }
            Outcome::Awaited(waker) => {
                state.outcome = Outcome::Ready(Box::new(result));
                drop(state);
                self.resolved.notify_all();
                waker.into_iter().for_each(Waker::wake);
            }
            Outcome::Ready(_) | Outcome::Delivered => unreachable!("only the first to claim the ending resolves"),
        }
    }
}

impl State {
    pub fn take_result(&mut self) -> Option<Result<Response>> {
        match std::mem::replace(&mut self.outcome, Outcome::Delivered) {
            Outcome::Ready(result) => Some(*result),
            other => {
                self.outcome = other;
                None
            }
        }
    }
}
