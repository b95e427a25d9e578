//! Has the linker pack the program's relocations. Every start reads them, and they take a megabyte less so.

use std::env;
use std::process::Command;

/// An older one refuses a program whose relocations are packed.
const FIRST_GLIBC_TO_UNPACK: [u32; 2] = [2, 36];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if has_known_linker() && glibc_version().is_some_and(|own| own >= FIRST_GLIBC_TO_UNPACK) {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

/// Whether it is Rust's own choice on x86-64 Linux. Another may refuse the option, or link for an older glibc.
fn has_known_linker() -> bool {
    variable("TARGET") == "x86_64-unknown-linux-gnu"
        && variable("HOST") == variable("TARGET")
        && variable("RUSTC_LINKER").is_empty()
        && !variable("CARGO_ENCODED_RUSTFLAGS").contains("link")
}

fn glibc_version() -> Option<[u32; 2]> {
    let output = Command::new("getconf")
        .arg("GNU_LIBC_VERSION")
        .output()
        .ok()?;
    let answer = String::from_utf8(output.stdout).ok()?;
    let mut numbers = answer.trim().strip_prefix("glibc ")?.split('.');
    Some([numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?])
}
