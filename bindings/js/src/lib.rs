//! The library as a WebAssembly module. `lib/worker.ts` is its only caller.

mod model;
mod service;
