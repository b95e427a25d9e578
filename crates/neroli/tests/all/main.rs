//! One binary for all tests, since each takes seconds to link.

mod figures;
mod intact;
mod judge;
mod long_texts;
mod models;
mod real_models;
mod responses;
mod segments;
mod service;
mod wording;
