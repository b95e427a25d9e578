//! One binary for all tests, since each takes seconds to link.

mod common;
mod files;
mod forward;
mod real_model;
