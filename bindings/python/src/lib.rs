//! `neroli._native`: what the Python package is built on. Its interface is in `python/neroli/_native.pyi`.

mod errors;
mod file;
mod hub;
mod interrupt;
mod options;
mod route;
mod service;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::file::File;
    #[pymodule_export]
    use crate::hub::Hub;
    #[pymodule_export]
    use crate::options::{Glossary, Memory, Options};
    #[pymodule_export]
    use crate::route::Route;
    #[pymodule_export]
    use crate::service::{Request, Service};
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Those that a text can have.
    #[pyfunction]
    fn formats() -> Vec<&'static str> {
        neroli::Format::all()
            .filter(|format| !format.is_package())
            .map(neroli::Format::name)
            .collect()
    }

    #[pyfunction]
    fn run(py: Python<'_>, words: Vec<std::ffi::OsString>) -> u8 {
        py.detach(|| neroli_cli::run(words))
    }
}
