//! One worker: it chooses a turn of a few milliseconds, runs it, and chooses again.
//!
//! It keeps a batch for each priority, so a more urgent batch simply gets the next turns.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll};

use neroli_engine::{Decoding, Workspace};

use crate::batch::{Active, Batch};
use crate::job::{Ranked, SharedEngine};
use crate::lock;
use crate::pool::{PRIORITIES, Pool, State};
use crate::queue::{Queue, Taken};
use crate::request::{Ending, Request, guarded};
use crate::stopwatch::Stopwatch;

/// A priority with work is passed over for at most this many turns in a row.
const PATIENCE: u32 = 63;
/// Tasks go before sentences, to fill batches, but only this many in a row, or until one uses up its turn.
const TASKS_IN_A_ROW: u32 = 64;

/// Requests that have ended. Whoever runs the worker resolves them, once it holds no lock.
pub(crate) type Endings = Vec<(Arc<Request>, Ending)>;

#[derive(Default)]
pub(crate) struct Worker {
    workspace: Workspace,
    levels: [Level; PRIORITIES],
}

/// A worker's part of one priority.
#[derive(Default)]
struct Level {
    batch: Batch,
    passed_over: u32,
    tasks_in_a_row: u32,
}

pub(crate) enum Turn {
    Poll(Arc<Request>),
    Encode(usize, SharedEngine, Vec<Taken>),
    Decode(usize),
}

impl Worker {
    pub fn forget_ended(&mut self) {
        for level in &mut self.levels {
            level
                .batch
                .sentences
                .retain(|active| !active.taken.request.has_ended());
        }
    }

    pub fn choose(&mut self, state: &mut State) -> Option<Turn> {
        loop {
            let has_work = |&at: &usize| {
                !self.levels[at].batch.sentences.is_empty() || state.queues[at].has_work()
            };
            let ready: Vec<usize> = (0..PRIORITIES).filter(has_work).collect();
            let chosen = *ready
                .iter()
                .max_by_key(|&&at| (self.levels[at].passed_over >= PATIENCE, at))?;
            for at in ready {
                self.levels[at].passed_over = if at == chosen {
                    0
                } else {
                    self.levels[at].passed_over + 1
                };
            }
            // There is no turn only if all that waited was cancelled.
            if let Some(turn) =
                self.levels[chosen].choose(chosen, &mut state.queues[chosen], state.idle_workers)
            {
                return Some(turn);
            }
        }
    }

    pub fn run(&mut self, turn: Turn, pool: &Arc<Pool>) -> Endings {
        let stopwatch = Stopwatch::start();
        let mut endings = Vec::new();
        match turn {
            Turn::Poll(request) => self.poll(request, pool, &mut endings),
            Turn::Encode(priority, engine, jobs) => {
                self.encode(priority, &engine, jobs, pool, &mut endings)
            }
            Turn::Decode(priority) => self.decode(priority, pool, &mut endings),
        }
        pool.lock().stats.busy += stopwatch.elapsed();
        endings
    }

    fn poll(&mut self, request: Arc<Request>, pool: &Arc<Pool>, endings: &mut Endings) {
        let mut state = lock(&request.state);
        state.woken = false;
        let Some(mut task) = state.task.take() else {
            return;
        };
        drop(state);
        request.spent.store(0, Relaxed);
        let waker = pool.waker(&request);
        match guarded(|| task.as_mut().poll(&mut Context::from_waker(&waker))) {
            Ok(Poll::Ready(ending)) => endings.push((request, ending)),
            Err(panic) => endings.push((request, Ending::Stopped(panic))),
            Ok(Poll::Pending) => {
                pool.park(&request, task);
                if request.has_spent_turn() {
                    self.levels[request.priority].tasks_in_a_row = TASKS_IN_A_ROW;
                }
            }
        }
    }

