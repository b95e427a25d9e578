//! Progress bars and notes on stderr, for someone who is watching.

use std::fmt;
use std::io::{IsTerminal, Write, stderr};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use log::LevelFilter;
use neroli::Response;
use neroli_hub::{Detection, Job};

/// Work that ends sooner than this shows no bar.
const DELAY: Duration = Duration::from_millis(500);
const REFRESH: Duration = Duration::from_millis(100);

pub struct Progress {
    /// It clears its line when it is dropped.
    bar: Option<ProgressBar>,
    enabled: bool,
    total: Option<u64>,
    done: u64,
    /// Time spent waiting for translations, as opposed to waiting for input.
    waited: Duration,
}

impl Progress {
    /// For an input of `total` bytes. There is no bar unless it is `wanted` and stderr is a terminal.
    pub fn new(total: Option<u64>, wanted: bool) -> Self {
        Self {
            bar: None,
            enabled: wanted && stderr().is_terminal(),
            total,
            done: 0,
            waited: Duration::ZERO,
        }
    }

    /// Waits for the translation of the next `bytes` of the input.
    pub fn wait<T: From<Response>>(&mut self, job: Job<T>, bytes: usize) -> neroli::Result<T> {
        let mut finished = !self.enabled;
        while !finished {
            let start = Instant::now();
            finished = job.wait_for(REFRESH);
            self.waited += start.elapsed();
            if self.waited > DELAY {
                let position = self.done + (job.progress().fraction() * bytes as f64) as u64;
                self.bar
                    .get_or_insert_with(|| bar(self.total))
                    .set_position(position);
            }
        }
        self.done += bytes as u64;
        job.wait()
    }

    /// Shows how far a task has come that began at `start`.
    pub fn show(&mut self, start: Instant, done: u64, total: u64) {
        if self.enabled && start.elapsed() > DELAY {
            self.bar
                .get_or_insert_with(|| bar(Some(total)))
                .set_position(done);
        }
    }

    /// Runs `write` with the bar out of its way.
    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }
}

/// Logs a note, and shows it on a terminal even at the default level.
pub fn tell(note: fmt::Arguments<'_>) {
    if log::max_level() == LevelFilter::Warn && stderr().is_terminal() {
        // A note is not worth failing for.
        let _ = writeln!(stderr(), "neroli: {note}");
    } else {
        log::info!("{note}");
    }
}

/// Shows what must not be missed, unless only errors are wanted.
pub fn alert(note: fmt::Arguments<'_>) {
    if log::max_level() >= LevelFilter::Warn {
        // A note is not worth failing for.
        let _ = writeln!(stderr(), "neroli: {note}");
    }
}

pub fn tell_warnings(file: &str, warnings: &[String]) {
    for warning in warnings {
        log::warn!("{file}: {warning}");
    }
}

pub fn tell_detected(detected: Option<&Detection>) {
    if let Some(Detection { language, .. }) = detected {
        tell(format_args!("detected {} ({language})", language.name()));
    }
}

/// Shows a bar for each file that is downloaded, if stderr is a terminal.
pub fn downloads() -> impl Fn(&neroli_hub::Progress<'_>) + Send + Sync {
    let current = Mutex::new(None);
    move |progress| {
        let mut current = current.lock().unwrap_or_else(PoisonError::into_inner);
        let bar = current.get_or_insert_with(|| {
            let template = match progress.total {
                Some(_) => "downloading {msg} {wide_bar} {decimal_bytes} of {decimal_total_bytes}, {eta} left",
                None => "downloading {msg} {spinner} {decimal_bytes}",
            };
            let style = ProgressStyle::with_template(template).expect("the templates are valid");
            let bar = ProgressBar::new(progress.total.unwrap_or(0)).with_style(style);
            bar.with_message(progress.model.to_owned()).with_finish(ProgressFinish::AndClear)
        });
        bar.set_position(progress.done);
        if progress.total == Some(progress.done) {
            *current = None;
        }
    }
}

fn bar(total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (
            ProgressBar::new(total),
            "translating {wide_bar} {percent:>3} % of {total_bytes}, {eta} left",
        ),
        None => (
            ProgressBar::no_length(),
            "translating {spinner} {bytes} in {elapsed}",
        ),
    };
    bar.with_style(ProgressStyle::with_template(template).expect("the templates are valid"))
}
