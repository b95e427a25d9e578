//! What has been done: in all, and of one request.

use std::time::Duration;

/// What a service has done since it started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Requests that are admitted and not finished.
    pub pending: u64,
    /// Requests that got a response.
    pub completed: u64,
    /// Requests that were cancelled.
    pub cancelled: u64,
    /// Requests that ended in another error.
    pub failed: u64,
    /// Requests that found the queue full and did not wait.
    pub refused: u64,
    /// Batches that went through the encoder.
    pub batches: u64,
    /// Sentences in those batches.
    pub sentences: u64,
    /// Tokens in those batches.
    pub source_tokens: u64,
    /// Tokens of finished translations.
    pub target_tokens: u64,
    /// Sentences found in the cache.
    pub cache_hits: u64,
    /// Sentences looked for in the cache in vain.
    pub cache_misses: u64,
    /// Time spent working, summed over the workers. It stays zero on WebAssembly.
    pub busy: Duration,
}

/// How far a request has come. A pivot counts each sentence twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Sentences translated.
    pub done: usize,
    /// Sentences to translate. It is 0 at first, and an estimate until all of a long text has been split.
    pub total: usize,
}

impl Progress {
    /// From 0 to 1.
    pub fn fraction(self) -> f64 {
        self.done as f64 / self.total.max(1) as f64
    }
}
