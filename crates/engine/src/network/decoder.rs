//! The decoder: one step for any number of hypotheses, each at its own position.

use std::sync::Arc;

use neroli_kernels::{Kernel, KeyValues, Rows};

use super::blocks::{Attention, FeedForward, Norm};
use super::linear::{Input, Linear};
use super::{Activations, Decoded, Loader, Transformer};
use crate::FormatError;
use crate::files::Architecture;

pub(super) struct DecoderLayer {
    history: History,
    pub context: Attention,
    feed_forward: FeedForward,
}

/// How a layer sees the tokens before.
#[expect(
    clippy::large_enum_variant,
    reason = "a model has a few layers, all of one kind"
)]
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

/// What the decoder remembers of one hypothesis. Clones share their steps.
#[derive(Clone)]
pub(crate) struct DecoderState {
    /// With an SSRU, each has a row for each layer. With self-attention, each has a row for each layer's keys and
    /// values in each head.
    steps: Vec<Arc<Rows>>,
    /// If not, an SSRU keeps only its last step.
    can_go_back: bool,
}

impl DecoderState {
    pub fn new(can_go_back: bool) -> Self {
        Self {
            steps: Vec::new(),
            can_go_back,
        }
    }

    pub fn go_back(&mut self, steps: usize) {
        self.steps.truncate(steps);
    }

    fn begin_step(&mut self, architecture: &Architecture) {
        let Architecture {
            decoder_depth: layers,
            heads,
            width,
            ..
        } = *architecture;
        let step = match self.steps.last() {
            _ if !architecture.recurrent => Rows::zeroed(2 * layers * heads, width / heads),
            None => Rows::zeroed(layers, width),
            Some(last) if self.can_go_back => Rows::clone(last),
            Some(_) => return,
        };
        self.steps.push(Arc::new(step));
    }

    fn current(&mut self) -> &mut Rows {
        Arc::make_mut(self.steps.last_mut().expect("a step has begun"))
    }
}

/// One hypothesis in a step.
pub(crate) struct DecoderRow<'a> {
    pub tokens: &'a [u32],
    pub source: &'a [KeyValues],
    pub state: &'a mut DecoderState,
    /// Where to append the attention paid to each source token.
    pub alignments: Option<&'a mut Vec<f32>>,
    /// Where to add it to that of the earlier steps.
    pub coverage: Option<&'a mut Vec<f32>>,
}

impl DecoderLayer {
    pub fn load(loader: &mut Loader, number: usize) -> Result<Self, FormatError> {
        Ok(Self {
            history: match loader.architecture.recurrent {
                true => History::Recurrence(Ssru::load(loader, &format!("decoder_l{number}_rnn"))?),
                false => History::SelfAttention(Attention::load(
                    loader,
                    &format!("decoder_l{number}_self"),
                )?),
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

    fn run(
        &self,
        kernel: Kernel,
        layer: usize,
        rows: &mut [DecoderRow],
        activations: &mut Activations,
    ) {
        let Activations {
            stream,
            update,
            keys: forget,
            quantized,
            ..
        } = activations;
        let mut input = Input::new(kernel, stream, quantized);
        input.apply(&self.value, update);
        input.apply(&self.forget, forget);
        for (index, row) in rows.iter_mut().enumerate() {
            kernel.recur(
                row.state.current().lines_mut(layer),
                forget.lines(index),
                update.lines_mut(index),
            );
        }
        self.norm.add_update(kernel, activations);
    }
}

impl Transformer {
    /// Moves each row's state on by one token, and sets `decoded` to the input of the output layer.
    pub(crate) fn decode(
        &self,
        rows: &mut [DecoderRow],
        activations: &mut Activations,
        decoded: &mut Decoded,
    ) {
        activations
            .stream
            .reshape(rows.len(), self.architecture.width);
        for (index, row) in rows.iter_mut().enumerate() {
            row.state.begin_step(&self.architecture);
            self.embeddings.embed_target(
                row.tokens.last().copied(),
                row.tokens.len(),
                activations.stream.row_mut(index),
            );
        }
        for (index, layer) in self.decoder.iter().enumerate() {
            match &layer.history {
                History::Recurrence(ssru) => ssru.run(self.kernel, index, rows, activations),
                History::SelfAttention(block) => {
                    self.attend_to_past(block, index, rows, activations)
                }
            }
            self.attend_to_source(index, rows, activations);
            layer.feed_forward.run(self.kernel, activations);
        }
        self.embeddings.output.prepare(&activations.stream, decoded);
    }

    fn attend_to_past(
        &self,
        block: &Attention,
        layer: usize,
        rows: &mut [DecoderRow],
        activations: &mut Activations,
    ) {
        block.project_all(self.kernel, activations);
        let Activations {
            update: queries,
            keys,
            values,
            hidden: query,
            attention,
            ..
        } = activations;
        let (heads, head_width) = (
            self.architecture.heads,
            self.architecture.width / self.architecture.heads,
        );
        let split = |row: &[f32], rows: &mut Rows, first: usize| {
            for (head, part) in row.chunks_exact(head_width).enumerate() {
                rows.row_mut(first + head).copy_from_slice(part);
            }
        };
        query.reshape(heads, head_width);
        let first = 2 * layer * heads;
        for (index, row) in rows.iter_mut().enumerate() {
            split(keys.row(index), row.state.current(), first);
            split(values.row(index), row.state.current(), first + heads);
        }
        for (index, row) in rows.iter().enumerate() {
            split(queries.row(index), query, 0);
            let upcoming = &rows.get(index + 1).unwrap_or(row).state.steps;
            self.kernel.attend_to_past(
                query,
                &row.state.steps,
                upcoming,
                first,
                attention,
                values.row_mut(index),
            );
        }
        block.finish(self.kernel, activations);
    }

    fn attend_to_source(
        &self,
        layer: usize,
        rows: &mut [DecoderRow],
        activations: &mut Activations,
    ) {
        let context = &self.decoder[layer].context;
        let Activations {
            stream,
            update: queries,
            values: mixed,
            quantized,
            attention,
            ..
        } = activations;
        Input::new(self.kernel, stream, quantized).apply(&context.query, queries);
        mixed.reshape(rows.len(), self.architecture.width);
        let mut first = 0;
        // The hypotheses of a beam read their source together.
        let mut beams = rows
            .chunk_by_mut(|one, other| std::ptr::eq(one.source, other.source))
            .peekable();
        while let Some(beam) = beams.next() {
            let upcoming = beams.peek().map(|next| &next[0].source[layer]);
            self.kernel.attend(
                queries,
                first..first + beam.len(),
                &beam[0].source[layer],
                upcoming,
                attention,
                mixed,
            );
            first += beam.len();
            for (index, row) in beam
                .iter_mut()
                .enumerate()
                .filter(|_| layer == self.architecture.alignment_layer)
            {
                if let Some(alignments) = &mut row.alignments {
                    alignments.extend(attention.first_head(index));
                }
                match &mut row.coverage {
                    Some(sums) if sums.is_empty() => sums.extend(attention.first_head(index)),
                    Some(sums) => sums
                        .iter_mut()
                        .zip(attention.first_head(index))
                        .for_each(|(sum, new)| *sum += new),
                    None => {}
                }
            }
        }
        context.finish(self.kernel, activations);
    }
}