    fn encode(
        &mut self,
        priority: usize,
        engine: &SharedEngine,
        jobs: Vec<Taken>,
        pool: &Pool,
        endings: &mut Endings,
    ) {
        let stopwatch = Stopwatch::start();
        let sentences: Vec<_> = jobs.iter().map(|taken| taken.job.sentence()).collect();
        let (count, tokens) = (
            jobs.len(),
            sentences
                .iter()
                .map(|sentence| sentence.tokens.len())
                .sum::<usize>(),
        );
        let Ok(decodings) = guarded(|| engine.start(&sentences, &mut self.workspace)) else {
            return jobs
                .into_iter()
                .for_each(|taken| self.run_alone(engine.clone(), taken, pool, endings));
        };
        self.levels[priority].batch.join(engine, jobs, decodings);

        let (id, time) = (engine.id(), stopwatch.elapsed());
        log::debug!(
            "model {id}: encoded a batch of {count} sentences, {tokens} tokens, in {time:.1?}"
        );
        let stats = &mut pool.lock().stats;
        stats.batches += 1;
        stats.sentences += count as u64;
        stats.source_tokens += tokens as u64;
    }

    fn decode(&mut self, priority: usize, pool: &Pool, endings: &mut Endings) {
        let stopwatch = Stopwatch::start();
        let batch = &mut self.levels[priority].batch.sentences;
        let stepped = guarded(|| {
            for group in batch.chunk_by_mut(|one, other| one.engine.id() == other.engine.id()) {
                let engine = group[0].engine.clone();
                let mut decodings: Vec<_> = group
                    .iter_mut()
                    .map(|active| &mut active.decoding)
                    .collect();
                engine.step(&mut decodings, &mut self.workspace);
            }
        });
        if stepped.is_err() {
            let batch = std::mem::take(batch);
            return batch
                .into_iter()
                .for_each(|active| self.run_alone(active.engine, active.taken, pool, endings));
        }
        log::trace!(
            "decoded a token for {} sentences in {:.1?}",
            batch.len(),
            stopwatch.elapsed()
        );
        for Active {
            engine,
            taken,
            decoding,
        } in batch.extract_if(.., |active| active.decoding.is_finished())
        {
            deliver(engine, taken, decoding, pool);
        }
    }

    /// After a panic in a batch, each of its sentences starts again by itself, so that only the guilty one fails.
    fn run_alone(
        &mut self,
        engine: SharedEngine,
        taken: Taken,
        pool: &Pool,
        endings: &mut Endings,
    ) {
        self.workspace = Workspace::default();
        let translated = guarded(|| {
            let mut decoding = engine
                .start(&[taken.job.sentence()], &mut self.workspace)
                .remove(0);
            while !decoding.is_finished() {
                engine.step(&mut [&mut decoding], &mut self.workspace);
            }
            decoding
        });
        match translated {
            Ok(decoding) => deliver(engine, taken, decoding, pool),
            Err(panic) => endings.push((taken.request, Ending::Stopped(panic))),
        }
    }
}

impl Level {
    fn choose(&mut self, priority: usize, queue: &mut Queue, idle_workers: usize) -> Option<Turn> {
        let has_sentences = !self.batch.sentences.is_empty() || queue.waiting_tokens() > 0;
        if let Some(request) = queue
            .tasks
            .pop_front_if(|_| self.tasks_in_a_row < TASKS_IN_A_ROW || !has_sentences)
        {
            self.tasks_in_a_row = self.tasks_in_a_row.saturating_add(1);
            return Some(Turn::Poll(request));
        }
        self.tasks_in_a_row = 0;
        match self.batch.refill(queue, idle_workers) {
            Some((engine, jobs)) => Some(Turn::Encode(priority, engine, jobs)),
            None => (!self.batch.sentences.is_empty()).then_some(Turn::Decode(priority)),
        }
    }
}

fn deliver(
    engine: SharedEngine,
    Taken {
        request,
        round,
        slot,
        job,
    }: Taken,
    decoding: Decoding,
    pool: &Pool,
) {
    let ranked: Ranked = decoding.into_hypotheses().into();
    if let Some(cache) = &pool.cache {
        cache.insert(engine.id(), job, Arc::clone(&ranked));
    }
    // Once the result is out, another worker may end the request, which must free the model.
    drop(engine);
    pool.lock().stats.target_tokens += ranked[0].tokens.len() as u64;
    request.jobs_done.fetch_add(1, Relaxed);
    round.fill(slot, ranked);
}
