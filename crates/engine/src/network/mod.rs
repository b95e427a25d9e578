//! The transformer: its weights, bound once at load, and its forward pass.

mod blocks;
mod decoder;
mod embedding;
mod encoder;
mod linear;

use std::io::{Read, Seek};

use neroli_kernels::{
    AlignedBuffer, AttentionScratch, Kernel, KeyValues, LANES, QuantizedRows, RectifiedRows, Rows,
};

use self::decoder::DecoderLayer;
pub(crate) use self::decoder::{DecoderRow, DecoderState};
use self::embedding::Embeddings;
pub use self::embedding::MAX_TARGET_TOKENS;
pub(crate) use self::embedding::{Decoded, OutputLayer};
use self::encoder::EncoderLayer;
use crate::FormatError;
use crate::files::{Architecture, Settings, Tensors, read_tensors, stream_tensors};

/// One set of weights, checked and packed for a kernel. Threads share it.
pub struct Transformer {
    kernel: Kernel,
    architecture: Architecture,
    in_float: bool,
    embeddings: Embeddings,
    encoder: Vec<EncoderLayer>,
    decoder: Vec<DecoderLayer>,
}

/// What the parts of a transformer load themselves from.
struct Loader<'a> {
    kernel: Kernel,
    architecture: &'a Architecture,
    tensors: Tensors,
    in_float: bool,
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

impl Activations {
    /// After a step of the decoder, what the output layer reads: a row for each hypothesis.
    pub fn states(&self) -> &Rows {
        &self.stream
    }
}

impl Transformer {
    /// Takes over a model file and repacks its weights where they lie.
    ///
    /// Weights in float run in float, unless `quantize` is set.
    pub fn load(file: AlignedBuffer, kernel: Kernel, quantize: bool) -> Result<Self, FormatError> {
        Self::bind(
            read_tensors(file, quantize.then_some(kernel))?,
            kernel,
            quantize,
        )
    }

    /// As [`load`](Self::load), for a file in float, which is read a tensor at a time. It is `None` for any other file,
    /// and where that would save no memory.
    pub fn stream(
        file: impl Read + Seek,
        kernel: Kernel,
        quantize: bool,
    ) -> Result<Option<Self>, FormatError> {
        stream_tensors(file, quantize.then_some(kernel))?
            .map(|tensors| Self::bind(tensors, kernel, quantize))
            .transpose()
    }

    fn bind(tensors: Tensors, kernel: Kernel, quantize: bool) -> Result<Self, FormatError> {
        let architecture =
            Architecture::from_settings(&Settings::parse(tensors.text("special:model.yml")?)?)?;
        let in_float = !quantize && tensors.is_float("encoder_l1_self_Wq");
        let loader = &mut Loader {
            kernel,
            architecture: &architecture,
            tensors,
            in_float,
        };
        let embeddings = Embeddings::load(loader)?;
        let encoder =
            (1..=architecture.encoder_depth).map(|number| EncoderLayer::load(loader, number));
        let encoder = encoder.collect::<Result<_, _>>()?;
        let decoder =
            (1..=architecture.decoder_depth).map(|number| DecoderLayer::load(loader, number));
        let decoder = decoder.collect::<Result<_, _>>()?;
        Ok(Self {
            kernel,
            architecture,
            in_float,
            embeddings,
            encoder,
            decoder,
        })
    }

    /// Whether its products are in float.
    pub fn is_in_float(&self) -> bool {
        self.in_float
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
    pub(crate) fn footprint(&self, tokens: usize, beam: usize) -> usize {
        // Self-attention keeps about as much again for the translation, and a beam shares about half of that.
        let past = if self.architecture.recurrent {
            0
        } else {
            tokens * (beam + 1)
        };
        let rows = tokens.next_multiple_of(LANES) + tokens + past;
        rows * self.decoder.len() * self.architecture.width * size_of::<f32>()
    }

    pub(crate) fn weights_per_step(&self, scores_all: bool) -> usize {
        let Architecture {
            width,
            hidden_width,
            recurrent,
            target_tokens,
            ..
        } = self.architecture;
        let layer = if recurrent { 4 } else { 6 } * width + 2 * hidden_width;
        width * (self.decoder.len() * layer + if scores_all { target_tokens } else { 0 })
    }
}
