//! A file to translate.

use std::path::PathBuf;

use neroli_hub::SourceFile;
use pyo3::prelude::*;

use crate::errors::of_setting;

#[pyclass(frozen, module = "neroli._native")]
pub struct File(pub SourceFile);

#[pymethods]
impl File {
    #[new]
    fn new(
        content: &[u8],
        name: Option<PathBuf>,
        format: Option<&str>,
        encoding: Option<&str>,
    ) -> PyResult<Self> {
        let mut file = SourceFile::new(content);
        if let Some(name) = name {
            file = file.named(name);
        }
        if let Some(format) = format {
            file = file.format(format.parse().map_err(of_setting)?);
        }
        if let Some(encoding) = encoding {
            file = file.encoding(encoding.parse().map_err(of_setting)?);
        }
        Ok(Self(file))
    }
}
