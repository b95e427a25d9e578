//! The arguments of `neroli serve`.

use std::path::PathBuf;

use clap::Args;
use neroli_server::{Host, UrlPrefix};

use super::{Store, from_one_to};

#[derive(Args)]
pub struct Serve {
    /// The address to listen on; 0.0.0.0 opens the server to the network
    #[arg(long, default_value = "127.0.0.1")]
    pub host: String,
    /// The port to listen on; 0 takes a free one
    #[arg(long, default_value_t = 5000)]
    pub port: u16,
    /// The path that a proxy puts before the routes, such as /translation
    #[arg(long, value_name = "PATH")]
    pub url_prefix: Option<UrlPrefix>,
    /// A name by which clients or a proxy call this server, such as translate.example.org
    #[arg(
        long,
        value_name = "NAME",
        env = "NEROLI_ALLOWED_HOSTS",
        value_delimiter = ','
    )]
    pub allow_host: Vec<Host>,
    #[command(flatten)]
    pub store: Store,
    /// Let a request download a model that is missing
    #[arg(long, conflicts_with = "offline")]
    pub allow_download: bool,
    /// Demand one of these keys
    #[arg(
        long,
        value_name = "KEY",
        env = "NEROLI_API_KEYS",
        value_delimiter = ',',
        hide_env_values = true
    )]
    pub api_key: Vec<String>,
    /// Demand one of the keys in this file, which has `KEY` or `KEY # LABEL` on each line
    #[arg(long, value_name = "FILE")]
    pub api_keys_file: Option<PathBuf>,
    /// Terms for all requests of a pair, as in en-de=terms.csv; the file's name or header may give the pair
    #[arg(long, value_name = "[PAIR=]FILE")]
    pub glossary: Vec<PathBuf>,
    /// People's translations for all requests between two languages; the file or its name may give the pair
    #[arg(long, value_name = "[PAIR=]FILE")]
    pub memory: Vec<PathBuf>,
    /// Where clients' glossaries are kept [default: in the platform's data folder]
    #[arg(long, value_name = "DIR", env = "NEROLI_GLOSSARIES")]
    pub glossaries_dir: Option<PathBuf>,
    /// Worker threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = from_one_to(1024))]
    pub threads: Option<usize>,
    /// Sentences to remember; 0 turns the cache off [default: 4096]
    #[arg(long, value_name = "N")]
    pub cache_size: Option<usize>,
    /// Score the whole vocabulary, as Firefox does, unless a request says `shortlist=true`
    #[arg(long)]
    pub no_shortlist: bool,
    /// Idle models are unloaded once all the loaded ones pass this size
    #[arg(
        long,
        value_name = "MIB",
        default_value_t = 1024,
        help_heading = "Limits"
    )]
    pub memory_budget: u32,
    /// The largest request body
    #[arg(long, value_name = "KIB", default_value_t = 10_240, value_parser = from_one_to(256 << 10), help_heading = "Limits")]
    pub max_body: usize,
    /// The longest text in `q`
    #[arg(long, value_name = "CHARACTERS", default_value_t = 1_000_000, value_parser = from_one_to(256 << 20), help_heading = "Limits")]
    pub max_text: usize,
    /// The most requests at a time
    #[arg(long, value_name = "N", default_value_t = 1024, value_parser = from_one_to(1 << 20), help_heading = "Limits")]
    pub max_queue: usize,
    /// How long a client may take to send its headers, and then its body
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = from_one_to(86_400), help_heading = "Limits")]
    pub read_timeout: usize,
}
