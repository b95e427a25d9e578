//! A model's settings, and the paths of its files.

mod folder;
mod yaml;

use std::path::{Path, PathBuf};

use neroli_engine::{MAX_SOURCE_TOKENS, TextLimits};
use neroli_text::SplitMode;

use crate::{Error, MAX_BEAM_SIZE, Result};

/// How a [`Model`](crate::Model) searches and splits, and where the files are that its bundle lacks.
///
/// ```
/// use neroli::Config;
///
/// let typed = Config::new().beam_size(4).normalize(0.6);
/// let parsed = Config::from_yaml("beam-size: 4\nnormalize: 0.6\nmax-length-factor: 2.5")?;
/// assert_eq!(typed, parsed);
/// # Ok::<(), neroli::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Config {
    pub(crate) paths: Paths,
    pub(crate) ensemble_weights: Vec<f32>,
    pub(crate) shortlist_limits: TextLimits,
    pub(crate) beam_size: usize,
    pub(crate) normalize: f32,
    pub(crate) word_penalty: f32,
    pub(crate) max_length_factor: f32,
    pub(crate) max_length_break: usize,
    pub(crate) allow_unknown: bool,
    pub(crate) split: SplitMode,
    pub(crate) languages: Option<(String, String)>,
    pub(crate) target_token: Option<String>,
    pub(crate) precision: Precision,
    pub(crate) kernel: Option<String>,
}

/// The arithmetic of a model's products.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precision {
    /// That of the model file.
    #[default]
    AsStored,
    /// Int8. A float file is quantised at load, which makes it several times faster and smaller.
    Int8,
    /// Float. An int8 file is refused.
    Float,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Paths {
    pub weights: Vec<PathBuf>,
    /// One that both languages share, or the source's and the target's.
    pub vocabularies: Vec<PathBuf>,
    /// Likewise, or none.
    pub piece_lists: Vec<PathBuf>,
    pub shortlist: Option<PathBuf>,
    pub quality_model: Option<PathBuf>,
    pub prefixes: Option<PathBuf>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            paths: Paths::default(),
            ensemble_weights: Vec::new(),
            shortlist_limits: TextLimits::default(),
            beam_size: 1,
            normalize: 1.0,
            word_penalty: 0.0,
            max_length_factor: 2.5,
            max_length_break: 128,
            allow_unknown: false,
            split: SplitMode::Paragraph,
            languages: None,
            target_token: None,
            precision: Precision::AsStored,
            kernel: None,
        }
    }
}

impl Config {
    /// The settings that Bergamot's models are released with, and no paths.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads a Marian or Bergamot decoder config. Its paths are relative to the working directory.
    pub fn from_yaml(yaml: &str) -> Result<Self> {
        let mut config = yaml::parse(yaml, "the config", Path::new(""))?;
        let weights = config.paths.weights.first();
        config.languages = weights.and_then(|path| folder::languages_of_file(path));
        Ok(config)
    }

