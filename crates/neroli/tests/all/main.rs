//! One binary for all tests, since each takes seconds to link.

mod intact;
mod models;
mod real_models;
mod responses;
mod service;
