//! Threads for one kind of slow work, of which a key may use only a part. Work that waits holds no thread.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use tokio::sync::Semaphore;

use crate::keys::Owner;
use crate::refusal::Refusal;
use crate::{blocking, lock};

pub struct Lane {
    threads_for_each: usize,
    of_all: Arc<Semaphore>,
    of_each: Mutex<HashMap<Owner, Arc<Semaphore>>>,
}

impl Lane {
    /// A key may use half of the threads.
    pub fn new(threads: usize) -> Self {
        Self {
            threads_for_each: threads.div_ceil(2),
            of_all: Arc::new(Semaphore::new(threads)),
            of_each: Mutex::default(),
        }
    }

    pub async fn run<T: Send + 'static>(
        &self,
        owner: &Owner,
        work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let own_turn = self
            .turns_of(owner)
            .acquire_owned()
            .await
            .map_err(Refusal::internal)?;
        let thread = Arc::clone(&self.of_all)
            .acquire_owned()
            .await
            .map_err(Refusal::internal)?;
        blocking(move || {
            // The work goes on if its client leaves, and so must count until it ends.
            let _held = (own_turn, thread);
            work()
        })
        .await
    }

    fn turns_of(&self, owner: &Owner) -> Arc<Semaphore> {
        let mut of_each = lock(&self.of_each);
        let turns = of_each
            .entry(Arc::clone(owner))
            .or_insert_with(|| Arc::new(Semaphore::new(self.threads_for_each)));
        Arc::clone(turns)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn one_keys_backlog_leaves_a_thread_for_another() {
        let lane = Lane::new(2);
        let (busy, other): (Owner, Owner) = ("busy".into(), "other".into());
        let mut backlog = Vec::new();
        for _ in 0..5 {
            let (release, wait) = mpsc::channel::<()>();
            let mut work = Box::pin(lane.run(&busy, move || Ok(wait.recv())));
            assert!(work.as_mut().now_or_never().is_none());
            backlog.push((release, work));
        }
        let served = tokio::time::timeout(
            std::time::Duration::from_secs(30),
            lane.run(&other, || Ok(7)),
        )
        .await;
        assert_eq!(served.unwrap().unwrap(), 7);
    }
}
