//! The models to choose from, remembered so that most requests need no disk.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::lock;
use crate::{Hub, Language, ModelInfo, Result};

/// A model that is installed or removed is noticed after this long.
const FRESH_FOR: Duration = Duration::from_secs(2);

pub struct Catalogue {
    /// The default one is made on first use, since fixed models need no home folder.
    hub: OnceLock<Arc<Hub>>,
    installed_only: bool,
    scan: Mutex<Option<Scan>>,
}

#[derive(Clone)]
struct Scan {
    made: Instant,
    models: Arc<[ModelInfo]>,
}

impl Catalogue {
    pub fn new(hub: Option<Arc<Hub>>, installed_only: bool) -> Self {
        Self { hub: hub.map(OnceLock::from).unwrap_or_default(), installed_only, scan: Mutex::default() }
    }

    pub fn hub(&self) -> Result<&Arc<Hub>> {
        if let Some(hub) = self.hub.get() {
            return Ok(hub);
        }
        let hub = Hub::builder().build()?;
        Ok(self.hub.get_or_init(|| hub.into()))
    }

    pub fn installed(&self) -> Result<Arc<[ModelInfo]>> {
        self.fresh_scan().map_or_else(|| self.scan_again(), |scan| Ok(scan.models))
    }

    /// The installed models, and those that may be downloaded.
    pub fn usable(&self) -> Result<Vec<ModelInfo>> {
        let mut models = self.installed()?.to_vec();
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
        self.hub.get()?.choose(&self.fresh_scan()?.models, from, to).ok()
    }

    /// A pair is never refused or downloaded on the word of a scan from before `start`.
    pub fn choose(&self, from: &Language, to: &Language, start: Instant) -> Result<Vec<ModelInfo>> {
        if let Some(models) = self.remembered_choice(from, to) {
            return Ok(models);
        }
        let installed = match self.fresh_scan() {
            Some(scan) if scan.made >= start => scan.models,
            _ => self.scan_again()?,
        };
        match self.installed_only {
            true => self.hub()?.choose(&installed, from, to),
            false => self.hub()?.choose_or_offer(&installed, from, to),
        }
    }

    fn fresh_scan(&self) -> Option<Scan> {
        lock(&self.scan).clone().filter(|scan| scan.made.elapsed() < FRESH_FOR)
    }

    fn scan_again(&self) -> Result<Arc<[ModelInfo]>> {
        let models: Arc<[ModelInfo]> = self.hub()?.installed()?.into();
        *lock(&self.scan) = Some(Scan { made: Instant::now(), models: Arc::clone(&models) });
        Ok(models)
    }
}
