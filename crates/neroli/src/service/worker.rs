//! One worker: it chooses a turn of a few milliseconds, runs it, and chooses again.
//!
//! It keeps a batch of unfinished sentences for each priority. Finished sentences leave at once and new ones join,
//! so the decoder's products stay wide, and a more urgent batch simply gets the next turns.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use neroli_engine::{Decoding, Workspace};

use super::lock;
use super::pool::{PRIORITIES, Pool, State};
use super::queue::{Queue, Taken};
use super::request::{Job, Ranked, Request};
use crate::stopwatch::Stopwatch;
use crate::{Error, Model, Response, Result};

/// A batch is full at this many source tokens. More would widen the decoder's products, but spill from the caches.
const BATCH_TOKENS: usize = 512;
/// It is also full when its encoded sentences take this much memory, which comes first for larger models.
const BATCH_BYTES: usize = 6 << 20;
/// It is also full at this many hypotheses.
const BATCH_ROWS: usize = 64;
/// About this many tokens go through the encoder together. It bounds the wait of an urgent request.
const ENCODER_TOKENS: usize = 192;
/// A priority with work is passed over for at most this many turns in a row.
const PATIENCE: u32 = 63;
/// Pipelines go before sentences, to fill batches, but only for this many turns in a row.
const TASKS_IN_A_ROW: u32 = 64;

pub(super) type Ending = (Arc<Request>, Result<Response>);

#[derive(Default)]
pub(super) struct Worker {
    workspace: Workspace,
    batches: [Batch; PRIORITIES],
}

#[derive(Default)]
struct Batch {
    /// Sorted by model.
    sentences: Vec<Active>,
    passed_over: u32,
    tasks_in_a_row: u32,
}

struct Active {
    model: Model,
    taken: Taken,
    decoding: Decoding,
}

pub(super) enum Turn {
    Poll(Arc<Request>),
    Encode(usize, Model, Vec<Taken>),
    Decode(usize),
}

impl Worker {
    pub fn forget_ended(&mut self) {
        for batch in &mut self.batches {
            batch.sentences.retain(|active| !active.taken.request.has_ended());
        }
    }

    pub fn choose(&mut self, state: &mut State) -> Option<Turn> {
        loop {
            let has_work = |&at: &usize| !self.batches[at].sentences.is_empty() || state.queues[at].has_work();
            let ready: Vec<usize> = (0..PRIORITIES).filter(has_work).collect();
            let chosen = *ready.iter().max_by_key(|&&at| (self.batches[at].passed_over >= PATIENCE, at))?;
            for at in ready {
                self.batches[at].passed_over = if at == chosen { 0 } else { self.batches[at].passed_over + 1 };
            }
            // There is no turn only if all that waited was cancelled.
            if let Some(turn) = self.batches[chosen].choose(chosen, &mut state.queues[chosen], state.idle_workers) {
                return Some(turn);
            }
        }
    }

    /// Returns the requests that ended. The caller resolves them, once it holds no lock.
    pub fn run(&mut self, turn: Turn, pool: &Pool) -> Vec<Ending> {
        let stopwatch = Stopwatch::start();
        let mut endings = Vec::new();
        match turn {
            Turn::Poll(request) => endings.extend(poll(request, pool)),
            Turn::Encode(priority, model, jobs) => self.encode(priority, &model, jobs, pool, &mut endings),
            Turn::Decode(priority) => self.decode(priority, pool, &mut endings),
        }
        pool.lock().stats.busy += stopwatch.elapsed();
        endings
    }

