//! The command line.

use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use clap::{Args, Parser, Subcommand, ValueEnum};
use log::LevelFilter;
use neroli::{MAX_BEAM_SIZE, Model, Route, Service, ServiceBuilder, SplitMode};

use crate::failure::Failure;

/// Private, on-device machine translation with the models of Firefox Translations
#[derive(Parser)]
#[command(name = "neroli", version, arg_required_else_help = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// How much to log on stderr; the text is never logged
    #[arg(long, global = true, value_name = "LEVEL", default_value = "warn", ignore_case = true)]
    pub log_level: LogLevel,
    #[command(flatten, next_help_heading = "Bergamot's command line")]
    pub bergamot: Bergamot,
}

#[derive(Subcommand)]
pub enum Command {
    /// Translate text, a file or standard input
    Translate(Translate),
    /// Measure a model's speed and memory on this machine
    Bench(Bench),
}

#[derive(Args, Default)]
pub struct Translate {
    /// The text to translate [default: standard input]
    #[arg(conflicts_with = "input")]
    pub text: Option<std::ffi::OsString>,
    /// Read this file
    #[arg(short, long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// Write this file, once all of it is translated [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub engine: Engine,
    /// The input's format [default: by the extension of the input file, else text]
    #[arg(long, ignore_case = true)]
    pub format: Option<Format>,
    /// Give the model's own output: protect no addresses, numbers or rare characters, and mend nothing
    #[arg(long)]
    pub raw: bool,
    /// Fixed translations and terms to leave alone, as two columns of CSV or TSV
    #[arg(long, value_name = "FILE")]
    pub glossary: Option<PathBuf>,
    /// What line ends in plain text mean [default: the config's mode, else paragraph]
    #[arg(long, value_name = "MODE", ignore_case = true)]
    pub split: Option<Split>,
    /// Sentences to remember, so that repeats are free; 0 turns the cache off [default: 4096]
    #[arg(long, value_name = "N")]
    pub cache_size: Option<usize>,
    /// Hypotheses to keep while searching [default: the config's, else 1]
    #[arg(long, value_name = "N", value_parser = from_one_to(MAX_BEAM_SIZE))]
    pub beam_size: Option<usize>,
    /// Print one JSON object with both texts, their sentences and their tokens
    #[arg(long)]
    pub json: bool,
    /// Add to the JSON which source tokens each target token came from
    #[arg(long, requires = "json")]
    pub alignments: bool,
    /// Add word and sentence quality scores to the JSON
    #[arg(long, requires = "json")]
    pub quality: bool,
    /// Add this many other translations to the JSON
    #[arg(long, value_name = "N", requires = "json", value_parser = from_one_to(MAX_BEAM_SIZE - 1))]
    pub alternatives: Option<usize>,
}

#[derive(Args)]
pub struct Bench {
    /// Text in the model's source language, one sentence a line [default: built-in English]
    #[arg(short, long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    #[command(flatten)]
    pub engine: Engine,
    /// Print the figures as JSON
    #[arg(long)]
    pub json: bool,
}

/// What translates.
#[derive(Args, Default)]
pub struct Engine {
    /// A model's folder or decoder config; give two to pivot
    #[arg(short, long, value_name = "PATH", required = true)]
    pub model: Vec<PathBuf>,
    /// Worker threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = from_one_to(1024))]
    pub threads: Option<usize>,
}

#[derive(Args)]
pub struct Bergamot {
    /// Translate standard input with the first of these decoder configs
    #[arg(long, value_name = "FILE", num_args = 1..)]
    model_config_paths: Vec<PathBuf>,
    /// Worker threads
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = from_one_to(1024), requires = "model_config_paths")]
    cpu_threads: usize,
    /// Sentences to remember
    #[arg(long, value_name = "N", default_value_t = 0, requires = "model_config_paths")]
    cache_size: usize,
    /// Print what this program was built for, on stderr
    #[arg(long)]
    pub build_info: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    #[value(alias = "txt")]
    Text,
    Html,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Split {
    /// Each line is split into sentences
    Paragraph,
    /// Each line is one sentence
    Sentence,
    /// A paragraph runs to the next blank line
    #[value(alias = "wrapped_text")]
    Wrapped,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum LogLevel {
    Trace,
    Debug,
    Info,
    #[value(alias = "warning")]
    Warn,
    #[value(alias = "err", alias = "critical")]
    Error,
    Off,
}

fn from_one_to(most: usize) -> RangedU64ValueParser<usize> {
    (1..=most as u64).into()
}

impl Engine {
    pub fn route(&self) -> Result<Route, Failure> {
        match self.model.as_slice() {
            [only] => Ok(Model::open(only)?.into()),
            [first, second] => Ok(Route::pivot(&Model::open(first)?, &Model::open(second)?)),
            _ => Err(Failure::Usage("give --model once, or twice to pivot".to_owned())),
        }
    }

    pub fn service(&self) -> ServiceBuilder {
        self.threads.into_iter().fold(Service::builder(), ServiceBuilder::workers)
    }
}

impl Bergamot {
    pub fn into_translate(self) -> Result<Translate, Failure> {
        let Some(config) = self.model_config_paths.first() else {
            return Err(Failure::Usage("give a command, such as `translate`".to_owned()));
        };
        let engine = Engine { model: vec![config.clone()], threads: Some(self.cpu_threads) };
        Ok(Translate { engine, cache_size: Some(self.cache_size), ..Translate::default() })
    }
}

impl From<Format> for neroli::Format {
    fn from(format: Format) -> Self {
        match format {
            Format::Text => Self::Text,
            Format::Html => Self::Html,
        }
    }
}

impl From<Split> for SplitMode {
    fn from(split: Split) -> Self {
        match split {
            Split::Paragraph => Self::Paragraph,
            Split::Sentence => Self::Sentence,
            Split::Wrapped => Self::Wrapped,
        }
    }
}

impl From<LogLevel> for LevelFilter {
    fn from(level: LogLevel) -> Self {
        match level {
            LogLevel::Trace => Self::Trace,
            LogLevel::Debug => Self::Debug,
            LogLevel::Info => Self::Info,
            LogLevel::Warn => Self::Warn,
            LogLevel::Error => Self::Error,
            LogLevel::Off => Self::Off,
        }
    }
}
