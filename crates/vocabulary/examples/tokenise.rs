//! Encodes and decodes lines of standard input, for `scripts/quality/check_tokenizer.py`.
//!
//! `encode HEX` is answered with `[ids, boundaries]`, and `decode ID ID …` with `["HEX", boundaries]`, in JSON.
//! Text travels as hexadecimal UTF-8, so that it can hold line ends.

use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::{env, fs};

use neroli_vocabulary::Vocabulary;

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args().nth(1).ok_or("usage: tokenise VOCABULARY.spm")?;
    let vocabulary = Vocabulary::from_sentencepiece(fs::read(path)?)?;
    let mut output = BufWriter::new(io::stdout().lock());
    for line in io::stdin().lines() {
        match line?.split_once(' ') {
            Some(("encode", hex)) => {
                let tokens = vocabulary.encode(&from_hex(hex)?);
                writeln!(output, "[{:?}, {:?}]", tokens.ids, tokens.boundaries)?;
            }
            Some(("decode", ids)) => {
                let ids = ids
                    .split_whitespace()
                    .map(str::parse)
                    .collect::<Result<Vec<u32>, _>>()?;
                let decoded = vocabulary.decode(&ids);
                let hex: String = decoded
                    .text
                    .bytes()
                    .map(|byte| format!("{byte:02x}"))
                    .collect();
                writeln!(output, "[{hex:?}, {:?}]", decoded.boundaries)?;
            }
            _ => return Err("a line must start with \"encode \" or \"decode \"".into()),
        }
    }
    Ok(output.flush()?)
}

fn from_hex(hex: &str) -> Result<String, Box<dyn Error>> {
    let mut bytes = Vec::new();
    for pair in hex.as_bytes().chunks(2) {
        bytes.push(u8::from_str_radix(str::from_utf8(pair)?, 16)?);
    }
    Ok(String::from_utf8(bytes)?)
}
