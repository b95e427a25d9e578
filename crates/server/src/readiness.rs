//! Whether the server can translate: it has models, and all of them load.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use neroli_hub::{Hub, ModelInfo, Translator};
use tokio::sync::Mutex;

use crate::blocking;
use crate::refusal::Refusal;

pub struct Readiness {
    hub: Arc<Hub>,
    translator: Arc<Translator>,
    may_download: bool,
    /// Probes wait here for their turn, and so take one thread between them.
    known: Arc<Mutex<Known>>,
}

#[derive(Default)]
struct Known {
    /// For each model, its files when it was last tried, and whether it loaded.
    verdicts: HashMap<String, (Vec<Stamp>, bool)>,
    has_warned_of_none: bool,
}

/// A file, its size and the time of its last change.
type Stamp = (PathBuf, u64, Option<SystemTime>);

impl Readiness {
    pub fn new(hub: Arc<Hub>, translator: Arc<Translator>, may_download: bool) -> Self {
        Self {
            hub,
            translator,
            may_download,
            known: Arc::default(),
        }
    }

    /// The number of installed models. Each fault is logged once, with its paths, which the refusal leaves out.
    pub async fn check(self: Arc<Self>) -> Result<usize, Refusal> {
        let mut known = Arc::clone(&self.known).lock_owned().await;
        let unready = |cause| Refusal::unavailable(format!("{cause}; the server's log has more"));
        blocking(move || self.look(&mut known).map_err(unready)).await
    }

    fn look(&self, known: &mut Known) -> Result<usize, String> {
        let models = self.usable_models().map_err(|cause| {
            if !std::mem::replace(&mut known.has_warned_of_none, true) {
                log::warn!("{cause}");
            }
            "There are no models"
        })?;
        known.has_warned_of_none = false;
        let broken = models.iter().filter(|model| !self.loads(model, known));
        let names: Vec<&str> = broken.map(|model| model.name.as_str()).collect();
        if names.is_empty() {
            Ok(models.len())
        } else {
            Err(format!("These models do not load: {}", names.join(", ")))
        }
    }

    fn usable_models(&self) -> Result<Vec<ModelInfo>, String> {
        let (models, folder) = (
            self.translator
                .installed()
                .map_err(|error| error.to_string())?,
            self.hub.models_dir(),
        );
        if !models.is_empty() {
            Ok(models)
        } else if self.may_download {
            self.hub
                .available()
                .map(|_| models)
                .map_err(|error| error.to_string())
        } else if folder.exists() {
            Err(format!(
                "{} has no models; run `neroli models download de-en`, or give --allow-download",
                folder.display()
            ))
        } else {
            Err(format!(
                "{} has no models, as it does not exist; check --models-dir, or run `neroli models download de-en`",
                folder.display()
            ))
        }
    }

    /// A model is tried again only when its files change.
    fn loads(&self, model: &ModelInfo, known: &mut Known) -> bool {
        let files = model.path.as_deref().map(stamps).unwrap_or_default();
        if let Some(&(_, verdict)) = known
            .verdicts
            .get(&model.name)
            .filter(|(tried, _)| *tried == files)
        {
            return verdict;
        }
        let verdict = self
            .hub
            .verify(model)
            .inspect_err(|error| log::warn!("{} does not load: {error}", model.name));
        neroli_kernels::heap::release_spare();
        known
            .verdicts
            .insert(model.name.clone(), (files, verdict.is_ok()));
        verdict.is_ok()
    }
}

fn stamps(folder: &Path) -> Vec<Stamp> {
    let paths = folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let stamp = |path: PathBuf| {
        path.metadata()
            .ok()
            .map(|file| (path, file.len(), file.modified().ok()))
    };
    let mut stamps: Vec<Stamp> = paths.filter_map(stamp).collect();
    stamps.sort();
    stamps
}
