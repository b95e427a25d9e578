//! How a request's future gets its work done, and shares the workers with others.

use std::collections::{HashMap, VecDeque};
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::task::Poll;
use std::thread;

use crate::job::{Job, Ranked, SharedEngine};
use crate::lock;
use crate::pool::Pool;
use crate::request::{Order, Request};
use crate::round::Round;

/// What a step costs besides its bytes.
const BYTES_PER_STEP: usize = 32;
/// A step over more than this would hold a worker for many turns.
const MOST_BYTES_IN_ONE_STEP: usize = 128 << 10;

#[derive(Clone)]
pub struct Dispatcher {
    pool: Arc<Pool>,
    request: Arc<Request>,
    lane: usize,
}

impl Dispatcher {
    pub(crate) fn new(pool: Arc<Pool>, request: Arc<Request>) -> Self {
        Self {
            pool,
            request,
            lane: 0,
        }
    }

    /// A dispatcher whose jobs go after those of the same request in lower lanes.
    pub fn in_lane(&self, lane: usize) -> Self {
        Self {
            lane,
            ..self.clone()
        }
    }

    /// How many threads work on jobs at once.
    pub fn parallelism(&self) -> usize {
        self.pool.threads.max(1)
    }

    /// How many jobs the request has handed in.
    pub fn jobs_given(&self) -> usize {
        self.request.jobs_given.load(Relaxed)
    }

    /// Announces how many jobs the request will hand in altogether, for its progress.
    pub fn expect_jobs(&self, count: usize) {
        self.request.jobs_expected.store(count, Relaxed);
    }

    /// Counts a step over `bytes` as done, and lets other requests have a turn when enough has been.
    pub async fn pace(&self, bytes: usize) {
        self.request
            .spent
            .fetch_add(bytes + BYTES_PER_STEP, Relaxed);
        if !self.request.has_spent_turn() {
            return;
        }
        let mut paused = false;
        poll_fn(|context| {
            if std::mem::replace(&mut paused, true) {
                return Poll::Ready(());
            }
            context.waker().wake_by_ref();
            Poll::Pending
        })
        .await;
    }

    /// Runs a step over `bytes` that cannot pause. A long one gets a thread of its own, to keep the workers free.
    pub async fn step<T: Send + 'static>(
        &self,
        bytes: usize,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> T {
        if bytes <= MOST_BYTES_IN_ONE_STEP || self.pool.threads == 0 {
            self.pace(bytes).await;
            return work();
        }
        let (result, mut work) = (Arc::new(Mutex::new(None)), Some(work));
        poll_fn(|context| {
            if let Some(work) = work.take() {
                let (result, waker) = (Arc::clone(&result), context.waker().clone());
                self.on_side_thread(move || {
                    let outcome = catch_unwind(AssertUnwindSafe(work));
                    *lock(&result) = Some(outcome);
                    waker.wake();
                });
            }
            match lock(&result).take() {
                Some(Ok(value)) => Poll::Ready(value),
                Some(Err(panic)) => resume_unwind(panic),
                None => Poll::Pending,
            }
        })
        .await
    }

    /// If the system has no thread to give, the work is done on this one.
    fn on_side_thread(&self, work: impl FnOnce() + Send + 'static) {
        let (work, pool) = (Arc::new(Mutex::new(Some(work))), Arc::clone(&self.pool));
        let run = move || {
            if let Some(work) = lock(&work).take() {
                work();
            }
            pool.remove_side_thread();
        };
        self.pool.add_side_thread();
        if thread::Builder::new()
            .name("neroli-side".to_owned())
            .spawn(run.clone())
            .is_err()
        {
            run();
        }
    }

    /// The result of each job, none of which may be empty. Equal jobs run once, and cached ones not at all.
    pub async fn run(&self, engine: &SharedEngine, jobs: Vec<Job>) -> Vec<Ranked> {
        let (mut slots, mut waiting) = (Vec::new(), VecDeque::new());
        let (mut known, mut slot_of_job) = (HashMap::new(), Vec::with_capacity(jobs.len()));
        for job in jobs {
            self.pace(job.tokens.len()).await;
            slot_of_job.push(*known.entry(job).or_insert_with_key(|job| {
                let cached = self
                    .pool
                    .cache
                    .as_ref()
                    .and_then(|cache| cache.get(engine.id(), job));
                if cached.is_none() {
                    waiting.push_back((slots.len(), job.clone()));
                }
                slots.push(cached);
                slots.len() - 1
            }));
        }
        drop(known);
        self.request
            .jobs_given
            .fetch_add(slot_of_job.len(), Relaxed);
        self.request
            .jobs_done
            .fetch_add(slot_of_job.len() - waiting.len(), Relaxed);

        let round = Arc::new(Round::new(slots));
        if !waiting.is_empty() {
            let order = Order {
                lane: self.lane,
                engine: engine.clone(),
                round: Arc::clone(&round),
                jobs: waiting,
            };
            self.pool.push_order(&self.request, order);
        }
        let results = poll_fn(|context| round.poll(context)).await;
        slot_of_job
            .into_iter()
            .map(|slot| Arc::clone(&results[slot]))
            .collect()
    }
}
