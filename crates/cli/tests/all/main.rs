//! One binary for all tests, since each takes seconds to link.

mod common;
mod documents;
#[cfg(unix)]
mod folders;
#[cfg(unix)]
mod left_out;
mod memory;
mod models;
mod native;
#[cfg(unix)]
mod privacy;
#[cfg(unix)]
mod protection;
#[cfg(unix)]
mod renames;
mod report;
mod serve;
#[cfg(unix)]
mod site;
#[cfg(unix)]
mod sync;
mod translate;
#[cfg(unix)]
mod update;
