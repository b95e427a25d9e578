//! Translates through a middle language, and shows which source word each target word came from.
//!
//! `cargo run --release --example pivot -- FIRST_MODEL SECOND_MODEL TEXT`

use neroli::{Model, Options, Route, Service};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [first, second, text] = arguments.as_slice() else {
        return Err("usage: FIRST_MODEL SECOND_MODEL TEXT".into());
    };
    let route = Route::pivot(&Model::open(first)?, &Model::open(second)?);
    let response = Service::new()?
        .translate(route, text, &Options::new().alignments(true))
        .wait()?;

    println!("{}", response.target);
    for link in
        (0..response.target.sentences().len()).flat_map(|sentence| response.word_links(sentence))
    {
        let (source, target) = (
            &response.source.text()[link.source],
            &response.target.text()[link.target],
        );
        println!("{target:>20} ← {source} ({:.2})", link.probability);
    }
    Ok(())
}
