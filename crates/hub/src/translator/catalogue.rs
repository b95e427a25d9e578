//! The models to choose from, remembered until their folder changes.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::lock;
use crate::store::Scan;
use crate::{Hub, Language, ModelInfo, Result};

/// A model that is installed or removed is noticed after this long.
const FRESH_FOR: Duration = Duration::from_secs(2);

pub struct Catalogue {
    /// The default one is made on first use, since fixed models need no home folder.
    hub: OnceLock<Arc<Hub>>,
    installed_only: bool,
    /// With the time when it was last seen to be current.
    scan: Mutex<Option<(Arc<Scan>, Instant)>>,
}

impl Catalogue {
    pub fn new(hub: Option<Arc<Hub>>, installed_only: bool) -> Self {
        Self {
            hub: hub.map(OnceLock::from).unwrap_or_default(),
            installed_only,
            scan: Mutex::default(),
        }
    }

    pub fn hub(&self) -> Result<&Arc<Hub>> {
        if let Some(hub) = self.hub.get() {
            return Ok(hub);
        }
        let hub = Hub::builder().build()?;
        Ok(self.hub.get_or_init(|| hub.into()))
    }

    pub fn installed(&self) -> Result<Arc<Scan>> {
        self.fresh_scan().map_or_else(|| self.current_scan(), Ok)
    }

    /// The installed models, and those that may be downloaded.
    pub fn usable(&self) -> Result<Vec<ModelInfo>> {
        let mut models = self.installed()?.models.clone();
        if !self.installed_only {
            match self.hub()?.available() {
                Ok(offered) => models.extend(offered),
                Err(error) => log::warn!("{error}"),
            }
        }
        Ok(models)
    }

    /// The installed models for a pair, if a fresh scan has them.
    pub fn remembered_choice(&self, from: &Language, to: &Language) -> Option<Vec<ModelInfo>> {
        self.hub
            .get()?
            .choose(&self.fresh_scan()?.models, from, to)
            .ok()
    }

    /// A pair is never refused or downloaded on the word of an outdated scan.
    pub fn choose(&self, from: &Language, to: &Language) -> Result<Vec<ModelInfo>> {
        if let Some(models) = self.remembered_choice(from, to) {
            return Ok(models);
        }
        let installed = &self.current_scan()?.models;
        match self.installed_only {
            true => self.hub()?.choose(installed, from, to),
            false => self.hub()?.choose_or_offer(installed, from, to),
        }
    }

    fn fresh_scan(&self) -> Option<Arc<Scan>> {
        lock(&self.scan)
            .clone()
            .filter(|(_, checked)| checked.elapsed() < FRESH_FOR)
            .map(|(scan, _)| scan)
    }

    fn current_scan(&self) -> Result<Arc<Scan>> {
        let (now, last) = (Instant::now(), lock(&self.scan).clone());
        let scan = match last {
            Some((scan, _)) if scan.is_current() => scan,
            _ => Arc::new(self.hub()?.store.scan()?),
        };
        *lock(&self.scan) = Some((Arc::clone(&scan), now));
        Ok(scan)
    }
}