    fn encode(&mut self, priority: usize, model: &Model, jobs: Vec<Taken>, pool: &Pool, endings: &mut Vec<Ending>) {
        let stopwatch = Stopwatch::start();
        let sentences: Vec<_> = jobs.iter().map(|taken| (&*taken.job.tokens, taken.job.search)).collect();
        let (count, tokens) = (jobs.len(), sentences.iter().map(|(tokens, _)| tokens.len()).sum::<usize>());
        let Ok(decodings) = guarded(|| model.parts.engine.start(&sentences, &mut self.workspace)) else {
            return jobs.into_iter().for_each(|taken| self.run_alone(model, taken, pool, endings));
        };
        let batch = &mut self.batches[priority].sentences;
        let place = batch.partition_point(|active| active.model.id() <= model.id());
        let joining =
            jobs.into_iter().zip(decodings).map(|(taken, decoding)| Active { model: model.clone(), taken, decoding });
        batch.splice(place..place, joining);

        log::debug!(
            "model {}: encoded a batch of {count} sentences, {tokens} tokens, in {:.1?}",
            model.id(),
            stopwatch.elapsed()
        );
        let stats = &mut pool.lock().stats;
        stats.batches += 1;
        stats.sentences += count as u64;
        stats.source_tokens += tokens as u64;
    }

    fn decode(&mut self, priority: usize, pool: &Pool, endings: &mut Vec<Ending>) {
        let stopwatch = Stopwatch::start();
        let batch = &mut self.batches[priority].sentences;
        let stepped = guarded(|| {
            for group in batch.chunk_by_mut(|one, other| one.model.id() == other.model.id()) {
                let model = group[0].model.clone();
                let mut decodings: Vec<_> = group.iter_mut().map(|active| &mut active.decoding).collect();
                model.parts.engine.step(&mut decodings, &mut self.workspace);
            }
        });
        if stepped.is_err() {
            let batch = std::mem::take(batch);
            return batch.into_iter().for_each(|active| self.run_alone(&active.model, active.taken, pool, endings));
        }
        log::trace!("decoded a token for {} sentences in {:.1?}", batch.len(), stopwatch.elapsed());
        for Active { model, taken, decoding } in batch.extract_if(.., |active| active.decoding.is_finished()) {
            // Once the result is out, another worker may end the request, which must free the model.
            drop(model);
            deliver(taken, decoding, pool);
        }
    }

    /// After a panic in a batch, each of its sentences starts again by itself, so that only the guilty one fails.
    fn run_alone(&mut self, model: &Model, taken: Taken, pool: &Pool, endings: &mut Vec<Ending>) {
        self.workspace = Workspace::default();
        let translated = guarded(|| {
            let mut decoding =
                model.parts.engine.start(&[(&taken.job.tokens, taken.job.search)], &mut self.workspace).remove(0);
            while !decoding.is_finished() {
                model.parts.engine.step(&mut [&mut decoding], &mut self.workspace);
            }
            decoding
        });
        match translated {
            Ok(decoding) => deliver(taken, decoding, pool),
            Err(error) => endings.push((taken.request, Err(error))),
        }
    }
}

impl Batch {
    fn choose(&mut self, priority: usize, queue: &mut Queue, idle_workers: usize) -> Option<Turn> {
        let has_sentences = !self.sentences.is_empty() || queue.waiting_tokens() > 0;
        if let Some(request) = queue.tasks.pop_front_if(|_| self.tasks_in_a_row < TASKS_IN_A_ROW || !has_sentences) {
            self.tasks_in_a_row = self.tasks_in_a_row.saturating_add(1);
            return Some(Turn::Poll(request));
        }
        self.tasks_in_a_row = 0;
        match self.refill(queue, idle_workers) {
            Some((model, jobs)) => Some(Turn::Encode(priority, model, jobs)),
            None => (!self.sentences.is_empty()).then_some(Turn::Decode(priority)),
        }
    }

    fn refill(&self, queue: &mut Queue, idle_workers: usize) -> Option<(Model, Vec<Taken>)> {
        let mut fullness: f32 =
            self.sentences.iter().map(|active| share_of_batch(&active.model, &active.taken.job)).sum();
        // Waiting for a good share of the batch to be free keeps the encoder's products tall.
        if fullness > 0.6 {
            return None;
        }
        let wanted = queue.waiting_tokens().div_ceil(idle_workers + 1).min(ENCODER_TOKENS);
        let mut tokens = 0;
        queue.take(|model, job| {
            let share = share_of_batch(model, job);
            let accepted = tokens == 0 || (tokens + job.tokens.len() / 2 <= wanted && fullness + share <= 1.0);
            if accepted {
                tokens += job.tokens.len();
                fullness += share;
            }
            accepted
        })
    }
}

