//! A service's settings.

use std::thread;

use neroli_scheduler::{Load, Scheduler};

use super::Service;
use crate::{Error, Result};

const MAX_WORKERS: usize = 1024;

/// The settings of a [`Service`].
#[derive(Clone, Debug)]
#[must_use]
pub struct ServiceBuilder {
    workers: Option<usize>,
    cache_size: usize,
    limit: Load,
}

impl Default for ServiceBuilder {
    fn default() -> Self {
        Self {
            workers: None,
            cache_size: 4096,
            limit: Load {
                requests: 16_384,
                bytes: 64 << 20,
            },
        }
    }
}

impl ServiceBuilder {
    /// Sets the number of worker threads, up to 1,024. The default is one for each core.
    ///
    /// With none, whoever waits for a request does the work: see [`Service::work`].
    pub fn workers(mut self, count: usize) -> Self {
        self.workers = Some(count);
        self
    }

    /// Sets how many translated sentences are remembered. The default is 4,096, and 0 turns the cache off.
    ///
    /// An entry counts once for each 2 KiB that it holds, so large alignments cannot swell the cache.
    pub fn cache_size(mut self, sentences: usize) -> Self {
        self.cache_size = sentences;
        self
    }

    /// Sets how many unfinished requests fill the queue. The default is 16,384.
    pub fn queue_requests(mut self, count: usize) -> Self {
        self.limit.requests = count;
        self
    }

    /// Sets how much unfinished text fills the queue. The default is 64 MiB. An empty queue takes a text of any size.
    pub fn queue_bytes(mut self, bytes: usize) -> Self {
        self.limit.bytes = bytes;
        self
    }

    /// Starts the service.
    pub fn build(self) -> Result<Service> {
        let workers = self.workers.unwrap_or_else(|| {
            thread::available_parallelism()
                .map_or(0, usize::from)
                .min(MAX_WORKERS)
        });
        if workers > MAX_WORKERS {
            return Err(Error::Setting(format!(
                "a service has at most {MAX_WORKERS} workers, not {workers}"
            )));
        }
        Ok(Service {
            scheduler: Scheduler::new(workers, self.cache_size, self.limit)
                .map_err(Error::Spawn)?,
        })
    }
}
