//! A hub's settings.

use std::env;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use etcetera::BaseStrategy;

use crate::registry::Registry;
use crate::store::Store;
use crate::transfer::{Client, Observer, Progress};
use crate::{Error, Hub, Result};

/// Sets up a [`Hub`].
#[derive(Clone, Default)]
#[must_use]
pub struct HubBuilder {
    models_dir: Option<PathBuf>,
    registry: Option<String>,
    offline: bool,
    architecture: Option<String>,
    timeout: Option<Duration>,
    on_progress: Option<Observer>,
}

impl Hub {
    /// Starts from the default settings.
    pub fn builder() -> HubBuilder {
        HubBuilder::default()
    }
}

impl HubBuilder {
    /// Sets the models folder. The default is `NEROLI_MODELS`, or else `neroli/models` in the platform's data folder.
    pub fn models_dir(mut self, path: impl Into<PathBuf>) -> Self {
        self.models_dir = Some(path.into());
        self
    }

    /// Sets the URL or path of a list of models, or of the folder that holds it. The default is `NEROLI_REGISTRY`,
    /// or else Mozilla's public registry.
    pub fn registry(mut self, place: impl Into<String>) -> Self {
        self.registry = Some(place.into());
        self
    }

    /// Forbids the network. A registry in a folder still works.
    pub fn offline(mut self, offline: bool) -> Self {
        self.offline = offline;
        self
    }

    /// Routes only through models of one architecture, such as `tiny`. The default is to choose by release status.
    pub fn architecture(mut self, name: impl Into<String>) -> Self {
        self.architecture = Some(name.into());
        self
    }

    /// Sets how long a server may be silent before an attempt fails, from 1 ms to an hour. The default is 4 seconds
    /// for the list and 20 for a model's files.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = Some(timeout.clamp(Duration::from_millis(1), Duration::from_secs(3600)));
        self
    }

    /// Calls `observer` as a model's files arrive, on the thread that downloads them.
    pub fn on_progress(mut self, observer: impl Fn(&Progress<'_>) + Send + Sync + 'static) -> Self {
        self.on_progress = Some(Arc::new(observer));
        self
    }

    /// Makes the hub. This touches neither the network nor the models folder.
    pub fn build(self) -> Result<Hub> {
        let models_dir = self
            .models_dir
            .or_else(|| path_variable("NEROLI_MODELS"))
            .or_else(|| Some(data_folder()?.join("models")))
            .ok_or_else(|| {
                Error::Setting(
                    "there is no home folder to keep models in; set NEROLI_MODELS".to_owned(),
                )
            })?;
        let registry = self.registry.or_else(|| {
            Some(
                path_variable("NEROLI_REGISTRY")?
                    .to_string_lossy()
                    .into_owned(),
            )
        });
        Ok(Hub {
            store: Store::new(models_dir),
            registry: Registry::new(registry.as_deref())?,
            client: Client {
                offline: self.offline,
                timeout: self.timeout,
                observer: self.on_progress,
            },
            architecture: self.architecture,
        })
    }
}

impl fmt::Debug for HubBuilder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("HubBuilder")
            .field("models_dir", &self.models_dir)
            .finish_non_exhaustive()
    }
}

fn path_variable(name: &str) -> Option<PathBuf> {
    env::var_os(name)
        .filter(|value| !value.is_empty())
        .map(PathBuf::from)
}

/// The folder where Neroli keeps this user's data, such as `~/.local/share/neroli` on Linux. It need not exist yet.
/// It is `None` if the user has no home folder.
pub fn data_folder() -> Option<PathBuf> {
    let folders = etcetera::base_strategy::choose_native_strategy().ok()?;
    // Windows's data folder roams between machines. Its cache folder is the local one, `%LOCALAPPDATA%`.
    Some(
        if cfg!(windows) {
            folders.cache_dir()
        } else {
            folders.data_dir()
        }
        .join("neroli"),
    )
}
