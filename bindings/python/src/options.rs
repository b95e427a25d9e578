//! What a request asks for.

use pyo3::prelude::*;

use crate::errors::of_setting;

#[pyclass(frozen, module = "neroli._native")]
pub struct Glossary(neroli::Glossary);

#[pymethods]
impl Glossary {
    #[new]
    fn new(py: Python<'_>, entries: Vec<(String, String)>) -> PyResult<Self> {
        py.detach(|| neroli::Glossary::new(entries)).map(Self).map_err(of_setting)
    }

    #[staticmethod]
    fn parse(py: Python<'_>, file: &[u8]) -> PyResult<Self> {
        py.detach(|| neroli::Glossary::parse(file)).map(Self).map_err(of_setting)
    }
}

#[pyclass(frozen, module = "neroli._native")]
pub struct Options(pub neroli::Options);

#[pymethods]
impl Options {
    #[new]
    #[pyo3(signature = (*, format = "text", split = None, priority = "normal", raw = false, glossary = None,
        beam_size = None, alternatives = 0, alignments = false, quality = false))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        format: &str,
        split: Option<&str>,
        priority: &str,
        raw: bool,
        glossary: Option<&Glossary>,
        beam_size: Option<i64>,
        alternatives: i64,
        alignments: bool,
        quality: bool,
    ) -> PyResult<Self> {
        let options = neroli::Options::new().raw(raw).alignments(alignments).quality(quality);
        let options = options.format(format.parse().map_err(of_setting)?);
        let options = options.priority(priority.parse().map_err(of_setting)?);
        let split = split.map(str::parse).transpose().map_err(of_setting)?;
        let options = split.into_iter().fold(options, neroli::Options::split);
        let options = glossary.into_iter().fold(options, |options, glossary| options.glossary(glossary.0.clone()));
        let beam_size = beam_size.map(|size| count("beam_size", size)).transpose()?;
        let options = beam_size.into_iter().fold(options, neroli::Options::beam_size);
        Ok(Self(options.alternatives(count("alternatives", alternatives)?)))
    }
}

pub fn count(name: &str, value: i64) -> PyResult<usize> {
    value.try_into().map_err(|_| of_setting(format!("{name} cannot be {value}; give a count")))
}
