//! The waiting work of one priority.

use std::collections::VecDeque;
use std::sync::Arc;

use super::lock;
use super::request::{Job, Request};
use crate::Model;

/// After this many tokens, a request goes to the back, so that a long document does not hold up short ones.
const QUANTUM_TOKENS: usize = 2048;

/// How many requests are searched for sentences to share a batch with the first.
const LOOKAHEAD: usize = 256;

#[derive(Default)]
pub(super) struct Queue {
    /// Requests whose pipeline can go on.
    pub tasks: VecDeque<Arc<Request>>,
    /// Requests with waiting jobs.
    rounds: VecDeque<Waiting>,
    /// The tokens of those jobs.
    tokens: usize,
}

struct Waiting {
    request: Arc<Request>,
    tokens: usize,
    served: usize,
}

/// A job that a worker has taken.
pub(super) struct Taken {
    pub request: Arc<Request>,
    pub place: usize,
    pub job: Job,
}

impl Queue {
    pub fn waiting_tokens(&self) -> usize {
        self.tokens
    }

    pub fn has_work(&self) -> bool {
        self.tokens > 0 || !self.tasks.is_empty()
    }

    pub fn push_round(&mut self, request: Arc<Request>, tokens: usize) {
        self.tokens += tokens;
        self.rounds.push_back(Waiting { request, tokens, served: 0 });
    }

    /// Takes jobs of one model, oldest first, for as long as `accept` does.
    pub fn take(&mut self, mut accept: impl FnMut(&Model, &Job) -> bool) -> Option<(Model, Vec<Taken>)> {
        let mut batch: Option<(Model, Vec<Taken>)> = None;
        let (mut index, mut full) = (0, false);
        while !full && index < self.rounds.len().min(LOOKAHEAD) {
            let waiting = &mut self.rounds[index];
            let mut state = lock(&waiting.request.state);
            let before = waiting.tokens;
            match &mut state.round {
                // The request was cancelled.
                None => waiting.tokens = 0,
                Some(round) if batch.as_ref().is_some_and(|(model, _)| model.id() != round.model.id()) => {}
                Some(round) => {
                    while let Some((place, job)) = round.waiting.pop_front_if(|(_, job)| accept(&round.model, job)) {
                        waiting.tokens -= job.tokens.len();
                        let taken = Taken { request: Arc::clone(&waiting.request), place, job };
                        batch.get_or_insert_with(|| (round.model.clone(), Vec::new())).1.push(taken);
                    }
                    full = waiting.tokens > 0;
                }
            }
            drop(state);
            self.tokens -= before - waiting.tokens;
            waiting.served += before - waiting.tokens;
            if waiting.tokens > 0 && waiting.served < QUANTUM_TOKENS {
                index += 1;
            } else if let Some(waiting) = self.rounds.remove(index).filter(|waiting| waiting.tokens > 0) {
                self.rounds.push_back(Waiting { served: 0, ..waiting });
            }
        }
        batch
    }
}
