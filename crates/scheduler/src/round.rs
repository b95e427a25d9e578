//! Jobs that were handed in together, and are awaited together.

use std::sync::Mutex;
use std::task::{Context, Poll, Waker};

use crate::job::Ranked;
use crate::lock;

pub(crate) struct Round(Mutex<Results>);

struct Results {
    slots: Vec<Option<Ranked>>,
    missing: usize,
    waker: Option<Waker>,
}

impl Round {
    /// It is complete once the empty slots are filled.
    pub fn new(slots: Vec<Option<Ranked>>) -> Self {
        let missing = slots.iter().filter(|slot| slot.is_none()).count();
        Self(Mutex::new(Results {
            slots,
            missing,
            waker: None,
        }))
    }

    /// No lock may be held, as the last result wakes the request.
    pub fn fill(&self, slot: usize, ranked: Ranked) {
        let mut results = lock(&self.0);
        results.slots[slot] = Some(ranked);
        results.missing -= 1;
        if results.missing == 0
            && let Some(waker) = results.waker.take()
        {
            drop(results);
            waker.wake();
        }
    }

    pub fn poll(&self, context: &mut Context<'_>) -> Poll<Vec<Ranked>> {
        let mut results = lock(&self.0);
        if results.missing > 0 {
            results.waker = Some(context.waker().clone());
            return Poll::Pending;
        }
        Poll::Ready(results.slots.drain(..).flatten().collect())
    }
}
