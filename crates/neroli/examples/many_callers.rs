//! Many threads share one service and one model, and their sentences share batches.
//!
//! `cargo run --release --example many_callers -- MODEL`

use neroli::{Model, Options, Service};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let model = Model::open(std::env::args().nth(1).ok_or("usage: MODEL")?)?;
    let service = Service::new()?;
    std::thread::scope(|scope| {
        for number in 2..18 {
            let (service, model) = (&service, &model);
            scope.spawn(move || {
                match service
                    .translate(model, format!("I have {number} books."), &Options::new())
                    .wait()
                {
                    Ok(response) => println!("{} → {}", response.source, response.target),
                    Err(error) => eprintln!("{error}"),
                }
            });
        }
    });
    let stats = service.stats();
    println!("{} sentences in {} batches", stats.sentences, stats.batches);
    Ok(())
}
