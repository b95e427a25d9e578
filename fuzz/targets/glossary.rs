#![no_main]

use neroli_fuzz::{cost, texts};

libfuzzer_sys::fuzz_target!(|input: &[u8]| cost::check_bytes(
    input,
    cost::PARSING,
    texts::glossary
));
