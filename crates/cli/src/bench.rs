//! `neroli bench`.

use std::time::{Duration, Instant};

use neroli::{Format, Options, SplitMode};
use neroli_hub::Direction;

use crate::arguments::Bench;
use crate::failure::Failure;
use crate::input::Input;
use crate::output::Output;

const SAMPLE: &str = include_str!("bench_sample.txt");

/// Each measurement goes on for about this long.
const DURATION: Duration = Duration::from_secs(2);

/// A document is cut to this many lines, so that a huge input does not make a huge wait.
const DOCUMENT_LINES: usize = 500;

pub fn run(arguments: &Bench) -> Result<(), Failure> {
    let text = match &arguments.input {
        Some(path) => Input::open(Some(path), None)?.read_all()?,
        None => SAMPLE.to_owned(),
    };
    let lines: Vec<&str> = text
        .lines()
        .filter(|line| !line.trim().is_empty())
        .take(DOCUMENT_LINES)
        .collect();
    let Some(&first) = lines.first() else {
        return Err(Failure::Usage(
            "the input has no text to measure with".to_owned(),
        ));
    };

    // A first translator detects and downloads, which are no part of start-up.
    let (engine, mut detected) = (&arguments.engine, None);
    if let Some(to) = &engine.to {
        let translator = engine.translator(Some(0))?;
        let plan = translator.plan(&engine.direction(&translator)?, &text, Format::Text)?;
        plan.route()?;
        detected = plan
            .detected()
            .map(|found| Direction::new(found.language.clone(), to.clone()));
    }

    let start = Instant::now();
    let translator = engine.translator(Some(0))?;
    let direction = detected.map_or_else(|| engine.direction(&translator), Ok)?;
    let Some(route) = translator.plan(&direction, &text, Format::Text)?.route()? else {
        return Err(Failure::Usage(
            "the text is in the target language already, so give another --to".to_owned(),
        ));
    };
    let service = translator.service();
    let options = Options::new().split(SplitMode::Sentence);
    service.translate(&route, first, &options).wait()?;
    let start_up = start.elapsed();

    let mut latencies = Vec::new();
    let start = Instant::now();
    for &line in lines
        .iter()
        .cycle()
        .take_while(|_| start.elapsed() < DURATION)
    {
        let sent = Instant::now();
        service.translate(&route, line, &options).wait()?;
        latencies.push(sent.elapsed());
    }
    latencies.sort();
    let percentile =
        |percent: usize| milliseconds(latencies[(latencies.len() * percent).div_ceil(100) - 1]);

    // A request for each line, as equal sentences within one request would be translated only once.
    let document: Vec<&str> = lines.iter().copied().cycle().take(DOCUMENT_LINES).collect();
    let (start, mut words) = (Instant::now(), 0);
    while start.elapsed() < DURATION {
        for response in service.translate_many(&route, document.iter().copied(), &options) {
            words += response?
                .source
                .sentences()
                .map(|sentence| sentence.words().len())
                .sum::<usize>();
        }
    }
    let words_per_second = words as f64 / start.elapsed().as_secs_f64();

    let (kernel, threads, memory) = (route.first().kernel(), service.workers(), peak_mebibytes());
    let (median, p90, p99, start_up) = (
        percentile(50),
        percentile(90),
        percentile(99),
        milliseconds(start_up),
    );
    let report = if arguments.json {
        let latency = serde_json::json!({"p50": median, "p90": p90, "p99": p99});
        let figures = serde_json::json!({
            "kernel": kernel, "threads": threads, "words_per_second": words_per_second,
            "latency_ms": latency, "start_up_ms": start_up, "peak_memory_mib": memory,
        });
        format!("{figures}\n")
    } else {
        let memory = memory.map_or("unknown on this system".to_owned(), |peak| {
            format!("{peak:.1} MiB")
        });
        format!(
            "kernel       {kernel}\n\
             threads      {threads}\n\
             throughput   {words_per_second:.0} words a second\n\
             latency      {median:.1} ms median, {p90:.1} ms p90, {p99:.1} ms p99 (one sentence at a time)\n\
             start-up     {start_up:.1} ms (loading and the first sentence)\n\
             peak memory  {memory}\n"
        )
    };
    Output::open(None)?.write(report.as_bytes())
}

fn milliseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1000.0
}

/// Linux reports it in a file. Other systems would need `unsafe` calls.
fn peak_mebibytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes: f64 = status
        .split_once("VmHWM:")?
        .1
        .split_whitespace()
        .next()?
        .parse()
        .ok()?;
    Some(kibibytes / 1024.0)
}
