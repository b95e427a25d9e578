//! Models by language.

use std::path::PathBuf;
use std::sync::Arc;

use neroli_hub::{HubBuilder, Language, ModelInfo};
use pyo3::prelude::*;

use crate::errors::{of_hub, of_setting};
use crate::interrupt;
use crate::route::Route;

/// A model's name, its source and target codes, its architecture, and its folder if it is installed.
type Listed = (String, Vec<String>, String, Option<String>, Option<PathBuf>);

#[pyclass(frozen, module = "neroli._native")]
pub struct Hub(Arc<neroli_hub::Hub>);

#[pymethods]
impl Hub {
    #[new]
    fn new(
        models_dir: Option<PathBuf>,
        registry: Option<String>,
        offline: bool,
        architecture: Option<String>,
    ) -> PyResult<Self> {
        let builder = models_dir.into_iter().fold(neroli_hub::Hub::builder().offline(offline), HubBuilder::models_dir);
        let builder = architecture.into_iter().fold(builder, HubBuilder::architecture);
        Ok(Self(Arc::new(registry.into_iter().fold(builder, HubBuilder::registry).build().map_err(of_hub)?)))
    }

    #[staticmethod]
    fn code(language: &str) -> PyResult<String> {
        Ok(language.parse::<Language>().map_err(of_hub)?.to_string())
    }

    fn route(&self, py: Python<'_>, source: String, target: String) -> PyResult<Option<Route>> {
        Ok(self.run(py, move |hub| hub.route(&source.parse()?, &target.parse()?))?.map(Route))
    }

    fn detect(&self, py: Python<'_>, text: &str, format: &str) -> PyResult<String> {
        let format = format.parse().map_err(of_setting)?;
        Ok(py.detach(|| self.0.detect(text, format)).map_err(of_hub)?.language.to_string())
    }

    fn models(&self, py: Python<'_>, available: bool) -> PyResult<Vec<Listed>> {
        let models = self.run(py, move |hub| if available { hub.available() } else { hub.installed() })?;
        let list = |model: ModelInfo| {
            let sources = model.sources.iter().map(Language::to_string).collect();
            (model.name, sources, model.target.to_string(), model.architecture, model.path)
        };
        Ok(models.into_iter().map(list).collect())
    }

    fn download(&self, py: Python<'_>, name: String) -> PyResult<bool> {
        self.run(py, move |hub| {
            let offered = hub.available()?.into_iter().find(|model| model.name == name);
            Ok(offered.map(|model| hub.download(&model)).transpose()?.is_some())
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
