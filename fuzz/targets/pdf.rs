#![no_main]

use neroli_fuzz::{cost, packages};

libfuzzer_sys::fuzz_target!(|input: &[u8]| cost::check_once(input, packages::pdf));
