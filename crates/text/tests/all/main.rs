//! One binary for all tests, since each takes seconds to link.

mod common;
mod glossary;
mod protected;
mod splitter;
mod vocabulary;
mod wrap;
