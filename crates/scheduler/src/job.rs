//! The unit of work.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use neroli_engine::{Engine, Guide, Hypothesis, Phrase, Search, Sentence};

/// One sentence for an engine.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Job {
    pub tokens: Arc<[u32]>,
    pub search: Search,
    /// What the translation must contain.
    pub phrases: Vec<Phrase>,
    pub guide: Guide,
}

impl Job {
    pub(crate) fn sentence(&self) -> Sentence<'_> {
        Sentence {
            tokens: &self.tokens,
            search: self.search,
            phrases: &self.phrases,
            guide: &self.guide,
        }
    }
}

/// A sentence's translations, best first.
pub type Ranked = Arc<[Hypothesis]>;

/// An engine with a number that a process never uses twice.
#[derive(Clone)]
pub struct SharedEngine {
    id: u64,
    engine: Arc<Engine>,
}

impl SharedEngine {
    pub fn new(engine: Engine) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            engine: Arc::new(engine),
        }
    }

    pub fn id(&self) -> u64 {
        self.id
    }
}

impl Deref for SharedEngine {
    type Target = Engine;

    fn deref(&self) -> &Engine {
        &self.engine
    }
}
