//! One binary for all tests, since each takes seconds to link.

mod glossary;
mod protected;
mod splitter;
mod wrap;
