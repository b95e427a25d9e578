//! What a request asks for.

use pyo3::prelude::*;

use crate::errors::of_setting;

#[pyclass(frozen, module = "neroli._native")]
pub struct Glossary(neroli::Termbase);

#[pymethods]
impl Glossary {
    #[new]
    fn new(py: Python<'_>, entries: Vec<(String, String)>) -> PyResult<Self> {
        py.detach(|| neroli::Glossary::new(entries))
            .map(|glossary| Self(glossary.into()))
            .map_err(of_setting)
    }

    #[staticmethod]
    fn parse(py: Python<'_>, file: &[u8]) -> PyResult<Self> {
        py.detach(|| neroli::Termbase::parse(file))
            .map(Self)
            .map_err(of_setting)
    }
}

#[pyclass(frozen, module = "neroli._native")]
pub struct Memory(neroli::Memory);

#[pymethods]
impl Memory {
    #[new]
    fn new(py: Python<'_>, entries: Vec<(String, String)>) -> PyResult<Self> {
        py.detach(|| neroli::Memory::new(entries))
            .map(Self)
            .map_err(of_setting)
    }

    #[staticmethod]
    fn parse(py: Python<'_>, file: &[u8]) -> PyResult<Self> {
        py.detach(|| neroli::Memory::parse(file))
            .map(Self)
            .map_err(of_setting)
    }
}

#[pyclass(frozen, module = "neroli._native")]
pub struct Options(pub neroli::Options);

#[pymethods]
impl Options {
    #[new]
    #[pyo3(signature = (*, format = "text", split = None, priority = "normal", raw = false, glossary = None,
        beam_size = None, alternatives = 0, alignments = false, quality = false, text_only = false, shortlist = true,
        columns = None, memory = None))]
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
        text_only: bool,
        shortlist: bool,
        columns: Option<Vec<String>>,
        memory: Option<&Memory>,
    ) -> PyResult<Self> {
        let mut options = neroli::Options::new()
            .raw(raw)
            .shortlist(shortlist)
            .alignments(alignments)
            .quality(quality);
        options = options
            .format(format.parse().map_err(of_setting)?)
            .priority(priority.parse().map_err(of_setting)?);
        options = options.columns(columns.unwrap_or_default());
        if let Some(mode) = split {
            options = options.split(mode.parse().map_err(of_setting)?);
        }
        if let Some(Glossary(glossary)) = glossary {
            options = options.termbase(glossary.clone());
        }
        if let Some(Memory(memory)) = memory {
            options = options.memory(memory.clone());
        }
        if let Some(size) = beam_size {
            options = options.beam_size(count("beam_size", size)?);
        }
        Ok(Self(
            options
                .text_only(text_only)
                .alternatives(count("alternatives", alternatives)?),
        ))
    }

    fn for_pdf(&self, fonts: Vec<Vec<u8>>, as_markdown: bool) -> Self {
        let options = self.0.clone().pdf_as_markdown(as_markdown);
        Self(fonts.into_iter().fold(options, neroli::Options::font))
    }
}

pub fn count(name: &str, value: i64) -> PyResult<usize> {
    value
        .try_into()
        .map_err(|_| of_setting(format!("{name} cannot be {value}; give a count")))
}
