//! The decoder: one step for any number of hypotheses, each at its own position.

use neroli_kernels::{Kernel, KeyValues, Rows};

use super::blocks::{Attention, FeedForward, Norm};
use super::linear::{Input, Linear};
use super::{Activations, Decoded, Loader, Transformer};
use crate::FormatError;

pub(super) struct DecoderLayer {
    history: History,
    pub context: Attention,
    feed_forward: FeedForward,
}

/// How a layer sees the tokens before.
#[expect(clippy::large_enum_variant, reason = "a model has a few layers, all of one kind")]
enum History {
    Recurrence(Ssru),
    SelfAttention(Attention),
}

/// The simpler simple recurrent unit, which stands in for self-attention.
struct Ssru {
    value: Linear,
    forget: Linear,
    norm: Norm,
}

/// What the decoder remembers of one hypothesis.
#[derive(Clone)]
pub(crate) struct DecoderState {
    /// With an SSRU, a row for each layer.
    cells: Rows,
    /// With self-attention, each layer's keys and values so far.
    past: Vec<KeyValues>,
}

/// One hypothesis in a step.
pub(crate) struct DecoderRow<'a> {
    pub tokens: &'a [u32],
    pub source: &'a [KeyValues],
    pub state: &'a mut DecoderState,
    /// Where to append the attention paid to each source token.
    pub alignments: Option<&'a mut Vec<f32>>,
}

impl DecoderLayer {
    pub fn load(loader: &mut Loader, number: usize) -> Result<Self, FormatError> {
        Ok(Self {
            history: match loader.architecture.recurrent {
                true => History::Recurrence(Ssru::load(loader, &format!("decoder_l{number}_rnn"))?),
                false => History::SelfAttention(Attention::load(loader, &format!("decoder_l{number}_self"))?),
            },
            context: Attention::load(loader, &format!("decoder_l{number}_context"))?,
            feed_forward: FeedForward::load(loader, &format!("decoder_l{number}_ffn"))?,
        })
    }
}

impl Ssru {
    fn load(loader: &mut Loader, block: &str) -> Result<Self, FormatError> {
        let shape = [loader.architecture.width; 2];
        Ok(Self {
            value: Linear::load(loader, &format!("{block}_W"), None, shape)?,
            forget: Linear::load_biased(loader, block, 'f', shape)?,
            norm: Norm::load(loader, &format!("{block}_ffn"))?,
        })
    }

    fn run(&self, kernel: Kernel, layer: usize, rows: &mut [DecoderRow], activations: &mut Activations) {
        let Activations { stream, update, keys: forget, quantized, .. } = activations;
        let mut input = Input::new(kernel, stream, quantized);
        input.apply(&self.value, update);
        input.apply(&self.forget, forget);
        for (index, row) in rows.iter_mut().enumerate() {
            kernel.recur(row.state.cells.lines_mut(layer), forget.lines(index), update.lines_mut(index));
        }
        self.norm.add_update(kernel, activations);
    }
}

impl Transformer {
    pub(crate) fn initial_state(&self) -> DecoderState {
        let (layers, width) = (self.decoder.len(), self.architecture.width);
        let mut empty = KeyValues::default();
        empty.reset(self.architecture.heads, width, 0);
        match self.architecture.recurrent {
            true => DecoderState { cells: Rows::zeroed(layers, width), past: Vec::new() },
            false => DecoderState { cells: Rows::default(), past: vec![empty; layers] },
        }
    }

    /// Moves each row's state on by one token, and sets `decoded` to the input of the output layer.
    pub(crate) fn decode(&self, rows: &mut [DecoderRow], activations: &mut Activations, decoded: &mut Decoded) {
        activations.stream.reshape(rows.len(), self.architecture.width);
        for (index, row) in rows.iter().enumerate() {
            self.embeddings.embed_target(
                row.tokens.last().copied(),
                row.tokens.len(),
                activations.stream.row_mut(index),
            );
        }
        for (index, layer) in self.decoder.iter().enumerate() {
            match &layer.history {
                History::Recurrence(ssru) => ssru.run(self.kernel, index, rows, activations),
                History::SelfAttention(block) => self.attend_to_past(block, index, rows, activations),
            }
            self.attend_to_source(index, rows, activations);
            layer.feed_forward.run(self.kernel, activations);
        }
        self.embeddings.output.prepare(&activations.stream, decoded);
    }

    fn attend_to_past(&self, block: &Attention, layer: usize, rows: &mut [DecoderRow], activations: &mut Activations) {
        block.project_all(self.kernel, activations);
        let Activations { update: queries, keys, values, attention, .. } = activations;
        for (index, row) in rows.iter_mut().enumerate() {
            row.state.past[layer].extend(keys, values, index..index + 1);
            self.kernel.attend(queries, index..index + 1, &row.state.past[layer], attention, values);
        }
        block.finish(self.kernel, activations);
    }

    fn attend_to_source(&self, layer: usize, rows: &mut [DecoderRow], activations: &mut Activations) {
        let context = &self.decoder[layer].context;
        let Activations { stream, update: queries, values: mixed, quantized, attention, .. } = activations;
        Input::new(self.kernel, stream, quantized).apply(&context.query, queries);
        mixed.reshape(rows.len(), self.architecture.width);
        for (index, row) in rows.iter_mut().enumerate() {
            self.kernel.attend(queries, index..index + 1, &row.source[layer], attention, mixed);
            if let Some(alignments) = row.alignments.as_mut().filter(|_| layer == self.architecture.alignment_layer) {
                alignments.extend(attention.first_head());
            }
        }
        context.finish(self.kernel, activations);
    }
}
