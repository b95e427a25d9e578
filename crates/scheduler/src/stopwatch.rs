//! Time for logs and totals. Nothing else depends on a clock, as WebAssembly has none.

use std::time::{Duration, Instant};

pub struct Stopwatch(Option<Instant>);

impl Stopwatch {
    pub fn start() -> Self {
        Self(cfg!(not(target_family = "wasm")).then(Instant::now))
    }

    pub fn elapsed(&self) -> Duration {
        self.0.map(|start| start.elapsed()).unwrap_or_default()
    }
}
