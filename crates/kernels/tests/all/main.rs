//! One binary for all tests, since each takes seconds to link.

mod floats;
mod products;
mod screens;
