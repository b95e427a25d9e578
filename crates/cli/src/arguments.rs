//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use clap::{Args, Parser, Subcommand, ValueEnum};
use log::LevelFilter;
use neroli::{Bundle, Config, MAX_BEAM_SIZE, Model, Route, Service, ServiceBuilder, SplitMode};
use neroli_hub::{Hub, HubBuilder, Language, ModelInfo};

use crate::failure::Failure;
use crate::progress;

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
    /// List, download, check and remove models
    Models(Models),
    /// Print a script that completes this program's arguments in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args, Default)]
pub struct Translate {
    /// The text to translate [default: standard input]
    #[arg(conflicts_with = "input")]
    pub text: Option<OsString>,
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
    /// The source language, as a code or an English name [default: auto, which detects it]
    #[arg(short, long, value_name = "LANG", value_parser = source)]
    pub from: Option<Source>,
    /// The target language; models that are missing are downloaded
    #[arg(short, long, value_name = "LANG", required_unless_present = "model")]
    pub to: Option<Language>,
    #[command(flatten)]
    pub store: Store,
    /// A model's folder or decoder config; give two to pivot
    #[arg(short, long, value_name = "PATH")]
    #[arg(conflicts_with_all = ["from", "to", "models_dir", "registry", "architecture"])]
    pub model: Vec<PathBuf>,
    /// For a --model that writes several languages, the code in its token: por for >>por<<
    #[arg(long, value_name = "CODE", requires = "model")]
    pub target_token: Option<String>,
    /// Worker threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = from_one_to(1024))]
    pub threads: Option<usize>,
}

#[derive(Clone)]
pub enum Source {
    Auto,
    Given(Language),
}

/// Where models are kept, and where they come from.
#[derive(Args, Default)]
pub struct Store {
    /// The models folder [default: $NEROLI_MODELS, else in the platform's data folder]
    #[arg(long, value_name = "DIR", global = true)]
    models_dir: Option<PathBuf>,
    /// A mirror or another list of models [default: $NEROLI_REGISTRY, else Mozilla's]
    #[arg(long, value_name = "URL|DIR", global = true)]
    registry: Option<String>,
    /// Use only models of this kind, such as tiny, base-memory or base [default: the released one]
    #[arg(long, value_name = "NAME", global = true)]
    architecture: Option<String>,
    /// Never use the network
    #[arg(long, global = true)]
    offline: bool,
}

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
        /// Only those that read this language
        #[arg(short, long, value_name = "LANG")]
        from: Option<Language>,
        /// Only those that write this language
        #[arg(short, long, value_name = "LANG")]
        to: Option<Language>,
    },
    /// Install models for later use
    Download(Selection),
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

fn source(text: &str) -> Result<Source, neroli_hub::Error> {
    if text.eq_ignore_ascii_case("auto") { Ok(Source::Auto) } else { text.parse().map(Source::Given) }
}

impl Arguments {
    /// Parses the command line, where a text may start with "- " as the item of a list does.
    pub fn from_words(mut words: Vec<OsString>) -> Self {
        // Allowing every leading hyphen would translate a mistyped option instead of reporting it.
        if !words.iter().any(|word| word == "--")
            && let Some(at) = words.iter().position(|word| word.as_encoded_bytes().starts_with(b"- "))
        {
            let text = words.remove(at);
            words.extend(["--".into(), text]);
        }
        Self::parse_from(words)
    }
}

impl Store {
    pub fn hub(&self) -> Result<Hub, Failure> {
        let builder = Hub::builder().offline(self.offline).on_progress(progress::downloads());
        let builder = self.models_dir.iter().fold(builder, HubBuilder::models_dir);
        let builder = self.registry.iter().fold(builder, HubBuilder::registry);
        Ok(self.architecture.iter().fold(builder, HubBuilder::architecture).build()?)
    }

    pub fn allows(&self, model: &ModelInfo) -> bool {
        let built = model.architecture.as_deref().unwrap_or_default();
        self.architecture.as_ref().is_none_or(|wanted| wanted.eq_ignore_ascii_case(built))
    }
}

impl Engine {
    /// It is `None` if the text needs no translation. `detect` is called only if the source language is not given.
    pub fn route(
        &self,
        detect: impl FnOnce(&Hub) -> Result<Option<Language>, Failure>,
    ) -> Result<Option<Route>, Failure> {
        if let Some(to) = &self.to {
            let hub = self.store.hub()?;
            let from = match &self.from {
                Some(Source::Given(from)) => Some(from.clone()),
                Some(Source::Auto) | None => detect(&hub)?,
            };
            return Ok(hub.route(from.as_ref().unwrap_or(to), to)?);
        }
        let last = |path| {
            let config = self.target_token.iter().fold(Config::open(path)?, Config::target_token);
            Model::new(&config, Bundle::new())
        };
        match self.model.as_slice() {
            [only] => Ok(Some(last(only)?.into())),
            [first, second] => Ok(Some(Route::pivot(&Model::open(first)?, &last(second)?))),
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
        let engine = Engine { model: vec![config.clone()], threads: Some(self.cpu_threads), ..Engine::default() };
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
