//! How a request's pipeline reaches the pool.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::task::Poll;

use super::cache::Cache;
use super::lock;
use super::request::{Job, Ranked, Request, Round};
use crate::Model;

/// Handling this much text takes about a millisecond.
const BYTES_PER_TURN: usize = 16 << 10;

pub(crate) struct Link {
    request: Arc<Request>,
    cache: Option<Arc<Cache>>,
    bytes_this_turn: AtomicUsize,
}

impl Link {
    pub(super) fn new(request: Arc<Request>, cache: Option<Arc<Cache>>) -> Self {
        Self { request, cache, bytes_this_turn: AtomicUsize::new(0) }
    }

    /// Announces how many sentences the request will hand to the pool, for its progress.
    pub fn expect_sentences(&self, count: usize) {
        self.request.sentences_total.store(count, Relaxed);
    }

    /// Counts `bytes` of text as handled, and lets other requests have a turn when enough has been.
    pub async fn pace(&self, bytes: usize) {
        if self.bytes_this_turn.fetch_add(bytes, Relaxed) + bytes > BYTES_PER_TURN {
            self.pause().await;
        }
    }

    /// The result of each job. Equal jobs run once, and cached ones not at all.
    pub async fn translate(&self, model: &Model, jobs: Vec<Job>) -> Vec<Ranked> {
        let mut round = Round { model: model.clone(), waiting: VecDeque::new(), results: Vec::new(), missing: 0 };
        let mut known = HashMap::new();
        let mut places = Vec::with_capacity(jobs.len());
        for job in jobs {
            self.pace(job.tokens.len()).await;
            places.push(*known.entry(job).or_insert_with_key(|job| {
                let (place, cached) = (round.results.len(), self.cache.as_ref().and_then(|cache| cache.get(job)));
                if cached.is_none() {
                    round.waiting.push_back((place, job.clone()));
                }
                round.results.push(cached);
                place
            }));
        }
        drop(known);
        round.missing = round.waiting.len();
        let done = self.request.sentences_done.fetch_add(places.len() - round.missing, Relaxed);
        self.request.sentences_total.fetch_max(done + places.len(), Relaxed);

        let results = if round.missing == 0 { round.results } else { self.wait_for(round).await };
        places.into_iter().filter_map(|place| results[place].clone()).collect()
    }

    async fn wait_for(&self, round: Round) -> Vec<Option<Ranked>> {
        lock(&self.request.state).round = Some(round);
        loop {
            self.pause().await;
            // The round is gone only if the request was cancelled, and then this task is dropped at its next pause.
            if let Some(round) = lock(&self.request.state).round.take() {
                return round.results;
            }
        }
    }

    /// Returns to the worker, which queues the round if there is one, and otherwise the task itself.
    async fn pause(&self) {
        self.bytes_this_turn.store(0, Relaxed);
        let mut paused = false;
        std::future::poll_fn(|_| if std::mem::replace(&mut paused, true) { Poll::Ready(()) } else { Poll::Pending })
            .await;
    }
}
