//! From token ids to rows, and from rows to the logits of tokens.

use std::ops::Range;
use std::sync::OnceLock;

use neroli_kernels::{Kernel, QuantizedRows, Rows, Scaling, Selection, Table};

use super::Loader;
use super::linear::forbidden_weight;
use crate::{FormatError, MAX_TARGET_TOKENS};

/// Positions whose signals are computed together, when one of them is first needed.
const POSITION_GROUP: usize = 8;

pub(super) struct Embeddings {
    /// Absent if the source shares the target's table.
    source: Option<Table>,
    pub output: OutputLayer,
    positions: Vec<OnceLock<Vec<f32>>>,
}

/// The target embeddings, read as a linear layer.
pub(crate) struct OutputLayer {
    kernel: Kernel,
    table: Table,
    scaling: Scaling,
    bias: Vec<f32>,
}

impl Embeddings {
    pub fn load(loader: &mut Loader) -> Result<Self, FormatError> {
        let architecture = loader.architecture;
        let mut table = |name, tokens| {
            let tensor = loader.tensors.embeddings(name, tokens, architecture.width)?;
            loader.kernel.table(tensor).map_err(|error| forbidden_weight(name, &error))
        };
        let (source, target_name) = match architecture.one_embedding {
            true => (None, "Wemb"),
            false => (Some(table("encoder_Wemb", architecture.source_tokens)?), "decoder_Wemb"),
        };
        let output = OutputLayer {
            kernel: loader.kernel,
            table: table(target_name, architecture.target_tokens)?,
            scaling: match loader.tensors.scaling(target_name)? {
                // Older files keep the output layer's multiplier under this name alone.
                Scaling::PerRow => loader.tensors.scaling("none")?,
                fixed => fixed,
            },
            bias: loader.tensors.vector("decoder_ff_logit_out_b", architecture.target_tokens)?,
        };
        Ok(Self { source, output, positions: vec![OnceLock::new(); MAX_TARGET_TOKENS / POSITION_GROUP] })
    }

    pub fn embed_source(&self, token: u32, position: usize, row: &mut [f32]) {
        self.source.as_ref().unwrap_or(&self.output.table).look_up(token, row);
        self.add_position(position, row);
    }

    /// The first step has no previous token, and starts from zeros.
    pub fn embed_target(&self, previous: Option<u32>, position: usize, row: &mut [f32]) {
        match previous {
            Some(token) => self.output.table.look_up(token, row),
            None => row.fill(0.0),
        }
        self.add_position(position, row);
    }

    fn add_position(&self, position: usize, row: &mut [f32]) {
        let (width, group) = (row.len(), position / POSITION_GROUP);
        let signals = self.positions[group].get_or_init(|| position_signals(group * POSITION_GROUP, width));
        let scale = (width as f32).sqrt();
        for (value, signal) in row.iter_mut().zip(&signals[position % POSITION_GROUP * width..]) {
            *value = scale * *value + signal;
        }
    }
}

/// Sines in the first half of a row, cosines in the second. Platforms' own functions differ in the last bit.
fn position_signals(first: usize, width: usize) -> Vec<f32> {
    let half = width / 2;
    let step = libm::logf(10_000.0) / (half - 1) as f32;
    let mut signals = vec![0.0; POSITION_GROUP * width];
    for column in 0..half {
        let frequency = libm::expf(column as f32 * -step);
        for (position, row) in (first..).zip(signals.chunks_exact_mut(width)) {
            (row[column], row[half + column]) = libm::sincosf(position as f32 * frequency);
        }
    }
    signals
}

impl OutputLayer {
    pub fn select(&self, ids: &[u32]) -> Selection {
        Selection::new(ids, &self.bias)
    }

    pub(super) fn prepare(&self, rows: &Rows, prepared: &mut QuantizedRows) {
        self.kernel.quantize(rows, self.scaling, prepared);
    }

    /// Sets `logits` to those of the selected tokens, for the given rows of a decoder step's result.
    pub fn logits(&self, decoded: &QuantizedRows, rows: Range<usize>, selection: &Selection, logits: &mut Rows) {
        self.table.multiply(decoded, rows, selection, logits);
    }
}