    /// Reads a decoder config file, or a folder with a config or with bare model files.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        folder::open(path.as_ref())
    }

    /// Adds the path of a model file. Several make an ensemble.
    pub fn weights_path(mut self, path: impl Into<PathBuf>) -> Self {
        self.paths.weights.push(path.into());
        self
    }

    /// Sets the paths of the two vocabularies. Give the same path twice if the languages share one.
    pub fn vocabulary_paths(
        mut self,
        source: impl Into<PathBuf>,
        target: impl Into<PathBuf>,
    ) -> Self {
        self.paths.vocabularies = vec![source.into(), target.into()];
        self.paths.vocabularies.dedup();
        self
    }

    /// Sets the path of the lexical shortlist.
    pub fn shortlist_path(mut self, path: impl Into<PathBuf>) -> Self {
        self.paths.shortlist = Some(path.into());
        self
    }

    /// Sets the path of the quality model.
    pub fn quality_model_path(mut self, path: impl Into<PathBuf>) -> Self {
        self.paths.quality_model = Some(path.into());
        self
    }

    /// Sets the path of a list of non-breaking prefixes.
    pub fn prefixes_path(mut self, path: impl Into<PathBuf>) -> Self {
        self.paths.prefixes = Some(path.into());
        self
    }

    /// Sets the weight of each member of an ensemble. The default is 1 each.
    pub fn ensemble_weights(mut self, weights: impl Into<Vec<f32>>) -> Self {
        self.ensemble_weights = weights.into();
        self
    }

    /// Sets the width of the beam for requests that do not choose one. The default is 1, greedy search.
    pub fn beam_size(mut self, size: usize) -> Self {
        self.beam_size = size;
        self
    }

    /// A beam ranks translations by `(log-probability − word penalty · length) / length^exponent`. The default is 1.
    pub fn normalize(mut self, exponent: f32) -> Self {
        self.normalize = exponent;
        self
    }

    /// Sets what each token costs when a beam ranks translations. The default is 0.
    pub fn word_penalty(mut self, penalty: f32) -> Self {
        self.word_penalty = penalty;
        self
    }

    /// Sets the most target tokens for each source token. The default is 2.5.
    pub fn max_length_factor(mut self, factor: f32) -> Self {
        self.max_length_factor = factor;
        self
    }

    /// Sets the length in tokens, from 2 to 1,024, past which a sentence is cut into parts. The default is 128.
    pub fn max_length_break(mut self, tokens: usize) -> Self {
        self.max_length_break = tokens;
        self
    }

    /// Lets the model write its unknown token.
    pub fn allow_unknown(mut self, allowed: bool) -> Self {
        self.allow_unknown = allowed;
        self
    }

    /// Sets what line ends mean, for requests that do not say.
    pub fn split(mut self, mode: SplitMode) -> Self {
        self.split = mode;
        self
    }

    /// Sets the codes of the two languages, which choose the abbreviations, the form of amounts, and the spacing between
    /// sentences.
    ///
    /// [`Config::open`] takes them from names such as `model.enpt.intgemm.alphas.bin` and `en-pt/`.
    /// [`Config::from_yaml`] takes them from such a file's name.
    pub fn languages(mut self, source: impl Into<String>, target: impl Into<String>) -> Self {
        self.languages = Some((source.into(), target.into()));
        self
    }

    /// Chooses the language of a model that writes several, by the code in its token: `por` for `>>por<<`.
    ///
    /// A line that starts with such a token chooses for itself.
    pub fn target_token(mut self, code: impl Into<String>) -> Self {
        self.target_token = Some(code.into());
        self
    }

    /// Sets the arithmetic of the products.
    pub fn precision(mut self, precision: Precision) -> Self {
        self.precision = precision;
        self
    }

    /// Forces a kernel, such as `scalar` or `avx2`. The default is `NEROLI_KERNEL`, or else the fastest.
    pub fn kernel(mut self, name: impl Into<String>) -> Self {
        self.kernel = Some(name.into());
        self
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_beam_size(self.beam_size)?;
        let finite = |value: &f32| value.is_finite();
        let rules = [
            (
                "max-length-break",
                (2..=MAX_SOURCE_TOKENS).contains(&self.max_length_break),
                "from 2 to 1024",
            ),
            (
                "max-length-factor",
                finite(&self.max_length_factor) && self.max_length_factor > 0.0,
                "above 0",
            ),
            ("normalize", finite(&self.normalize), "a finite number"),
            (
                "word-penalty",
                finite(&self.word_penalty),
                "a finite number",
            ),
            (
                "weights",
                self.ensemble_weights
                    .iter()
                    .all(|weight| finite(weight) && *weight >= 0.0),
                "0 or above",
            ),
        ];
        match rules.into_iter().find(|&(_, holds, _)| !holds) {
            Some((key, _, rule)) => Err(Error::Setting(format!("`{key}` must be {rule}"))),
            None => Ok(()),
        }
    }
}

pub(crate) fn check_beam_size(size: usize) -> Result<usize> {
    match size {
        1..=MAX_BEAM_SIZE => Ok(size),
        _ => Err(Error::Setting(format!(
            "the beam size must be from 1 to {MAX_BEAM_SIZE}, not {size}"
        ))),
    }
}
