//! Gives memory back to the system after large requests. Left alone, the allocator would keep it.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Notify;

/// A body of this size can leave megabytes behind.
const LARGE_BYTES: usize = 32 << 10;
/// The work of a cancelled request may run on for a moment, so memory is given back this many times, a pause apart.
const ROUNDS: usize = 4;
const PAUSE: Duration = Duration::from_millis(500);

#[derive(Clone, Default)]
pub struct Tidier(Arc<Notify>);

/// Counts a request's bytes, and calls the tidier when it ends.
pub struct Claim {
    tidier: Tidier,
    bytes: usize,
}

impl Tidier {
    pub fn claim(&self) -> Claim {
        Claim {
            tidier: self.clone(),
            bytes: 0,
        }
    }

    pub async fn run(self) {
        neroli_kernels::heap::keep_little_spare();
        loop {
            self.0.notified().await;
            for _ in 0..ROUNDS {
                tokio::task::spawn_blocking(neroli_kernels::heap::release_spare);
                tokio::time::sleep(PAUSE).await;
            }
        }
    }
}

impl Claim {
    pub fn add(&mut self, bytes: usize) {
        self.bytes += bytes;
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if self.bytes >= LARGE_BYTES {
            self.tidier.0.notify_one();
        }
    }
}
