//! Writes a model of seeded weights in one of Mozilla's shapes, for benchmarks.
//!
//! `cargo run --release -p neroli-testkit --example generate -- SHAPE TOKENS FOLDER`

use neroli_testkit::model::Shape;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [shape, tokens, folder] = arguments.as_slice() else {
        return Err("usage: SHAPE TOKENS FOLDER".into());
    };
    let shape = match shape.as_str() {
        "small" => Shape::SMALL,
        "tiny" => Shape::TINY,
        "base-memory" => Shape::BASE_MEMORY,
        "base" => Shape::BASE,
        _ => return Err("the shapes are small, tiny, base-memory and base".into()),
    };
    Ok(neroli_testkit::write_model(
        folder.as_ref(),
        Shape {
            tokens: tokens.parse()?,
            ..shape
        },
        1,
    )?)
}
