//! The hub itself.

use std::fmt;
use std::path::Path;

use neroli::Model;

use crate::registry::Registry;
use crate::store::{self, Store};
use crate::transfer::Client;
use crate::{Error, Language, ModelInfo, Result, Status, choice};

/// A models folder, and the registry that fills it.
///
/// Threads may share one, and processes may share a folder. Its calls block. It keeps no loaded models.
pub struct Hub {
    pub(crate) store: Store,
    pub(crate) registry: Registry,
    pub(crate) client: Client,
    pub(crate) architecture: Option<String>,
}

impl Hub {
    /// The models folder, which need not exist yet.
    pub fn models_dir(&self) -> &Path {
        self.store.root()
    }

    /// The models in the models folder, by name.
    pub fn installed(&self) -> Result<Vec<ModelInfo>> {
        Ok(self.store.scan()?.models)
    }

    /// The models that the registry offers, by name. Those that are installed have their path.
    ///
    /// A hub fetches the list once. If it cannot, it uses the copy that the last download left.
    pub fn available(&self) -> Result<Vec<ModelInfo>> {
        let list = self
            .registry
            .list(&self.client, self.store.root(), |place| {
                self.store.saved_list(place)
            })?;
        let models = list.models.iter().cloned();
        Ok(models
            .map(|model| self.store.installed_as(&model).unwrap_or(model))
            .collect())
    }

    /// The models that translate a pair: none if the languages are the same, one, or two through English.
    ///
    /// Installed models come first, and the registry is asked only if they are not enough.
    pub fn plan(&self, from: &Language, to: &Language) -> Result<Vec<ModelInfo>> {
        if from.is_like(to) {
            return Ok(Vec::new());
        }
        self.choose_or_offer(&self.installed()?, from, to)
    }

    pub(crate) fn choose(
        &self,
        models: &[ModelInfo],
        from: &Language,
        to: &Language,
    ) -> Result<Vec<ModelInfo>> {
        let none = || Error::NoRoute {
            from: from.clone(),
            to: to.clone(),
            architecture: self.architecture.clone(),
        };
        choice::choose(models, from, to, self.architecture.as_deref()).ok_or_else(none)
    }

    /// Asks the registry only if the `installed` models are not enough.
    pub(crate) fn choose_or_offer(
        &self,
        installed: &[ModelInfo],
        from: &Language,
        to: &Language,
    ) -> Result<Vec<ModelInfo>> {
        if let Ok(models) = self.choose(installed, from, to) {
            return Ok(models);
        }
        let offered = self.available().map_err(|error| match error {
            Error::Offline { models_dir, .. } => Error::Offline {
                what: format!("a model from {} to {}", from.name(), to.name()),
                models_dir,
            },
            other => other,
        })?;
        self.choose(&[installed, &offered].concat(), from, to)
    }

    /// Loads a model, downloading it first if it is missing.
    pub fn load(&self, model: &ModelInfo) -> Result<Model> {
        let installed = self.download(model)?;
        Ok(store::load(&installed, folder(&installed)?)?)
    }

    /// Downloads, checks and installs a model unless it is there already, and returns it as installed.
    pub fn download(&self, model: &ModelInfo) -> Result<ModelInfo> {
        let Some(package) = &model.package else {
            return folder(model).map(|_| model.clone());
        };
        let installed = self.store.install(model, package, &self.client)?;
        // The list is kept for times without a network. Only a download does so, as reading must leave no trace.
        if let Some((place, list)) = self.registry.remote_list()
            && let Err(error) = self.store.save_list(place, list)
        {
            log::info!("cannot keep the list of models: {error}");
        }
        if let Some(status @ (Status::Nightly | Status::Unreleased)) = model.status {
            log::warn!(
                "the status of {} is {status}, so it may translate poorly",
                model.name
            );
        }
        Ok(installed)
    }

    /// Deletes a model that a hub installed. A folder that holds anything else is refused.
    pub fn remove(&self, model: &ModelInfo) -> Result<()> {
        self.store.remove(folder(model)?)
    }

    /// Checks that an installed model loads and, if a hub installed it, that its files are unchanged.
    pub fn verify(&self, model: &ModelInfo) -> Result<()> {
        store::verify(model, folder(model)?)
    }
}

pub(crate) fn folder(model: &ModelInfo) -> Result<&Path> {
    model.path.as_deref().ok_or_else(|| Error::NotInstalled {
        name: model.name.clone(),
    })
}

impl fmt::Debug for Hub {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Hub")
            .field("models_dir", &self.models_dir())
            .finish_non_exhaustive()
    }
}
