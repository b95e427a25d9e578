//! The limits that an operator can set.

use std::time::Duration;

#[derive(Clone, Copy)]
pub struct Limits {
    pub body_bytes: usize,
    pub text_characters: usize,
    pub requests: usize,
    pub read_time: Duration,
    pub model_bytes: u64,
}
