//! Neroli's C interface. The rules for every call stand at the top of `include/neroli.h`.

#![allow(unsafe_code, reason = "C passes raw pointers")]
#![allow(
    clippy::missing_safety_doc,
    reason = "one rule holds for every call: pointers are valid or null"
)]

mod model;
mod options;
mod pointer;
mod response;
mod service;
mod status;

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn neroli_version() -> *const std::ffi::c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