fn share_of_batch(model: &Model, job: &Job) -> f32 {
    let share = |amount: usize, limit: usize| amount as f32 / limit as f32;
    let (tokens, bytes) = (job.tokens.len(), model.parts.engine.footprint(job.tokens.len()));
    share(tokens, BATCH_TOKENS).max(share(bytes, BATCH_BYTES)).max(share(job.search.beam, BATCH_ROWS))
}

fn poll(request: Arc<Request>, pool: &Pool) -> Option<Ending> {
    let mut task = lock(&request.state).task.take()?;
    let result = match guarded(|| task.as_mut().poll(&mut Context::from_waker(Waker::noop()))) {
        Ok(Poll::Ready(result)) => result,
        Err(panic) => Err(panic),
        Ok(Poll::Pending) => {
            pool.park(&request, task);
            return None;
        }
    };
    Some((request, result))
}

fn deliver(Taken { request, place, job }: Taken, decoding: Decoding, pool: &Pool) {
    let ranked: Ranked = decoding.into_hypotheses().into();
    let tokens = ranked[0].tokens.len() as u64;
    if let Some(cache) = &pool.cache {
        cache.insert(job, Arc::clone(&ranked));
    }
    let mut state = pool.lock();
    state.stats.target_tokens += tokens;
    if request.deliver(place, ranked) {
        // Finishing a request frees memory and a waiter, so it goes before starting another.
        state.queues[request.priority as usize].tasks.push_front(request);
    }
}

fn guarded<T>(work: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic: Box<dyn Any + Send>| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Error::Internal(message.unwrap_or("a worker panicked").to_owned())
    })
}

#[cfg(test)]
mod tests {
    use neroli_engine::Search;

    use super::super::pool::WhenFull;
    use super::super::request::Outcome;
    use super::super::{Handle, Link, Ticket};
    use super::*;
    use crate::{Options, Priority, Service};

    fn submit<F>(service: &Service, pipeline: impl FnOnce(Link) -> F) -> Handle
    where
        F: Future<Output = Result<Response>> + Send + 'static,
    {
        let request = Arc::new(Request::new(Priority::Normal, 0, Outcome::Awaited(None)));
        service.pool.admit(&request, Box::pin(pipeline(Link::new(Arc::clone(&request), None))), WhenFull::Wait);
        Handle::new(Ticket::new(Arc::clone(&service.pool), request))
    }

    #[test]
    fn a_panic_fails_its_own_request_alone() {
        let model = Model::open(neroli_testkit::small_model_folder()).unwrap();
        let service = Service::builder().workers(0).cache_size(0).build().unwrap();
        let translate = || service.translate(&model, "One cat. Two dogs.", &Options::new());
        let expected = translate().wait().unwrap();
        let search = Search { beam: 1, scores: false, alignments: false };
        // The first panics in the encoder, the second in the search.
        for (tokens, search) in [([u32::MAX, 0], search), ([5, 0], Search { beam: 0, ..search })] {
            let (job, model) = (Job { model: model.id(), tokens: tokens.into(), search }, model.clone());
            let before = translate();
            let in_engine = submit(&service, async move |link| {
                Ok(link.translate(&model, vec![job]).await).map(|_| Response::default())
            });
            let in_pipeline = submit(&service, async |_| panic!("on purpose"));
            let after = translate();
            assert!(matches!(in_engine.wait(), Err(Error::Internal(_))));
            assert!(matches!(in_pipeline.wait(), Err(Error::Internal(message)) if message == "on purpose"));
            assert_eq!([before.wait().unwrap(), after.wait().unwrap()], [expected.clone(), expected.clone()]);
        }
    }
}
