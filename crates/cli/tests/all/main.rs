//! One binary for all tests, since each takes seconds to link.

mod common;
mod documents;
#[cfg(unix)]
mod folders;
mod models;
mod native;
mod report;
mod serve;
#[cfg(unix)]
mod site;
mod translate;
#[cfg(unix)]
mod update;
