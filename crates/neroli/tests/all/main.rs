//! One binary for all tests, since each takes seconds to link.

mod figures;
mod intact;
mod judge;
mod kinds_of_words;
mod long_texts;
mod memories;
mod models;
mod real_models;
mod responses;
mod segments;
mod service;
mod wording;
