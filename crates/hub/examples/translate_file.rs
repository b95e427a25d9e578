//! Prints a file in another language: `cargo run --example translate_file -- page.html French`.

use std::io::Write;

use neroli::Options;
use neroli_hub::{Direction, SourceFile, Translator};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, path, language] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("give a file and a language".into());
    };
    let translator = Translator::builder().build()?;
    let file = SourceFile::new(std::fs::read(path)?).named(path);
    let job = translator.translate_file(
        &Direction::detecting(language.parse()?),
        file,
        &Options::new(),
    )?;
    Ok(std::io::stdout().write_all(job.wait()?.bytes())?)
}
