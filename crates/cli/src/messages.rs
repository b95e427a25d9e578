//! Turns the events of a run into progress, lines on stderr, a report and a summary.

use std::cell::RefCell;
use std::io::{Write, stderr};
use std::time::Instant;

use neroli_project::{Event, Outcome, Staleness, State, Warning};

use crate::failure::Failure;
use crate::progress::{self, Progress};
use crate::report::Report;
use crate::summary::Summary;

pub struct Messages(RefCell<Listener>);

struct Listener {
    progress: Progress,
    start: Instant,
    report: Report,
    summary: Summary,
    /// Whether there are several tasks, so that only its output's path tells a file from the others.
    names_outputs: bool,
}

impl Messages {
    pub fn new(report: Report) -> Self {
        Self(RefCell::new(Listener {
            progress: Progress::new(None, true),
            start: Instant::now(),
            report,
            summary: Summary::default(),
            names_outputs: false,
        }))
    }

    pub fn naming_outputs(mut self) -> Self {
        self.0.get_mut().names_outputs = true;
        self
    }

    /// Each task has a bar of its own.
    pub fn start_task(&self) {
        let mut listener = self.0.borrow_mut();
        listener.progress = Progress::new(None, true);
        listener.start = Instant::now();
    }

    pub fn tell(&self, event: Event) {
        self.0.borrow_mut().hear(event);
    }

    pub fn finish(self) -> Result<Summary, Failure> {
        let Listener {
            progress,
            report,
            summary,
            ..
        } = self.0.into_inner();
        drop(progress);
        report.finish()?;
        Ok(summary)
    }
}

impl Listener {
    fn hear(&mut self, event: Event) {
        match event {
            Event::Progress { done, total } => self.progress.show(self.start, done, total),
            Event::Detected(detection) => self
                .progress
                .suspend(|| progress::tell_detected(Some(&detection))),
            Event::Warning { path, warning } => {
                let remedy = match warning {
                    Warning::Unproven => ", or run once with --settle to keep it",
                    Warning::Orphaned if self.names_outputs => ", or give --prune",
                    _ => "",
                };
                self.progress
                    .suspend(|| log::warn!("{}: {warning}{remedy}", path.display()));
            }
            Event::Finished(outcome) => self.add(outcome),
            Event::Failed(error) => {
                self.summary.failed += 1;
                self.tell_error(Failure::from(error));
            }
            Event::LeftOut(cause) => self.summary.add_left_out(cause),
        }
    }

    fn add(
        &mut self,
        Outcome {
            name,
            output,
            state,
            repairs,
            review_rows,
            access,
        }: Outcome,
    ) {
        self.summary.add(&output, state);
        let path = output.display();
        match state {
            State::Stale(cause) => {
                self.tell_error(format_args!("{path}: {cause}; {}", remedy(cause)))
            }
            State::Pruned => self
                .progress
                .suspend(|| progress::alert(format_args!("removed {path}"))),
            State::UpToDate if name.is_none() && !self.names_outputs => {
                progress::tell(format_args!("{path} is up to date"));
            }
            _ => {}
        }
        self.report.restrict(access);
        let file = if self.names_outputs {
            Some(output.as_path())
        } else {
            name.as_deref()
        };
        self.report.add(file, &repairs, review_rows);
    }

    fn tell_error(&self, message: impl std::fmt::Display) {
        // The exit status says it too.
        let _ = self
            .progress
            .suspend(|| writeln!(stderr(), "neroli: {message}"));
    }
}

fn remedy(cause: Staleness) -> &'static str {
    match cause {
        Staleness::SetAside => {
            "correct the passage that replaced it, or accept that with `neroli sync --settle`"
        }
        Staleness::Orphaned => {
            "run `neroli sync --prune`, or remove it yourself if a person has changed it"
        }
        _ => "run `neroli sync`",
    }
}
