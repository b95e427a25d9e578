//! The arguments of `neroli translate`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use neroli::{Format, MAX_BEAM_SIZE, SplitMode};
use neroli_hub::Encoding;
use neroli_project::{GlossaryFile, MemoryFiles, Mode, Patterns, Policy, Settings};

use super::{Engine, from_one_to};
use crate::failure::Failure;

#[derive(Args, Default)]
#[command(after_long_help = list_of_formats())]
pub struct Translate {
    /// The text to translate [default: standard input]
    #[arg(conflicts_with = "input")]
    pub text: Option<OsString>,
    /// Read this file, or every file in this folder
    #[arg(short, long, value_name = "PATH")]
    pub input: Option<PathBuf>,
    /// Write this file or folder; a file appears once it is complete [default: standard output]
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub engine: Engine,
    /// The input's format [default: by the file's extension and content, else text]
    #[arg(long, ignore_case = true, value_parser = formats())]
    pub format: Option<Format>,
    /// In CSV, TSV and workbooks, translate only these columns: their headers, or their numbers from 1
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub columns: Vec<String>,
    /// In a file of messages, leave the values of these keys: last names such as slug, or paths such as 'menu.*.icon'
    #[arg(long, value_name = "KEYS", value_delimiter = ',')]
    pub skip_keys: Vec<String>,
    /// A TrueType or OpenType font, for a PDF in a script other than Latin, Greek and Cyrillic. It may be repeated
    #[arg(long, value_name = "FILE")]
    pub font: Vec<PathBuf>,
    /// In a folder, translate only the files that match, even CSV, JSON and other messages; the others are copied
    #[arg(long, value_name = "GLOB", requires = "input")]
    pub include: Vec<String>,
    /// In a folder, copy the files that match instead of translating them
    #[arg(long, value_name = "GLOB", requires = "input")]
    pub exclude: Vec<String>,
    /// In a folder, neither translate nor copy the files that match
    #[arg(long, value_name = "GLOB", requires = "input")]
    pub skip: Vec<String>,
    /// Translate only what changed since the last run, and keep what a person corrected in the output
    #[arg(long, requires = "input", requires = "output", conflicts_with = "json")]
    pub update: bool,
    /// Translate everything, and replace an output even if a person has changed it
    #[arg(long, requires = "output")]
    pub overwrite: bool,
    /// Accept the output as a person left it: the corrections that were set aside are dealt with, and a copy or an
    /// office document that they changed is up to date
    #[arg(long, requires = "update", conflicts_with = "overwrite")]
    pub settle: bool,
    /// Go on without options that the output was made with, such as its --glossary
    #[arg(long, requires = "output")]
    pub drop_options: bool,
    /// The encoding of input without a byte-order mark; the output is UTF-8 [default: utf-8]
    #[arg(long, value_name = "NAME", conflicts_with = "text")]
    pub encoding: Option<Encoding>,
    /// Give the model's own output: protect no addresses, numbers or rare characters, and mend nothing
    #[arg(long)]
    pub raw: bool,
    /// Fixed translations and terms to leave alone, as two columns of CSV or TSV
    #[arg(long, value_name = "FILE")]
    pub glossary: Option<PathBuf>,
    /// Sentences that people have translated, as TMX, XLIFF, PO or two columns; similar ones steer the model. It may be
    /// repeated, and later files count for more
    #[arg(long, value_name = "FILE")]
    pub memory: Vec<PathBuf>,
    /// Also write each sentence beside its translation, as XLIFF (.xlf) or TMX (.tmx), to correct and give as --memory
    #[arg(long, value_name = "FILE", conflicts_with = "update")]
    pub bilingual: Option<PathBuf>,
    /// Write an HTML page of each sentence that this run translates, beside its source, to review from
    #[arg(long, value_name = "FILE", conflicts_with = "raw")]
    pub report: Option<PathBuf>,
    /// What line ends in plain text mean [default: the config's mode, else paragraph]
    #[arg(long, value_name = "MODE", ignore_case = true)]
    pub split: Option<Split>,
    /// Sentences to remember, so that repeats are free; 0 turns the cache off [default: 4096]
    #[arg(long, value_name = "N")]
    pub cache_size: Option<usize>,
    /// Hypotheses to keep while searching [default: the config's, else 1]
    #[arg(long, value_name = "N", value_parser = from_one_to(MAX_BEAM_SIZE))]
    pub beam_size: Option<usize>,
    /// Score the whole vocabulary, as Firefox does: slower, and now and then better
    #[arg(long)]
    pub no_shortlist: bool,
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

impl Translate {
    pub fn input_path(&self) -> Option<&Path> {
        self.input.as_deref().filter(|&path| path != "-")
    }

    pub fn output_path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|&path| path != "-")
    }

    pub fn settings(&self) -> Result<Settings, Failure> {
        Ok(Settings {
            glossary: self
                .glossary
                .as_deref()
                .map(GlossaryFile::read)
                .transpose()?,
            memory: MemoryFiles::read(&self.memory)?,
            beam_size: self.beam_size,
            raw: self.raw,
            no_shortlist: self.no_shortlist,
            split: self.split.map(SplitMode::from),
            format: self.format,
            encoding: self.encoding,
            columns: self.columns.clone(),
            skipped_keys: self.skip_keys.clone(),
            fonts: neroli_project::FontFile::read_all(&self.font)?,
            locale_prefix: None,
            target_token: self.engine.target_token.clone(),
        })
    }

    pub fn patterns(&self) -> Patterns {
        Patterns {
            include: self.include.clone(),
            exclude: self.exclude.clone(),
            skip: self.skip.clone(),
        }
    }

    pub fn policy(&self) -> Policy {
        let mode = match (self.update, self.overwrite) {
            (false, false) => Mode::Plain,
            (false, true) => Mode::Overwrite,
            (true, false) => Mode::Update,
            (true, true) => Mode::Restart,
        };
        Policy {
            mode,
            drops_settings: self.drop_options,
            settles: self.settle,
            prunes: false,
            gives_review_rows: self.needs_review_rows(),
        }
    }

    pub fn needs_review_rows(&self) -> bool {
        self.report.is_some() || self.bilingual.is_some()
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Split {
    /// Each line is split into sentences
    Paragraph,
    /// Each line is one sentence
    Sentence,
    /// A paragraph runs to the next blank line
    Wrapped,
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

fn formats() -> impl TypedValueParser<Value = Format> {
    let value = |format: Format| PossibleValue::new(format.name()).aliases(format.aliases());
    PossibleValuesParser::new(Format::all().map(value)).try_map(move |given| {
        Format::all()
            .find(|&format| value(format).matches(&given, true))
            .ok_or("there is no such format")
    })
}

fn list_of_formats() -> String {
    let mut list = "Formats:".to_owned();
    for format in Format::all() {
        list += &format!("\n  {:<12}{}", format.name(), format.description());
        if !format.extensions().is_empty() {
            list += &format!(" (.{})", format.extensions().join(", ."));
        }
    }
    list
}
