//! A handle is a future. It needs no particular runtime: this uses `pollster`, and Tokio works alike.
//!
//! `cargo run --release --example async -- MODEL`

use neroli::{Model, Options, Priority, Service};

async fn translate_page(service: &Service, model: &Model) -> neroli::Result<()> {
    // `try_translate` never blocks the runtime's thread. Both requests run from here on, awaited or not.
    let body = service.try_translate(
        model,
        "The museum opens at nine. Entry is free on Sundays.",
        &Options::new(),
    )?;
    let title = service.try_translate(
        model,
        "Opening hours",
        &Options::new().priority(Priority::High),
    )?;
    println!("{}", title.await?.target);
    println!("{}", body.await?.target);
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let model = Model::open(std::env::args().nth(1).ok_or("usage: MODEL")?)?;
    Ok(pollster::block_on(translate_page(
        &Service::new()?,
        &model,
    ))?)
}
