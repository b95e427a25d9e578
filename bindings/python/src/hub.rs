//! Models by language.

use std::path::PathBuf;
use std::sync::Arc;

use neroli_hub::{Language, ModelInfo};
use pyo3::prelude::*;

use crate::errors::of_hub;
use crate::interrupt;

/// A model's name, its source and target codes, its architecture, and its folder if it is installed.
type Listed = (String, Vec<String>, String, Option<String>, Option<PathBuf>);

#[pyclass(frozen, module = "neroli._native")]
pub struct Hub(pub Arc<neroli_hub::Hub>);

#[pymethods]
impl Hub {
    #[new]
    fn new(
        models_dir: Option<PathBuf>,
        registry: Option<String>,
        offline: bool,
        architecture: Option<String>,
    ) -> PyResult<Self> {
        let mut builder = neroli_hub::Hub::builder().offline(offline);
        if let Some(folder) = models_dir {
            builder = builder.models_dir(folder);
        }
        if let Some(registry) = registry {
            builder = builder.registry(registry);
        }
        if let Some(architecture) = architecture {
            builder = builder.architecture(architecture);
        }
        Ok(Self(Arc::new(builder.build().map_err(of_hub)?)))
    }

    #[staticmethod]
    fn code(language: &str) -> PyResult<String> {
        Ok(language.parse::<Language>().map_err(of_hub)?.to_string())
    }

    fn models(&self, py: Python<'_>, available: bool) -> PyResult<Vec<Listed>> {
        let models = self.run(py, move |hub| {
            if available {
                hub.available()
            } else {
                hub.installed()
            }
        })?;
        let list = |model: ModelInfo| {
            let sources = model.sources.iter().map(Language::to_string).collect();
            (
                model.name,
                sources,
                model.target.to_string(),
                model.architecture,
                model.path,
            )
        };
        Ok(models.into_iter().map(list).collect())
    }

    fn download(&self, py: Python<'_>, name: String) -> PyResult<bool> {
        self.run(py, move |hub| {
            let offered = hub
                .available()?
                .into_iter()
                .find(|model| model.name == name);
            Ok(offered
                .map(|model| hub.download(&model))
                .transpose()?
                .is_some())
        })
    }
}

impl Hub {
    fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&neroli_hub::Hub) -> neroli_hub::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let hub = Arc::clone(&self.0);
        interrupt::run(py, move || work(&hub))?.map_err(of_hub)
    }
}
