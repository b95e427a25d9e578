//! The arguments of `neroli models`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use neroli_hub::Language;

use super::Store;

#[derive(Args)]
pub struct Models {
    #[command(subcommand)]
    pub command: ModelsCommand,
    #[command(flatten)]
    pub store: Store,
    /// Print a JSON array
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum ModelsCommand {
    /// List the installed models
    List {
        /// List those that the registry offers instead
        #[arg(short, long)]
        available: bool,
        /// Only those that the registry has replaced
        #[arg(long, conflicts_with = "available")]
        outdated: bool,
        /// Only those that read this language
        #[arg(short, long, value_name = "LANG")]
        from: Option<Language>,
        /// Only those that write this language
        #[arg(short, long, value_name = "LANG")]
        to: Option<Language>,
    },
    /// Install models for later use
    Download(Selection),
    /// Write models and their list into a folder, for a web page or other machines to load them from
    Mirror {
        /// The mirror's folder; the models that it has already stay
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
        #[command(flatten)]
        selection: Selection,
    },
    /// Replace installed models that are out of date
    Update {
        /// Names from `neroli models list`, or pairs such as de-en [default: all]
        #[arg(value_name = "MODEL")]
        names: Vec<String>,
    },
    /// Describe models, or those that a pair would use
    Info(Selection),
    /// Delete models that Neroli installed
    Remove {
        /// Names from `neroli models list`, or pairs such as de-en
        #[arg(value_name = "MODEL", required = true)]
        names: Vec<String>,
    },
    /// Check that installed models are unchanged and load
    Verify {
        /// Names from `neroli models list`, or pairs such as de-en [default: all]
        #[arg(value_name = "MODEL")]
        names: Vec<String>,
    },
}

#[derive(Args)]
pub struct Selection {
    /// Names from `neroli models list --available`, or pairs such as de-fr
    #[arg(value_name = "MODEL", required_unless_present = "to", conflicts_with_all = ["from", "to"])]
    pub names: Vec<String>,
    /// The source language of a pair
    #[arg(short, long, value_name = "LANG", requires = "to")]
    pub from: Option<Language>,
    /// The target language of a pair
    #[arg(short, long, value_name = "LANG", requires = "from")]
    pub to: Option<Language>,
}
