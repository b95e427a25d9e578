//! One binary for all tests, since each takes seconds to link.

mod calendar;
mod glossary;
mod protected;
mod splitter;
mod wrap;
