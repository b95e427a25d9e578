//! The arguments of `neroli translate`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use encoding_rs::Encoding;
use neroli::{MAX_BEAM_SIZE, SplitMode};

use super::{Engine, from_one_to};

#[derive(Args, Default)]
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
    /// The input's format [default: by the extension of the input file, else text]
    #[arg(long, ignore_case = true)]
    pub format: Option<Format>,
    /// The encoding of input without a byte-order mark; the output is UTF-8 [default: utf-8]
    #[arg(long, value_name = "NAME", value_parser = encoding, conflicts_with = "text")]
    pub encoding: Option<&'static Encoding>,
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

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    #[value(alias = "txt")]
    Text,
    Html,
    #[value(alias = "md")]
    Markdown,
    Srt,
    #[value(alias = "webvtt")]
    Vtt,
    #[value(alias = "pot")]
    Po,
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

impl From<Format> for neroli::Format {
    fn from(format: Format) -> Self {
        match format {
            Format::Text => Self::Text,
            Format::Html => Self::Html,
            Format::Markdown => Self::Markdown,
            Format::Srt => Self::Srt,
            Format::Vtt => Self::Vtt,
            Format::Po => Self::Po,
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

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    // People write cp1252 as cp-1252, and latin1 as latin-1 or latin_1.
    let spellings = [label.to_owned(), label.replace('_', "-"), label.replace(['-', '_'], "")];
    let found = spellings.iter().find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()));
    found.ok_or("give a name that browsers know, such as windows-1252, iso-8859-2, koi8-r, shift_jis, gbk or utf-16le")
}
