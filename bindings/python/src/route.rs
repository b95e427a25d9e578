//! Models from paths and bytes.

use std::path::PathBuf;

use neroli::{Bundle, Config, Model};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::errors::of_library;

#[pyclass(frozen, module = "neroli._native")]
pub struct Route(pub neroli::Route);

#[pymethods]
impl Route {
    /// `parts` are files by their role. A second vocabulary is the target's.
    #[new]
    fn new(
        py: Python<'_>,
        path: Option<PathBuf>,
        yaml: Option<String>,
        parts: Vec<(String, PyBackedBytes)>,
        target_token: Option<String>,
        languages: Option<(String, String)>,
    ) -> PyResult<Self> {
        let files = |role: &'static str| {
            parts
                .iter()
                .filter(move |part| part.0 == role)
                .map(|part| &*part.1)
        };
        let load = || {
            let mut config = match (path, yaml) {
                (Some(path), _) => Config::open(path)?,
                (None, Some(yaml)) => Config::from_yaml(&yaml)?,
                (None, None) => Config::new(),
            };
            if let Some(code) = target_token {
                config = config.target_token(code);
            }
            if let Some((source, target)) = languages {
                config = config.languages(source, target);
            }
            let bundle = files("vocabulary").fold(Bundle::new(), Bundle::add_vocabulary);
            let bundle = files("weights").fold(bundle, Bundle::weights);
            let bundle = files("shortlist").fold(bundle, Bundle::shortlist);
            let bundle = files("quality_model").fold(bundle, Bundle::quality_model);
            let bundle = files("prefixes").fold(bundle, Bundle::prefixes);
            Model::new(&config, bundle)
        };
        Ok(Self(py.detach(load).map_err(of_library)?.into()))
    }

    fn pivot(&self, second: &Self) -> PyResult<Self> {
        neroli::Route::chain([&self.0, &second.0])
            .map(Self)
            .map_err(of_library)
    }
}
