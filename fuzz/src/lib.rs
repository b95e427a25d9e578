//! What each fuzz target does with its input. `scripts/limits/fuzz` runs them.

pub mod cost;
pub mod models;
pub mod packages;
pub mod seeds;
pub mod texts;
