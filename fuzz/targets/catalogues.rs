#![no_main]

use neroli_fuzz::{cost, texts};

libfuzzer_sys::fuzz_target!(|input: &str| cost::check_text(
    input,
    cost::PARSING,
    texts::catalogues
));
