//! The decoder: one step for any number of hypotheses, each at its own position.

use neroli_kernels::{Kernel, KeyValues, QuantizedRows, Rows};

use super::blocks::{Attention, FeedForward, Norm};
use super::linear::{Input, Linear};
use super::{Activations, Loader, Transformer};
use crate::FormatError;

pub(super) struct DecoderLayer {
    recurrence: Ssru,
    pub context: Attention,
    feed_forward: FeedForward,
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
    /// A row for each layer.
    cells: Rows,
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
            recurrence: Ssru::load(loader, &format!("decoder_l{number}_rnn"))?,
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
        DecoderState { cells: Rows::zeroed(self.decoder.len(), self.architecture.width) }
    }

    /// Moves each row's state on by one token, and sets `decoded` to the input of the output layer.
    pub(crate) fn decode(&self, rows: &mut [DecoderRow], activations: &mut Activations, decoded: &mut QuantizedRows) {
        activations.stream.reshape(rows.len(), self.architecture.width);
        for (index, row) in rows.iter().enumerate() {
            self.embeddings.embed_target(
                row.tokens.last().copied(),
                row.tokens.len(),
                activations.stream.row_mut(index),
            );
        }
        for (index, layer) in self.decoder.iter().enumerate() {
            layer.recurrence.run(self.kernel, index, rows, activations);
            self.attend_to_source(index, rows, activations);
            layer.feed_forward.run(self.kernel, activations);
        }
        self.embeddings.output.prepare(&activations.stream, decoded);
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
