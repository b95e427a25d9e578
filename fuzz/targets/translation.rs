#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| neroli_fuzz::texts::translation(input));
