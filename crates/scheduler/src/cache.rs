//! Translations of recent sentences. It is sound because a result depends on its engine and its job alone.

use std::hash::RandomState;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use quick_cache::Weighter;
use quick_cache::unsync::DefaultLifecycle;

use crate::job::{Job, Ranked};
use crate::lock;

/// An entry takes up one place for each this many bytes.
const PLACE_BYTES: usize = 2048;

pub(crate) struct Cache {
    entries: Mutex<quick_cache::unsync::Cache<Key, Ranked, Places, RandomState>>,
    pub hits: AtomicU64,
    pub misses: AtomicU64,
}

/// An engine's id, and a job.
type Key = (u64, Job);

struct Places;

impl Weighter<Key, Ranked> for Places {
    fn weight(&self, (_, job): &Key, ranked: &Ranked) -> u64 {
        let values: usize = ranked
            .iter()
            .map(|h| {
                h.tokens.len() + h.log_probabilities.len() + h.alignments.len() + h.coverage.len()
            })
            .sum();
        let states = ranked[0].states.bytes() + job.guide.bytes();
        (4 * (job.tokens.len() + values) + states).div_ceil(PLACE_BYTES) as u64
    }
}

impl Cache {
    pub fn new(places: usize) -> Self {
        let entries = quick_cache::unsync::Cache::with(
            places,
            places as u64,
            Places,
            RandomState::new(),
            DefaultLifecycle::default(),
        );
        Self {
            entries: Mutex::new(entries),
            hits: AtomicU64::new(0),
            misses: AtomicU64::new(0),
        }
    }

    pub fn get(&self, engine: u64, job: &Job) -> Option<Ranked> {
        let found = lock(&self.entries).get(&(engine, job.clone())).cloned();
        if found.is_some() {
            &self.hits
        } else {
            &self.misses
        }
        .fetch_add(1, Ordering::Relaxed);
        found
    }

    pub fn insert(&self, engine: u64, job: Job, ranked: Ranked) {
        lock(&self.entries).insert((engine, job), ranked);
    }
}
