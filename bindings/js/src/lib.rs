//! The library as a WebAssembly module. Only the TypeScript in `lib` calls it.

mod model;
mod segments;
mod service;
