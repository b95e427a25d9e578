//! A loaded model.

mod lexicon;
mod load;
#[cfg(feature = "files")]
mod missing;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

pub(crate) use lexicon::Lexicon;
use neroli_engine::MAX_SOURCE_TOKENS;
use neroli_scheduler::{SharedEngine, Stopwatch};
use neroli_text::figures::Conventions;
use neroli_text::languages::Traits;
use neroli_text::{SplitMode, Splitter};

use crate::quality::Regression;
use crate::{Bundle, Config, Result};

/// A translation model for one direction, with all its files checked.
///
/// Clones share the weights, which are freed with the last clone or request. It works with any
/// [`Service`](crate::Service), and with several at once.
#[derive(Clone)]
pub struct Model {
    id: ModelId,
    pub(crate) parts: Arc<Parts>,
}

/// Tells loaded models apart. Clones share one, and a process never uses one twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModelId(u64);

pub(crate) struct Parts {
    pub engine: SharedEngine,
    /// One that both languages share, or the source's and the target's.
    vocabularies: Vec<Lexicon>,
    /// What every source starts with, in a model that writes several languages.
    pub target_token: Option<u32>,
    pub splitter: Splitter,
    /// How its two languages write figures, if that is known.
    pub source_conventions: Option<Arc<Conventions>>,
    pub target_conventions: Option<Arc<Conventions>>,
    /// What shows a text to be in each of them, likewise.
    pub source_traits: Option<Traits>,
    pub target_traits: Option<Traits>,
    pub regression: Option<Regression>,
    pub config: Config,
    /// Set if it only [stands in](Model::missing) for a model. Its engine must then be given no work.
    #[cfg(feature = "files")]
    why_missing: Option<String>,
}

impl Model {
    /// Loads a model from its folder or its decoder config file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::new(&Config::open(path.as_ref())?, Bundle::new())
    }

    /// Loads a model from the bytes in `bundle`, and whatever that lacks from the paths in `config`.
    pub fn new(config: &Config, bundle: Bundle) -> Result<Self> {
        let stopwatch = Stopwatch::start();
        let parts = Arc::new(load::load(config, bundle)?);
        let model = Self {
            id: ModelId(parts.engine.id()),
            parts,
        };
        log::info!(
            "loaded model {} for the {} kernel in {:.1?}",
            model.id,
            model.kernel(),
            stopwatch.elapsed()
        );
        Ok(model)
    }

    /// This model's id, as logs show it.
    pub fn id(&self) -> ModelId {
        self.id
    }

    /// The name of the kernel that runs it, such as `avx2`.
    pub fn kernel(&self) -> &'static str {
        self.parts.engine.kernel().name()
    }

    /// The code of the language that it reads, if known.
    pub fn source_language(&self) -> Option<&str> {
        self.parts
            .config
            .languages
            .as_ref()
            .map(|(source, _)| source.as_str())
    }

    /// The code of the language that it writes, if known.
    pub fn target_language(&self) -> Option<&str> {
        self.parts
            .config
            .languages
            .as_ref()
            .map(|(_, target)| target.as_str())
    }

    /// What line ends mean in requests that do not say.
    pub fn split_mode(&self) -> SplitMode {
        self.parts.config.split
    }
}

impl Parts {
    pub fn source_vocabulary(&self) -> &Lexicon {
        &self.vocabularies[0]
    }

    pub fn target_vocabulary(&self) -> &Lexicon {
        &self.vocabularies[self.vocabularies.len() - 1]
    }

    /// The most tokens that are translated as one sentence, not counting the end token.
    pub fn token_limit(&self) -> usize {
        // The longest source must leave room for a target token.
        (self.config.max_length_break - 1).min(MAX_SOURCE_TOKENS - 2)
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let languages = &self.parts.config.languages;
        formatter
            .debug_struct("Model")
            .field("id", &self.id)
            .field("languages", languages)
            .finish_non_exhaustive()
    }
}

impl fmt::Display for ModelId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
