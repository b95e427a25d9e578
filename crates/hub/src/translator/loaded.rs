//! The loaded models, within a memory budget.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use neroli::{Model, Route};

use super::lock;
use crate::{Hub, ModelInfo, Result};

pub struct Loaded {
    budget: u64,
    slots: Mutex<Slots>,
}

/// By name, each with its last use. A slot is idle when nothing else holds it.
type Slots = HashMap<String, (Arc<Slot>, Instant)>;

#[derive(Default)]
struct Slot {
    /// With what was known of it when it was loaded.
    model: OnceLock<(Model, ModelInfo)>,
    loading: Mutex<()>,
}

/// Keeps models loaded, once they are, while a request uses them.
pub struct Lease {
    loaded: Arc<Loaded>,
    hub: Arc<Hub>,
    models: Vec<(ModelInfo, Arc<Slot>)>,
}

impl Loaded {
    pub fn new(budget: u64) -> Self {
        Self {
            budget,
            slots: Mutex::default(),
        }
    }

    pub fn lease(self: &Arc<Self>, hub: &Arc<Hub>, models: Vec<ModelInfo>) -> Lease {
        let mut slots = lock(&self.slots);
        let hold = |info: ModelInfo| {
            let (slot, used) = slots
                .entry(info.name.clone())
                .or_insert_with(|| (Arc::default(), Instant::now()));
            *used = Instant::now();
            let is_updated = |(_, loaded): &(Model, ModelInfo)| {
                info.path.is_some() && loaded.revision != info.revision
            };
            if slot.model.get().is_some_and(is_updated) {
                *slot = Arc::default();
            }
            (info, Arc::clone(slot))
        };
        Lease {
            loaded: Arc::clone(self),
            hub: Arc::clone(hub),
            models: models.into_iter().map(hold).collect(),
        }
    }

    /// How many are loaded, and their bytes.
    pub fn usage(&self) -> (usize, u64) {
        let slots = lock(&self.slots);
        (sizes(&slots).count(), sizes(&slots).sum())
    }

    /// Unloads idle models, from the longest unused, until `more` bytes fit. The last one stays for its next request.
    fn trim(&self, more: u64) {
        let is_idle = |slot: &Arc<Slot>| Arc::strong_count(slot) == 1;
        let mut slots = lock(&self.slots);
        slots.retain(|_, (slot, _)| slot.model.get().is_some() || !is_idle(slot));
        while slots.len() > 1 && sizes(&slots).sum::<u64>().saturating_add(more) > self.budget {
            let oldest = slots
                .iter()
                .filter(|(_, (slot, _))| is_idle(slot))
                .min_by_key(|(_, (_, used))| *used);
            let Some(name) = oldest.map(|(name, _)| name.clone()) else {
                return;
            };
            log::info!("unloading {name}");
            slots.remove(&name);
        }
    }
}

fn sizes(slots: &Slots) -> impl Iterator<Item = u64> {
    slots
        .values()
        .filter_map(|(slot, _)| slot.model.get())
        .filter_map(|(_, info)| info.size)
}

impl Lease {
    pub fn is_loaded(&self) -> bool {
        self.models
            .iter()
            .all(|(_, slot)| slot.model.get().is_some())
    }

    pub fn route(&self) -> Result<Route> {
        let models = self.models.iter().map(|(info, slot)| self.load(info, slot));
        Ok(Route::chain(models.collect::<Result<Vec<_>>>()?)?)
    }

    fn load<'a>(&self, info: &ModelInfo, slot: &'a Slot) -> Result<&'a Model> {
        if let Some((model, _)) = slot.model.get() {
            return Ok(model);
        }
        let _loading = lock(&slot.loading);
        if let Some((model, _)) = slot.model.get() {
            return Ok(model);
        }
        self.loaded.trim(info.size.unwrap_or(0));
        let installed = self.hub.download(info)?;
        let model = self.hub.load(&installed)?;
        Ok(&slot.model.get_or_init(|| (model, installed)).0)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.models.clear();
        self.loaded.trim(0);
    }
}
