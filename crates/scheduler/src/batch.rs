//! The sentences of one priority that a worker is decoding, and when more may join them.
//!
//! Finished sentences leave at once and new ones join, so the decoder's products stay wide.

use neroli_engine::Decoding;

use crate::job::{Job, SharedEngine};
use crate::queue::{Queue, Taken};

/// A batch is full when its sentences hold this many bytes for each weight that a step reads from beyond the caches.
/// So a larger model gets a larger batch to share its weights, and a small one stays in the caches.
const BYTES_PER_WEIGHT: f32 = 1.5;
/// With a shortlist, attention is more of a step, and it waits for whatever spills.
const BYTES_PER_WEIGHT_WITH_SHORTLIST: f32 = 0.9;
const CACHED_WEIGHTS: usize = 1 << 20;
/// WebAssembly multiplies too slowly to wait for memory, so wide products count for more there than the caches do.
const LEAST_BATCH_BYTES: usize = if cfg!(target_arch = "wasm32") {
    10 << 20
} else {
    1 << 20
};
/// It is also full at this many source tokens. More would hardly widen the products, but spill from the caches.
const BATCH_TOKENS: usize = if cfg!(target_arch = "wasm32") {
    6144
} else {
    1024
};
/// It is also full at this many hypotheses.
const BATCH_ROWS: usize = 64;
/// About this many tokens go through the encoder together. It bounds the wait of an urgent request.
const ENCODER_TOKENS: usize = 192;
/// Waiting for room for that many, or until a batch is only this full, keeps the encoder's products tall.
const REFILL_BELOW: f32 = 0.6;
/// If long sentences hold a batch for this many steps, a request that has had no turn joins them all the same.
const MOST_STEPS_UNREFILLED: u32 = 24;
/// Even that stops when a batch is this full.
const OVERFULL: f32 = 2.0;

#[derive(Default)]
pub(crate) struct Batch {
    /// Sorted by engine.
    pub sentences: Vec<Active>,
    steps_unrefilled: u32,
}

pub(crate) struct Active {
    pub engine: SharedEngine,
    pub taken: Taken,
    pub decoding: Decoding,
}

impl Batch {
    /// The jobs that should join before the next step, if any.
    pub fn refill(
        &mut self,
        queue: &mut Queue,
        idle_workers: usize,
    ) -> Option<(SharedEngine, Vec<Taken>)> {
        let mut fullness: f32 = self
            .sentences
            .iter()
            .map(|active| share(&active.engine, &active.taken.job))
            .sum();
        self.steps_unrefilled += 1;
        let held: usize = self
            .sentences
            .iter()
            .map(|active| active.taken.job.tokens.len())
            .sum();
        let has_room = fullness <= REFILL_BELOW
            || held as f32 * (1.0 - fullness) >= ENCODER_TOKENS as f32 * fullness;
        let wanted = if has_room {
            queue
                .waiting_tokens()
                .div_ceil(idle_workers + 1)
                .min(ENCODER_TOKENS)
        } else if self.steps_unrefilled > MOST_STEPS_UNREFILLED
            && fullness < OVERFULL
            && queue.favour_newcomer()
        {
            0
        } else {
            return None;
        };
        self.steps_unrefilled = 0;
        let mut tokens = 0;
        queue.take(|engine, job| {
            let share = share(engine, job);
            let accepted =
                tokens == 0 || (tokens + job.tokens.len() / 2 <= wanted && fullness + share <= 1.0);
            if accepted {
                tokens += job.tokens.len();
                fullness += share;
            }
            accepted
        })
    }

    pub fn join(&mut self, engine: &SharedEngine, jobs: Vec<Taken>, decodings: Vec<Decoding>) {
        let position = self
            .sentences
            .partition_point(|active| active.engine.id() <= engine.id());
        let joining = jobs
            .into_iter()
            .zip(decodings)
            .map(|(taken, decoding)| Active {
                engine: engine.clone(),
                taken,
                decoding,
            });
        self.sentences.splice(position..position, joining);
    }
}

/// The part of a batch that a job takes up.
fn share(engine: &SharedEngine, job: &Job) -> f32 {
    let share = |amount: usize, limit: usize| amount as f32 / limit as f32;
    let uncached = engine
        .weights_per_step(job.search)
        .saturating_sub(CACHED_WEIGHTS);
    let bytes_per_weight = if engine.uses_whole_vocabulary(job.search) {
        BYTES_PER_WEIGHT
    } else {
        BYTES_PER_WEIGHT_WITH_SHORTLIST
    };
    let most_bytes = LEAST_BATCH_BYTES.max((uncached as f32 * bytes_per_weight) as usize);
    let (tokens, bytes) = (
        job.tokens.len(),
        engine.footprint(job.tokens.len(), job.search),
    );
    share(bytes, most_bytes)
        .max(share(tokens, BATCH_TOKENS))
        .max(share(job.search.beam, BATCH_ROWS))
}
