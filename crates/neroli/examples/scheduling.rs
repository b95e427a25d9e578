//! Benchmark: how long an urgent sentence waits behind a document, and what many small requests cost beside one.
//!
//! `cargo run --release --example scheduling -- MODEL TEXT_FILE [WORKERS]`, with a sentence on each line.

use std::time::{Duration, Instant};

use neroli::{Model, Options, Priority, Service, SplitMode};

fn seconds<T>(work: impl FnOnce() -> neroli::Result<T>) -> neroli::Result<f64> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64())
}

fn sorted(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_by(f64::total_cmp);
    values
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let argument = |index| {
        std::env::args()
            .nth(index)
            .ok_or("usage: MODEL TEXT_FILE [WORKERS]")
    };
    let (model, text) = (
        Model::open(argument(1)?)?,
        std::fs::read_to_string(argument(2)?)?,
    );
    let service = Service::builder()
        .workers(argument(3).map_or(Ok(1), |count| count.parse())?)
        .cache_size(0)
        .build()?;
    let lines: Vec<&str> = text.lines().take(1000).collect();
    let (document, options) = (lines.join("\n"), Options::new().split(SplitMode::Sentence));
    let urgent = |line: &str| {
        seconds(|| {
            service
                .translate(&model, line, &options.clone().priority(Priority::High))
                .wait()
        })
    };

    let mut slowdowns = Vec::new();
    for &line in lines.iter().take(50) {
        let idle = urgent(line)?.min(urgent(line)?);
        let running = service.translate(&model, &document, &options);
        running.wait_for(Duration::from_millis(20 + slowdowns.len() as u64));
        slowdowns.push(urgent(line)? / idle);
        drop(running);
        std::thread::sleep(Duration::from_millis(20));
    }
    let slowdowns = sorted(slowdowns);
    let (median, worst) = (
        slowdowns[slowdowns.len() / 2],
        slowdowns[slowdowns.len() - 1],
    );
    println!(
        "an urgent sentence behind a document takes {median:.1}x its idle time (median), and {worst:.1}x at worst"
    );

    let share = |_| {
        let whole = seconds(|| service.translate(&model, &document, &options).wait())?;
        let apart = || {
            service
                .translate_many(&model, lines.iter().copied(), &options)
                .into_iter()
                .collect::<Result<Vec<_>, _>>()
        };
        Ok(whole / seconds(apart)?)
    };
    let shares = sorted((0..5).map(share).collect::<neroli::Result<_>>()?);
    println!(
        "{} one-sentence requests reach {:.0} % of one document's throughput (median of 5)",
        lines.len(),
        100.0 * shares[2]
    );
    Ok(())
}
