//! The arguments of the commands that make a memory or a glossary.

use std::path::PathBuf;

use clap::Args;

use super::Engine;

#[derive(Args)]
pub struct Align {
    /// The document
    pub source: PathBuf,
    /// A person's translation of it, in any format
    pub translation: PathBuf,
    /// The memory to write, as TMX (.tmx) or XLIFF (.xlf)
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Replace the output if it exists
    #[arg(long)]
    pub overwrite: bool,
    #[command(flatten)]
    pub engine: Engine,
}

#[derive(Args)]
pub struct Terms {
    /// The document
    pub input: PathBuf,
    /// The glossary to write, as CSV, or as TSV if it is called .tsv [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Replace the output if it exists
    #[arg(long)]
    pub overwrite: bool,
    #[command(flatten)]
    pub engine: Engine,
}
