//! Translations on disk. Neroli replaces only bytes that it can prove it wrote.
//!
//! A [`Task`] names a source, a target, languages and settings. A [`Project`] reads tasks from `neroli.toml`. A [`Run`]
//! carries them out under a [`Policy`], and tells what happens through [`Event`]s.
//!
//! `folder` finds the files of a task, `file` decides what becomes of each, [`merge`] keeps a person's corrections,
//! and `disk` changes an output and its record as one.

#![forbid(unsafe_code)]

mod config;
mod disk;
mod error;
mod event;
mod file;
mod fingerprint;
mod folder;
mod languages;
pub mod merge;
mod records;
mod renames;
mod run;
mod settings;
mod site;
mod task;
#[cfg(test)]
mod tests;

pub use config::Project;
pub use disk::{Access, NewFile, create_folder_like, remove_unfinished_files, resolve};
pub use error::{Error, Result};
pub use event::{Event, LeftOut, Outcome, Staleness, State, Warning};
pub use fingerprint::Setting;
pub use languages::Languages;
pub use run::Run;
pub use settings::{FontFile, GlossaryFile, MemoryFiles, Settings};
pub use site::read_site;
pub use task::{Mode, Patterns, Policy, Task};
