//! A model's files, as bytes.

use neroli_kernels::AlignedBuffer;

/// The parts of a model that are already in memory. Any part left out is read from its path in the [`Config`].
///
/// An [`AlignedBuffer`] is taken over as it is; a slice or a `Vec` of weights is copied once. Any part may be gzipped.
///
/// ```
/// use std::io::Read;
/// use neroli::{AlignedBuffer, Bundle, Config, Model};
/// # let folder = neroli_testkit::small_model_folder();
///
/// let mut file = std::fs::File::open(folder.path().join("model.bin"))?;
/// let mut weights = AlignedBuffer::zeroed(file.metadata()?.len().try_into()?);
/// file.read_exact(&mut weights)?;
///
/// let bundle = Bundle::new().weights(weights).vocabulary(std::fs::read(folder.path().join("vocab.spm"))?);
/// let model = Model::new(&Config::new(), bundle)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// [`Config`]: crate::Config
#[derive(Default)]
#[must_use]
pub struct Bundle {
    pub(crate) weights: Vec<AlignedBuffer>,
    pub(crate) vocabularies: Vec<Vec<u8>>,
    pub(crate) piece_lists: Vec<Vec<u8>>,
    pub(crate) shortlist: Option<AlignedBuffer>,
    pub(crate) quality_model: Option<Vec<u8>>,
    pub(crate) prefixes: Option<Vec<u8>>,
}

impl Bundle {
    /// An empty bundle.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a model file. Several make an ensemble.
    pub fn weights(mut self, bytes: impl Into<AlignedBuffer>) -> Self {
        self.weights.push(bytes.into());
        self
    }

    /// Sets the SentencePiece vocabulary that both languages share.
    pub fn vocabulary(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.vocabularies = vec![bytes.into()];
        self
    }

    /// Sets a SentencePiece vocabulary for each language.
    pub fn vocabularies(mut self, source: impl Into<Vec<u8>>, target: impl Into<Vec<u8>>) -> Self {
        self.vocabularies = vec![source.into(), target.into()];
        self
    }

    /// Adds a SentencePiece vocabulary. A lone one is shared, and of several the last is the target's.
    pub fn add_vocabulary(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.vocabularies.truncate(1);
        self.vocabularies.push(bytes.into());
        self
    }

    /// Adds a list of pieces, in YAML or one a line, for a model whose ids are not those of its vocabularies.
    ///
    /// OPUS-MT's releases have one that both languages share, or the source's and then the target's.
    pub fn piece_list(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.piece_lists.push(bytes.into());
        self
    }

    /// Sets the lexical shortlist, in Marian's binary or text form.
    pub fn shortlist(mut self, bytes: impl Into<AlignedBuffer>) -> Self {
        self.shortlist = Some(bytes.into());
        self
    }

    /// Sets the logistic regression that quality scores come from.
    pub fn quality_model(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.quality_model = Some(bytes.into());
        self
    }

    /// Sets a list of non-breaking prefixes in Moses's format, which adds to the built-in abbreviations.
    pub fn prefixes(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.prefixes = Some(bytes.into());
        self
    }
}

impl std::fmt::Debug for Bundle {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Bundle")
            .field("weights", &self.weights)
            .finish_non_exhaustive()
    }
}
