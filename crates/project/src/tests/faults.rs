//! Makes one step on the disk fail, on this thread.

use std::cell::Cell;
use std::io;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// As on a full disk. The run goes on, and may clean up.
    Error,
    /// No later step reaches the disk either.
    Kill,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Sound,
    Armed { steps_left: usize, fault: Fault },
    Failed,
    Dead,
}

thread_local! {
    static STATE: Cell<State> = const { Cell::new(State::Sound) };
}

pub fn arm(steps_left: usize, fault: Fault) {
    STATE.set(State::Armed { steps_left, fault });
}

/// Says whether the fault struck.
pub fn disarm() -> bool {
    matches!(STATE.replace(State::Sound), State::Failed | State::Dead)
}

pub fn step() -> io::Result<()> {
    match STATE.get() {
        State::Sound | State::Failed => return Ok(()),
        State::Armed {
            steps_left: 0,
            fault: Fault::Error,
        } => STATE.set(State::Failed),
        State::Armed {
            steps_left: 0,
            fault: Fault::Kill,
        }
        | State::Dead => STATE.set(State::Dead),
        State::Armed { steps_left, fault } => {
            STATE.set(State::Armed {
                steps_left: steps_left - 1,
                fault,
            });
            return Ok(());
        }
    }
    Err(io::ErrorKind::StorageFull.into())
}
