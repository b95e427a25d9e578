//! The transformer: its weights, bound once at load, and its forward pass.

mod blocks;
mod decoder;
mod embedding;
mod encoder;
mod linear;

use neroli_kernels::{AlignedBuffer, AttentionScratch, Kernel, KeyValues, LANES, QuantizedRows, RectifiedRows, Rows};

use self::decoder::DecoderLayer;
pub(crate) use self::decoder::{DecoderRow, DecoderState};
use self::embedding::Embeddings;
pub(crate) use self::embedding::OutputLayer;
use self::encoder::EncoderLayer;
use crate::FormatError;
use crate::files::{Architecture, Settings, Tensors, read_container};

/// One set of weights, checked and packed for a kernel. Threads share it.
pub struct Transformer {
    kernel: Kernel,
    architecture: Architecture,
    embeddings: Embeddings,
    encoder: Vec<EncoderLayer>,
    decoder: Vec<DecoderLayer>,
}

/// What the parts of a transformer load themselves from.
struct Loader<'a> {
    kernel: Kernel,
    architecture: &'a Architecture,
    tensors: Tensors,
}

/// The activations of one pass. They are kept between passes only to save allocating them.
#[derive(Default)]
pub(crate) struct Activations {
    /// The residual stream: one row per token.
    stream: Rows,
    /// What a block adds to the stream.
    update: Rows,
    keys: Rows,
    values: Rows,
    hidden: Rows,
    quantized: QuantizedRows,
    rectified: RectifiedRows,
    memory: KeyValues,
    attention: AttentionScratch,
}

impl Transformer {
    /// Takes over a model file and repacks its weights where they lie.
    pub fn load(file: AlignedBuffer, kernel: Kernel) -> Result<Self, FormatError> {
        let tensors = read_container(file.into())?;
        let architecture = Architecture::from_settings(&Settings::parse(tensors.text("special:model.yml")?)?)?;
        let loader = &mut Loader { kernel, architecture: &architecture, tensors };
        let embeddings = Embeddings::load(loader)?;
        let encoder = (1..=architecture.encoder_depth).map(|number| EncoderLayer::load(loader, number));
        let encoder = encoder.collect::<Result<_, _>>()?;
        let decoder = (1..=architecture.decoder_depth).map(|number| DecoderLayer::load(loader, number));
        let decoder = decoder.collect::<Result<_, _>>()?;
        Ok(Self { kernel, architecture, embeddings, encoder, decoder })
    }

    /// The size of the source vocabulary.
    pub fn source_tokens(&self) -> usize {
        self.architecture.source_tokens
    }

    /// The size of the target vocabulary.
    pub fn target_tokens(&self) -> usize {
        self.architecture.target_tokens
    }

    pub(crate) fn kernel(&self) -> Kernel {
        self.kernel
    }

    pub(crate) fn output_layer(&self) -> &OutputLayer {
        &self.embeddings.output
    }

    /// The bytes of keys and values that the decoder keeps for a source of this many tokens.
    pub(crate) fn footprint(&self, tokens: usize) -> usize {
        (tokens.next_multiple_of(LANES) + tokens) * self.decoder.len() * self.architecture.width * size_of::<f32>()
    }
}
