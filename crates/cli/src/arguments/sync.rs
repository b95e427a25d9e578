//! The arguments of `neroli sync`.

use std::path::PathBuf;

use clap::Args;
use neroli_project::{Mode, Policy};

use super::{Store, from_one_to};

#[derive(Args)]
pub struct Sync {
    /// Write nothing, and fail if an output is stale or missing, or a correction was set aside
    #[arg(long, conflicts_with_all = ["settle", "report"])]
    pub check: bool,
    /// Remove the outputs of deleted sources, unless a person has changed them
    #[arg(long)]
    pub prune: bool,
    /// Accept the outputs as a person left them: the corrections that were set aside are dealt with, and the copies
    /// and office documents that they changed are up to date
    #[arg(long)]
    pub settle: bool,
    /// Write an HTML page of each sentence that this run translates, beside its source, to review from
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
    #[command(flatten)]
    pub store: Store,
    /// Worker threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = from_one_to(1024))]
    pub threads: Option<usize>,
    /// Sentences to remember, so that repeats are free; 0 turns the cache off [default: 4096]
    #[arg(long, value_name = "N")]
    pub cache_size: Option<usize>,
}

impl Sync {
    pub fn policy(&self) -> Policy {
        let mode = if self.check {
            Mode::Check
        } else {
            Mode::Update
        };
        // What `neroli.toml` leaves out was not forgotten on one command line.
        Policy {
            mode,
            drops_settings: true,
            settles: self.settle,
            prunes: self.prune,
            gives_review_rows: self.report.is_some(),
        }
    }
}
