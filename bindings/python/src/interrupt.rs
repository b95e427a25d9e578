//! Waits that release the GIL and answer Ctrl-C.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use pyo3::prelude::*;

use crate::errors::{class, of_library};

const SIGNAL_CHECKS: Duration = Duration::from_millis(50);

pub fn receive<T: Send>(py: Python<'_>, receiver: &mut Receiver<T>) -> PyResult<T> {
    loop {
        // Only an exclusive reference to a receiver may leave this thread's hold on the GIL.
        let receiver = &mut *receiver;
        py.check_signals()?;
        match receiver
            .try_recv()
            .or_else(|_| py.detach(move || receiver.recv_timeout(SIGNAL_CHECKS)))
        {
            Ok(value) => return Ok(value),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                return Err(class::Error::new_err(
                    "internal error: a result is lost; please report this as a bug",
                ));
            }
        }
    }
}

/// Calls `wait_for` until it says that its wait is over.
pub fn until(py: Python<'_>, wait_for: impl Fn(Duration) -> bool + Sync) -> PyResult<()> {
    while !py.detach(|| wait_for(SIGNAL_CHECKS)) {
        py.check_signals()?;
    }
    Ok(())
}

/// Runs `work` on a thread, which is left to finish by itself after Ctrl-C.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> T + Send + 'static,
) -> PyResult<T> {
    let (sender, mut receiver) = mpsc::channel();
    spawn(move || drop(sender.send(work())))?;
    receive(py, &mut receiver)
}

pub fn spawn(work: impl FnOnce() + Send + 'static) -> PyResult<()> {
    thread::Builder::new()
        .spawn(work)
        .map(drop)
        .map_err(|error| of_library(neroli::Error::Spawn(error)))
}
