//! The encoder. Its products take the tokens of all sentences as one matrix; only attention knows sentences.

use std::ops::Range;

use neroli_kernels::KeyValues;

use super::blocks::{Attention, FeedForward};
use super::linear::Input;
use super::{Activations, Loader, Transformer};
use crate::FormatError;

pub(super) struct EncoderLayer {
    attention: Attention,
    feed_forward: FeedForward,
}

impl EncoderLayer {
    pub fn load(loader: &mut Loader, number: usize) -> Result<Self, FormatError> {
        Ok(Self {
            attention: Attention::load(loader, &format!("encoder_l{number}_self"))?,
            feed_forward: FeedForward::load(loader, &format!("encoder_l{number}_ffn"))?,
        })
    }
}

impl Transformer {
    /// For each sentence, what each decoder layer attends to.
    pub(crate) fn encode(
        &self,
        sentences: &[&[u32]],
        activations: &mut Activations,
    ) -> Vec<Vec<KeyValues>> {
        let spans = self.embed(sentences, activations);
        for layer in &self.encoder {
            layer.attention.project_all(self.kernel, activations);
            let Activations {
                update: queries,
                keys,
                values,
                memory,
                attention,
                ..
            } = activations;
            for span in &spans {
                self.kernel
                    .remember(keys, values, span.clone(), self.architecture.heads, memory);
                self.kernel
                    .attend(queries, span.clone(), memory, None, attention, values);
            }
            layer.attention.finish(self.kernel, activations);
            layer.feed_forward.run(self.kernel, activations);
        }

        let mut memories = vec![vec![KeyValues::default(); self.decoder.len()]; sentences.len()];
        let Activations {
            stream,
            quantized,
            keys,
            values,
            ..
        } = activations;
        let mut input = Input::new(self.kernel, stream, quantized);
        for (index, layer) in self.decoder.iter().enumerate() {
            input.apply(&layer.context.key, keys);
            input.apply(&layer.context.value, values);
            for (memories, span) in memories.iter_mut().zip(&spans) {
                self.kernel.remember(
                    keys,
                    values,
                    span.clone(),
                    self.architecture.heads,
                    &mut memories[index],
                );
            }
        }
        memories
    }

    /// Fills the stream, and returns the rows of each sentence.
    fn embed(&self, sentences: &[&[u32]], activations: &mut Activations) -> Vec<Range<usize>> {
        activations.stream.reshape(
            sentences.iter().map(|tokens| tokens.len()).sum(),
            self.architecture.width,
        );
        let mut spans = Vec::with_capacity(sentences.len());
        let mut start = 0;
        for tokens in sentences {
            for (position, &token) in tokens.iter().enumerate() {
                self.embeddings.embed_source(
                    token,
                    position,
                    activations.stream.row_mut(start + position),
                );
            }
            spans.push(start..start + tokens.len());
            start += tokens.len();
        }
        spans
    }
}
