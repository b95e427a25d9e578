//! Runs the token jobs of many requests in shared batches. It knows nothing of text.
//!
//! A request is a future. Workers poll it, and it hands [`Job`]s to its [`Dispatcher`] and awaits their results.
//!
//! - `scheduler`: submitting requests, and the threads
//! - `pool`: admission, and the state that workers share; `queue`: whose turn it is within one priority
//! - `worker`: the one loop that threads and callers run alike; `batch`: the sentences that it is decoding
//! - `request`, `round`, `dispatcher`: one request, the jobs that it waits for, and its way to hand them in

#![forbid(unsafe_code)]

mod batch;
mod cache;
mod dispatcher;
mod job;
mod pool;
mod queue;
mod request;
mod round;
mod scheduler;
mod stats;
mod stopwatch;
mod worker;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use dispatcher::Dispatcher;
pub use job::{Job, Ranked, SharedEngine};
pub use pool::{Load, PRIORITIES};
pub use request::Stopped;
pub use scheduler::{Admission, Busy, Scheduler, Ticket, WhenFull};
pub use stats::{Progress, Stats};
pub use stopwatch::Stopwatch;

/// Locks hold only while plain data is updated, so a panic elsewhere leaves that data sound.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
