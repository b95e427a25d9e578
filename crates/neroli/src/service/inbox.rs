//! Where a request's results wait for its caller.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, PoisonError};
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use neroli_scheduler::{Ticket, lock};

use crate::{Error, Result};

pub(super) struct Inbox<T> {
    state: Mutex<State<T>>,
    changed: Condvar,
}

struct State<T> {
    results: VecDeque<Result<T>>,
    closed: bool,
    waker: Option<Waker>,
}

impl<T> State<T> {
    fn is_pending(&self) -> bool {
        self.results.is_empty() && !self.closed
    }
}

impl<T> Inbox<T> {
    pub fn new() -> Self {
        let state = State {
            results: VecDeque::with_capacity(1),
            closed: false,
            waker: None,
        };
        Self {
            state: Mutex::new(state),
            changed: Condvar::new(),
        }
    }

    pub fn push(&self, result: Result<T>) {
        self.deliver(Some(result), false);
    }

    pub fn close(&self, last: Option<Result<T>>) {
        self.deliver(last, true);
    }

    fn deliver(&self, result: Option<Result<T>>, closes: bool) {
        let mut state = lock(&self.state);
        // A request that was cancelled may still finish its turn.
        if state.closed {
            return;
        }
        state.results.extend(result);
        state.closed = closes;
        let waker = state.waker.take();
        drop(state);
        self.changed.notify_all();
        if let Some(waker) = waker {
            waker.wake();
        }
    }

    /// Whether [`take`](Self::take) would return at once.
    pub fn is_ready(&self) -> bool {
        !lock(&self.state).is_pending()
    }

    /// Blocks until it is ready or the deadline passes. In a service without workers, it does the work meanwhile.
    pub fn block(&self, ticket: &Ticket, deadline: Option<Instant>) {
        let left = || deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        while !self.is_ready() && ticket.work() && left() != Some(Duration::ZERO) {}
        let (state, is_pending) = (lock(&self.state), |state: &mut State<T>| state.is_pending());
        match left() {
            None => drop(
                self.changed
                    .wait_while(state, is_pending)
                    .unwrap_or_else(PoisonError::into_inner),
            ),
            Some(left) => drop(self.changed.wait_timeout_while(state, left, is_pending)),
        }
    }

    /// Waits for the next result. It is `None` after the last.
    pub fn take(&self, ticket: &Ticket) -> Option<Result<T>> {
        if !ticket.is_calling_back() {
            self.block(ticket, None);
        }
        let mut state = lock(&self.state);
        if state.is_pending() {
            state.closed = true;
            return Some(Err(Error::WaitInCallback));
        }
        state.results.pop_front()
    }

    /// In a service without workers, each poll does a few milliseconds of the work.
    pub fn poll(&self, ticket: &Ticket, context: &mut Context<'_>) -> Poll<Option<Result<T>>> {
        let worked = !self.is_ready() && ticket.work();
        let mut state = lock(&self.state);
        if !state.is_pending() {
            return Poll::Ready(state.results.pop_front());
        }
        state.waker = Some(context.waker().clone());
        drop(state);
        if worked {
            context.waker().wake_by_ref();
        }
        Poll::Pending
    }
}
