//! One binary for all tests, since each takes seconds to link.

mod common;
mod download;
mod languages;
mod mirror;
mod store;
mod translator;
mod update;
