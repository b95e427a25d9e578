//! Loads a model from byte buffers, as an application that downloads or embeds its models does.
//!
//! `cargo run --release --example from_bytes -- MODEL.bin VOCAB.spm LEX.bin`

use std::fs::File;
use std::io::Read;

use neroli::{AlignedBuffer, Bundle, Config, Model, Options, Service};

/// Any reader of a known length will do, such as the body of an HTTP response.
fn fill(path: &str) -> Result<AlignedBuffer, Box<dyn std::error::Error>> {
    let mut reader = File::open(path)?;
    let mut buffer = AlignedBuffer::zeroed(reader.metadata()?.len().try_into()?);
    reader.read_exact(&mut buffer)?;
    Ok(buffer)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let paths: Vec<String> = std::env::args().skip(1).collect();
    let [weights, vocabulary, shortlist] = paths.as_slice() else {
        return Err("usage: MODEL.bin VOCAB.spm LEX.bin".into());
    };
    let bundle = Bundle::new()
        .weights(fill(weights)?)
        .vocabulary(std::fs::read(vocabulary)?)
        .shortlist(fill(shortlist)?);
    let model = Model::new(&Config::new(), bundle)?;

    // With no workers, the thread that waits does the work.
    let service = Service::builder().workers(0).build()?;
    println!(
        "{}",
        service
            .translate(&model, "The weather is nice today.", &Options::new())
            .wait()?
            .target
    );
    Ok(())
}
