//! A translator's settings.

use std::sync::Arc;

use neroli::ServiceBuilder;

use super::Translator;
use super::catalogue::Catalogue;
use super::loaded::Loaded;
use crate::{Hub, Result};

/// Sets up a [`Translator`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct TranslatorBuilder {
    hub: Option<Arc<Hub>>,
    service: ServiceBuilder,
    memory_budget: Option<u64>,
    installed_only: bool,
    memory_may_suffice: bool,
    part_limit: Option<usize>,
}

impl TranslatorBuilder {
    /// Sets where models are found. The default is a hub with the default settings.
    pub fn hub(mut self, hub: impl Into<Arc<Hub>>) -> Self {
        self.hub = Some(hub.into());
        self
    }

    /// Sets the workers, the cache and the queue's limits.
    pub fn service(mut self, service: ServiceBuilder) -> Self {
        self.service = service;
        self
    }

    /// Unloads idle models, from the longest unused, while all the models' files pass `bytes`. The last one stays.
    /// The default is to keep them all.
    pub fn memory_budget(mut self, bytes: u64) -> Self {
        self.memory_budget = Some(bytes);
        self
    }

    /// Never asks the registry, not even one in a folder. A pair without installed models then has no route.
    pub fn installed_only(mut self, installed_only: bool) -> Self {
        self.installed_only = installed_only;
        self
    }

    /// Goes on where a pair's models cannot be had, since the [memory](neroli::Options::memory) may have every
    /// sentence. The first one that it lacks is refused.
    pub fn memory_may_suffice(mut self, may_suffice: bool) -> Self {
        self.memory_may_suffice = may_suffice;
        self
    }

    /// Refuses a file with more parts (tags, lines, escapes) than this, before parsing it. Each part takes up to a
    /// few hundred bytes of memory. In a package, 80 bytes of XML count as a part. The default is no limit.
    pub fn part_limit(mut self, parts: usize) -> Self {
        self.part_limit = Some(parts);
        self
    }

    /// Starts the workers. This touches neither the network nor the models folder.
    pub fn build(self) -> Result<Translator> {
        Ok(Translator {
            service: self.service.build()?,
            catalogue: Catalogue::new(self.hub, self.installed_only),
            part_limit: self.part_limit,
            memory_may_suffice: self.memory_may_suffice,
            loaded: Arc::new(Loaded::new(self.memory_budget.unwrap_or(u64::MAX))),
        })
    }
}
