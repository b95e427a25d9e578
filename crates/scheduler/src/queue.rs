//! The waiting work of one priority. Requests take turns, however much each has handed in.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::job::{Job, SharedEngine};
use crate::lock;
use crate::request::{Order, Request};
use crate::round::Round;

/// After this many tokens, counted once for each hypothesis, a request goes to the back.
const QUANTUM: usize = 512;

/// How many requests are searched for sentences to share a batch with the first.
const LOOKAHEAD: usize = 256;

#[derive(Default)]
pub(crate) struct Queue {
    /// Requests whose task can go on.
    pub tasks: VecDeque<Arc<Request>>,
    /// Requests with waiting jobs.
    line: VecDeque<Waiting>,
    /// The tokens of those jobs.
    tokens: usize,
}

struct Waiting {
    request: Arc<Request>,
    /// What it has had of its quantum.
    served: usize,
    /// Whether none of its jobs has been taken since it joined the line.
    is_new: bool,
}

/// A job that a worker has taken.
pub(crate) struct Taken {
    pub request: Arc<Request>,
    pub round: Arc<Round>,
    pub slot: usize,
    pub job: Job,
}

impl Queue {
    pub fn waiting_tokens(&self) -> usize {
        self.tokens
    }

    pub fn has_work(&self) -> bool {
        self.tokens > 0 || !self.tasks.is_empty()
    }

    pub fn push_order(&mut self, request: &Arc<Request>, order: Order) {
        let mut state = lock(&request.state);
        if request.has_ended() {
            return;
        }
        if state.waiting_tokens == 0 {
            self.line.push_back(Waiting {
                request: Arc::clone(request),
                served: 0,
                is_new: true,
            });
        }
        let tokens: usize = order.jobs.iter().map(|(_, job)| job.tokens.len()).sum();
        state.waiting_tokens += tokens;
        self.tokens += tokens;
        let position = state
            .orders
            .partition_point(|other| other.lane <= order.lane);
        state.orders.insert(position, order);
    }

    /// Moves the first request that has had no turn yet to the front, and says whether there is one.
    pub fn favour_newcomer(&mut self) -> bool {
        let position = self
            .line
            .iter()
            .take(LOOKAHEAD)
            .position(|waiting| waiting.is_new);
        let Some(newcomer) = position.and_then(|position| self.line.remove(position)) else {
            return false;
        };
        self.line.push_front(newcomer);
        true
    }

    /// Takes jobs of one engine, in the order of the line, for as long as `accept` does.
    pub fn take(
        &mut self,
        mut accept: impl FnMut(&SharedEngine, &Job) -> bool,
    ) -> Option<(SharedEngine, Vec<Taken>)> {
        let (mut engine, mut taken) = (None::<SharedEngine>, Vec::new());
        let (mut index, mut full) = (0, false);
        while !full && index < self.line.len().min(LOOKAHEAD) {
            let waiting = &mut self.line[index];
            let mut state = lock(&waiting.request.state);
            let mut tokens = 0;
            while !full && let Some(order) = state.orders.front_mut() {
                if engine
                    .as_ref()
                    .is_some_and(|engine| engine.id() != order.engine.id())
                {
                    break;
                }
                while let Some((slot, job)) = order
                    .jobs
                    .pop_front_if(|(_, job)| accept(&order.engine, job))
                {
                    engine.get_or_insert_with(|| order.engine.clone());
                    tokens += job.tokens.len();
                    waiting.served += job.tokens.len() * job.search.beam;
                    waiting.is_new = false;
                    taken.push(Taken {
                        request: Arc::clone(&waiting.request),
                        round: Arc::clone(&order.round),
                        slot,
                        job,
                    });
                }
                full = !order.jobs.is_empty();
                if !full {
                    state.orders.pop_front();
                }
            }
            // A request that was cancelled has lost its orders, whose tokens are still counted.
            if state.orders.is_empty() {
                tokens = state.waiting_tokens;
            }
            state.waiting_tokens -= tokens;
            self.tokens -= tokens;
            let has_more = state.waiting_tokens > 0;
            drop(state);
            if has_more && waiting.served < QUANTUM {
                index += 1;
            } else if let Some(waiting) = self.line.remove(index)
                && has_more
            {
                self.line.push_back(Waiting {
                    served: 0,
                    ..waiting
                });
            }
        }
        Some((engine?, taken))
    }
}
