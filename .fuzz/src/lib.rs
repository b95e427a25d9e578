//! What each fuzz target does with its input. `scripts/fuzz` runs them.

pub mod models;
pub mod seeds;
pub mod texts;
