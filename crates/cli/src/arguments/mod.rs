//! The command line.

mod engine;
mod learn;
mod models;
mod native;
mod serve;
mod sync;
mod translate;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use clap::{Args, Parser, Subcommand, ValueEnum};
pub use engine::{Engine, Store, service};
pub use learn::{Align, Terms};
use log::LevelFilter;
pub use models::{Models, ModelsCommand, Selection};
pub use native::NativeMessaging;
pub use serve::Serve;
pub use sync::Sync;
pub use translate::Translate;

use crate::failure::Failure;

/// Private, on-device machine translation with the models of Firefox Translations
#[derive(Parser)]
#[command(name = "neroli", version, arg_required_else_help = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// How much to log on stderr; only a warning about a correction quotes text
    #[arg(
        long,
        global = true,
        value_name = "LEVEL",
        default_value = "warn",
        ignore_case = true
    )]
    pub log_level: LogLevel,
    #[command(flatten, next_help_heading = "Bergamot's command line")]
    pub bergamot: Bergamot,
}

#[derive(Subcommand)]
pub enum Command {
    /// Translate text, a file, a folder or standard input
    Translate(Box<Translate>),
    /// Bring the translations that neroli.toml names up to date
    Sync(Sync),
    /// Make a translation memory from a document and its translation
    Align(Align),
    /// Draft a glossary of the terms that a document defines or repeats
    Terms(Terms),
    /// Serve a web page, and the APIs of LibreTranslate and DeepL
    Serve(Serve),
    /// Translate for a browser's extension, in translateLocally's protocol
    NativeMessaging(NativeMessaging),
    /// Measure a model's speed and memory on this machine
    Bench(Bench),
    /// List, download, check and remove models
    Models(Models),
    /// Print a script that completes this program's arguments in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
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

#[derive(Args)]
pub struct Bergamot {
    /// Translate standard input with the first of these decoder configs
    #[arg(long, value_name = "FILE", num_args = 1..)]
    model_config_paths: Vec<PathBuf>,
    /// Worker threads
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = from_one_to(1024), requires = "model_config_paths")]
    cpu_threads: usize,
    /// Sentences to remember
    #[arg(
        long,
        value_name = "N",
        default_value_t = 0,
        requires = "model_config_paths"
    )]
    cache_size: usize,
    /// Print what this program was built for, on stderr
    #[arg(long)]
    pub build_info: bool,
}

// The aliases are the levels of Bergamot's command line.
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

impl Arguments {
    /// Parses the command line, where a text may start with "- " as the item of a list does.
    pub fn from_words(mut words: Vec<OsString>) -> Self {
        // translateLocally's clients start it so.
        if let Some(first) = words
            .get_mut(1)
            .filter(|first| *first == "-p" || *first == "--plugin")
        {
            *first = "native-messaging".into();
        }
        // Allowing every leading hyphen would translate a mistyped option instead of reporting it.
        if !words.iter().any(|word| word == "--")
            && let Some(at) = words
                .iter()
                .position(|word| word.as_encoded_bytes().starts_with(b"- "))
        {
            let text = words.remove(at);
            words.extend(["--".into(), text]);
        }
        Self::parse_from(words)
    }
}

impl Bergamot {
    pub fn into_translate(self) -> Result<Translate, Failure> {
        let Some(config) = self.model_config_paths.first() else {
            return Err(Failure::Usage(
                "give a command, such as `translate`".to_owned(),
            ));
        };
        let engine = Engine {
            model: vec![config.clone()],
            threads: Some(self.cpu_threads),
            ..Engine::default()
        };
        Ok(Translate {
            engine,
            cache_size: Some(self.cache_size),
            ..Translate::default()
        })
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
