//! The shape of a model, from the settings embedded in its file.

use neroli_kernels::Activation;

use super::Settings;
use crate::FormatError;
use crate::error::malformed;

/// Far above any real model, and low enough that no sum of int8 products overflows 32 bits.
const MAX_WIDTH: usize = 32_768;
const MAX_DEPTH: usize = 128;
const MAX_VOCABULARY: usize = 1 << 21;

/// Settings that change the network when they are set, in ways that are not implemented.
const UNSUPPORTED: [&str; 16] = [
    "factors-dim-emb",
    "layer-normalization",
    "lemma-dim-emb",
    "output-omit-bias",
    "right-left",
    "transformer-decoder-dim-ffn",
    "transformer-decoder-ffn-depth",
    "transformer-no-affine",
    "transformer-no-bias",
    "transformer-no-projection",
    "transformer-pool",
    "transformer-rnn-projection",
    "transformer-tied-layers",
    "transformer-train-position-embeddings",
    "transformer-disable-position-embeddings",
    "ulr",
];

#[derive(Clone, Debug)]
pub(crate) struct Architecture {
    pub width: usize,
    pub hidden_width: usize,
    pub heads: usize,
    pub encoder_depth: usize,
    pub decoder_depth: usize,
    pub source_tokens: usize,
    pub target_tokens: usize,
    pub activation: Activation,
    /// Whether the decoder has an SSRU in place of self-attention.
    pub recurrent: bool,
    /// Whether the output layer is the target's embeddings.
    pub tied_output: bool,
    pub one_embedding: bool,
    /// The decoder layer, from 0, whose first head gives alignments.
    pub alignment_layer: usize,
}

impl Architecture {
    pub fn from_settings(settings: &Settings) -> Result<Self, FormatError> {
        refuse_unsupported(settings)?;
        let size = |key: &str, index: usize, default: usize, limit: usize| match settings
            .number_at(key, index)?
            .unwrap_or(default)
        {
            size if (1..=limit).contains(&size) => Ok(size),
            size => malformed!("its setting `{key}` is {size}, but must be from 1 to {limit}"),
        };
        let (width, heads) = (
            size("dim-emb", 0, 512, MAX_WIDTH)?,
            size("transformer-heads", 0, 8, MAX_WIDTH)?,
        );
        if width % heads != 0 || width % 2 != 0 || width < 4 {
            malformed!(
                "its width of {width} must be even, at least 4, and a multiple of its {heads} heads"
            );
        }
        let decoder_depth = size("dec-depth", 0, 1, MAX_DEPTH)?;
        let source_tokens = size("dim-vocabs", 0, 0, MAX_VOCABULARY)?;
        let alignment_layer = match settings.text("transformer-guided-alignment-layer") {
            None | Some("last") => decoder_depth,
            Some(_) => size("transformer-guided-alignment-layer", 0, 1, decoder_depth)?,
        };
        let architecture = Self {
            width,
            hidden_width: size("transformer-dim-ffn", 0, 2048, MAX_WIDTH)?,
            heads,
            encoder_depth: size("enc-depth", 0, 1, MAX_DEPTH)?,
            decoder_depth,
            source_tokens,
            target_tokens: size("dim-vocabs", 1, source_tokens, MAX_VOCABULARY)?,
            activation: match settings
                .text("transformer-ffn-activation")
                .unwrap_or("swish")
            {
                "relu" => Activation::Relu,
                "swish" => Activation::Swish,
                "gelu" => Activation::Gelu,
                other => return Err(unsupported("transformer-ffn-activation", other)),
            },
            recurrent: is_recurrent(settings)?,
            tied_output: settings.is_set("tied-embeddings-all")
                || settings.is_set("tied-embeddings"),
            one_embedding: settings.is_set("tied-embeddings-all")
                || settings.is_set("tied-embeddings-src"),
            alignment_layer: alignment_layer - 1,
        };
        if architecture.one_embedding && architecture.source_tokens != architecture.target_tokens {
            malformed!("it has one embedding matrix for two vocabularies of different sizes");
        }
        Ok(architecture)
    }
}

fn refuse_unsupported(settings: &Settings) -> Result<(), FormatError> {
    if let Some(key) = UNSUPPORTED.into_iter().find(|key| settings.is_set(key)) {
        return Err(unsupported(key, &settings.list(key).join(", ")));
    }
    for (key, supported) in [("type", "transformer"), ("transformer-ffn-depth", "2")] {
        let value = settings.text(key).unwrap_or(supported);
        if value != supported {
            return Err(unsupported(key, value));
        }
    }
    // Dropout, written `d`, does nothing once a model is trained.
    for (step, supported) in [
        ("preprocess", ""),
        ("postprocess", "an"),
        ("postprocess-emb", ""),
        ("postprocess-top", ""),
    ] {
        let key = format!("transformer-{step}");
        let value = settings.text(&key).unwrap_or(supported);
        if value.replace('d', "") != supported {
            return Err(unsupported(&key, value));
        }
    }
    Ok(())
}

fn is_recurrent(settings: &Settings) -> Result<bool, FormatError> {
    match (
        settings.text("transformer-decoder-autoreg"),
        settings.text("dec-cell").unwrap_or("gru"),
    ) {
        (None | Some("self-attention"), _) => Ok(false),
        (Some("rnn"), "ssru") => Ok(true),
        (Some("rnn"), cell) => Err(unsupported("dec-cell", cell)),
        (Some(other), _) => Err(unsupported("transformer-decoder-autoreg", other)),
    }
}

fn unsupported(key: &str, value: &str) -> FormatError {
    FormatError::Unsupported(format!("a model with `{key}: {value}`"))
}
