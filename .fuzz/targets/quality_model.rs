#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| neroli_fuzz::models::quality_model(input));
