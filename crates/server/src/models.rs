//! The loaded models, within a memory budget.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use neroli::{Model, Route};
use neroli_hub::{Hub, ModelInfo};
use tokio::sync::OnceCell;

use crate::refusal::Refusal;
use crate::{blocking, lock};

pub struct Models {
    hub: Arc<Hub>,
    budget: u64,
    /// By name, each with its last use. A slot is idle when nothing else holds it.
    slots: Mutex<HashMap<String, (Arc<Slot>, Instant)>>,
}

/// A model and the size of its files.
type Slot = OnceCell<(Model, u64)>;

/// Keeps models loaded while a request uses them.
pub struct Lease<'a> {
    models: &'a Models,
    slots: Vec<Arc<Slot>>,
}

impl Models {
    pub fn new(hub: Arc<Hub>, budget: u64) -> Self {
        Self { hub, budget, slots: Mutex::default() }
    }

    pub async fn lease(&self, plan: &[ModelInfo]) -> Result<Lease<'_>, Refusal> {
        let mut lease = Lease { models: self, slots: Vec::new() };
        for info in plan {
            let slot = {
                let mut slots = lock(&self.slots);
                let (slot, used) = slots.entry(info.name.clone()).or_insert_with(|| (Arc::default(), Instant::now()));
                *used = Instant::now();
                Arc::clone(slot)
            };
            lease.slots.push(Arc::clone(&slot));
            if !slot.initialized() {
                self.trim(info.size.unwrap_or(0));
                let (hub, info) = (Arc::clone(&self.hub), info.clone());
                let load =
                    move || hub.download(&info).and_then(|found| Ok((hub.load(&found)?, found.size.unwrap_or(0))));
                // In a task of its own, so that clients who leave and return cannot start the same load again.
                let task = tokio::spawn(async move { slot.get_or_try_init(|| blocking(load)).await.map(drop) });
                task.await.map_err(Refusal::internal)??;
            }
        }
        Ok(lease)
    }

    /// How many are loaded, and their bytes.
    pub fn usage(&self) -> (usize, u64) {
        let slots = lock(&self.slots);
        slots
            .values()
            .filter_map(|(slot, _)| slot.get())
            .fold((0, 0), |(count, bytes), (_, size)| (count + 1, bytes + size))
    }

    /// Unloads idle models, from the longest unused, until `more` bytes fit. The last one stays for its next request.
    fn trim(&self, more: u64) {
        while self.usage().1 + more > self.budget {
            let mut slots = lock(&self.slots);
            let idle = slots.iter().filter(|(_, (slot, _))| Arc::strong_count(slot) == 1 && slots.len() > 1);
            let Some(name) = idle.min_by_key(|(_, (_, used))| *used).map(|(name, _)| name.clone()) else { return };
            log::info!("unloading {name}");
            slots.remove(&name);
        }
    }
}

impl Lease<'_> {
    /// It is `None` if the text needs no translation.
    pub fn route(&self) -> Option<Route> {
        let mut models = self.slots.iter().filter_map(|slot| slot.get()).map(|(model, _)| model);
        let first = models.next()?;
        Some(models.next().map_or_else(|| first.into(), |second| Route::pivot(first, second)))
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        self.slots.clear();
        self.models.trim(0);
    }
}
