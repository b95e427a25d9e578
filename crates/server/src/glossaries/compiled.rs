//! Stored glossaries that are ready for use. Each is compiled once, however many requests wait for it.

use std::sync::{Arc, Mutex, Weak};

use tokio::sync::watch;

use super::record::{PairGlossary, Summary};
use crate::keys::Owner;
use crate::lock;
use crate::refusal::Refusal;
use crate::shares::{Holding, choose_evicted};

/// Counted by their files. This is all that two keys may store.
const MOST_BYTES: usize = 64 << 20;

type Outcome = Result<Vec<PairGlossary>, Refusal>;

/// In the order of their last use.
#[derive(Default)]
pub struct Compiled(Mutex<Vec<Entry>>);

struct Entry {
    owner: Owner,
    /// The store makes a new summary for each version of a file, and drops the old one.
    version: Weak<Summary>,
    bytes: usize,
    /// `None` while it is being compiled.
    outcome: watch::Receiver<Option<Outcome>>,
}

impl Compiled {
    /// `compile` runs only for the first to ask. It goes on if that one leaves, since others may be waiting.
    pub async fn get(
        self: &Arc<Self>,
        owner: &Owner,
        summary: &Arc<Summary>,
        compile: impl Future<Output = Outcome> + Send + 'static,
    ) -> Outcome {
        let mut outcome = self.find_or_start(owner, summary, compile);
        let finished = outcome
            .wait_for(Option::is_some)
            .await
            .map_err(Refusal::internal)?;
        finished
            .clone()
            .ok_or_else(|| Refusal::internal("a glossary was not compiled"))?
    }

    fn find_or_start(
        self: &Arc<Self>,
        owner: &Owner,
        summary: &Arc<Summary>,
        compile: impl Future<Output = Outcome> + Send + 'static,
    ) -> watch::Receiver<Option<Outcome>> {
        let version = Arc::downgrade(summary);
        let mut entries = lock(&self.0);
        if let Some(position) = entries
            .iter()
            .position(|entry| entry.version.ptr_eq(&version) && !entry.has_failed())
        {
            let outcome = entries[position].outcome.clone();
            entries[position..].rotate_left(1);
            return outcome;
        }
        let (sender, outcome) = watch::channel(None);
        entries.push(Entry {
            owner: Arc::clone(owner),
            version,
            bytes: summary.bytes,
            outcome: outcome.clone(),
        });
        let cache = Arc::clone(self);
        tokio::spawn(async move {
            let outcome = compile.await;
            // Until it is sent, it counts as being compiled, and so is not the one to go.
            cache.make_room();
            sender.send_replace(Some(outcome));
        });
        outcome
    }

    /// Drops those that were changed or deleted, and then those that do not fit.
    pub fn make_room(&self) {
        let mut entries = lock(&self.0);
        let is_useless =
            |entry: &mut Entry| entry.version.strong_count() == 0 || entry.has_failed();
        let mut dropped: Vec<Entry> = entries.extract_if(.., is_useless).collect();
        let holdings: Vec<Holding> = entries.iter().map(Entry::holding).collect();
        for position in choose_evicted(&holdings, MOST_BYTES).into_iter().rev() {
            dropped.push(entries.remove(position));
        }
        if !dropped.is_empty() {
            // Freeing a large one would hold up connections.
            tokio::task::spawn_blocking(move || drop(dropped));
        }
    }
}

impl Entry {
    fn has_failed(&self) -> bool {
        matches!(*self.outcome.borrow(), Some(Err(_)))
    }

    fn holding(&self) -> Holding<'_> {
        Holding {
            owner: &self.owner,
            size: self.bytes,
            must_stay: self.outcome.borrow().is_none(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;
    use std::sync::atomic::Ordering::Relaxed;

    use futures_util::FutureExt;
    use futures_util::future::join_all;

    use super::super::Record;
    use super::*;

    #[derive(Default)]
    struct Counting {
        cache: Arc<Compiled>,
        compilations: Arc<AtomicUsize>,
    }

    impl Counting {
        async fn get(&self, owner: &str, summary: &Arc<Summary>) {
            let compilations = Arc::clone(&self.compilations);
            let compile = async move {
                compilations.fetch_add(1, Relaxed);
                Ok(Vec::new())
            };
            self.cache
                .get(&owner.into(), summary, compile)
                .await
                .unwrap();
        }
    }

    fn glossary(mebibytes: usize) -> Arc<Summary> {
        Arc::new(Record::new(String::new()).unwrap().summary(mebibytes << 20))
    }

    #[tokio::test]
    async fn requests_that_come_together_compile_once_even_if_the_first_leaves() {
        let (counting, summary) = (Counting::default(), glossary(1));
        assert!(counting.get("a", &summary).now_or_never().is_none());
        join_all((0..16).map(|_| counting.get("a", &summary))).await;
        assert_eq!(counting.compilations.load(Relaxed), 1);
    }

    #[tokio::test]
    async fn keys_that_overfill_it_lose_their_own() {
        let (counting, modest) = (Counting::default(), glossary(10));
        let large: Vec<_> = (0..8).map(|_| glossary(8)).collect();
        counting.get("modest", &modest).await;
        for (summary, owner) in large.iter().zip(["b", "c"].iter().cycle()) {
            counting.get(owner, summary).await;
        }
        counting.get("modest", &modest).await;
        assert_eq!(counting.compilations.load(Relaxed), 9);
        assert!(
            lock(&counting.cache.0)
                .iter()
                .map(|entry| entry.bytes)
                .sum::<usize>()
                <= MOST_BYTES
        );
    }

    #[tokio::test]
    async fn a_failure_is_not_remembered() {
        let (counting, summary) = (Counting::default(), glossary(1));
        assert!(
            counting
                .cache
                .get(&"a".into(), &summary, async { Err(Refusal::busy()) })
                .await
                .is_err()
        );
        counting.get("a", &summary).await;
        assert_eq!(counting.compilations.load(Relaxed), 1);
    }
}
