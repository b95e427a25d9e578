//! From token ids to rows, and from rows to the logits of tokens.

use std::ops::Range;
use std::sync::OnceLock;

use neroli_kernels::{
    FloatTable, Kernel, LANES, Line, Projection, QuantizedRows, Ranking, Rows, Scaling, Screen,
    ScreenScratch, Selection, Sweep, Table,
};

use super::Loader;
use super::linear::forbidden_weight;
use crate::FormatError;

/// No translation grows longer than this, whatever the length factor.
pub const MAX_TARGET_TOKENS: usize = 4096;

/// Positions whose signals are computed together, when one of them is first needed.
const POSITION_GROUP: usize = 8;

pub(super) struct Embeddings {
    /// Absent if the source shares the target's table.
    source: Option<Rowset>,
    /// Absent if the output layer's table is the target's.
    target: Option<Rowset>,
    pub output: OutputLayer,
    positions: Vec<OnceLock<Vec<f32>>>,
}

/// A row for each token.
enum Rowset {
    Int8(Table),
    Float(FloatTable),
}

/// A table of the target's tokens, read as a linear layer.
pub(crate) struct OutputLayer {
    kernel: Kernel,
    table: Rowset,
    scaling: Scaling,
    /// Padded with minus infinity.
    bias: Vec<Line>,
    tokens: usize,
    screen: Screen,
}

/// A decoder step's result, in the form that the output layer reads.
#[derive(Default)]
pub(crate) struct Decoded {
    quantized: QuantizedRows,
    floats: Rows,
}

impl Rowset {
    fn load(loader: &mut Loader, name: &str, tokens: usize) -> Result<Self, FormatError> {
        let width = loader.architecture.width;
        if loader.in_float {
            return Ok(Self::Float(FloatTable::new(
                loader.tensors.floats(name, [tokens, width])?,
                width,
            )));
        }
        let table = loader.kernel.table(loader.tensors.embeddings(
            loader.kernel,
            name,
            tokens,
            width,
        )?);
        table
            .map(Self::Int8)
            .map_err(|error| forbidden_weight(name, &error))
    }

    fn look_up(&self, token: u32, row: &mut [f32]) {
        match self {
            Self::Int8(table) => table.look_up(token, row),
            Self::Float(table) => table.look_up(token, row),
        }
    }
}

impl Embeddings {
    pub fn load(loader: &mut Loader) -> Result<Self, FormatError> {
        let architecture = loader.architecture;
        let target_name = if architecture.one_embedding {
            "Wemb"
        } else {
            "decoder_Wemb"
        };
        let output_name = if architecture.tied_output {
            target_name
        } else {
            "decoder_ff_logit_out_Wt"
        };
        if loader.tensors.has("decoder_ff_logit_out_W") {
            return Err(FormatError::Unsupported(
                "an output layer in the old, untransposed form".to_owned(),
            ));
        }
        let source = (!architecture.one_embedding)
            .then(|| Rowset::load(loader, "encoder_Wemb", architecture.source_tokens))
            .transpose()?;
        let target = (!architecture.tied_output)
            .then(|| Rowset::load(loader, target_name, architecture.target_tokens))
            .transpose()?;
        let output = OutputLayer {
            kernel: loader.kernel,
            table: Rowset::load(loader, output_name, architecture.target_tokens)?,
            scaling: match loader.tensors.scaling(output_name)? {
                // Older files keep the output layer's multiplier under this name alone.
                Scaling::PerRow => loader.tensors.scaling("none")?,
                fixed => fixed,
            },
            tokens: architecture.target_tokens,
            screen: Screen::default(),
            bias: padded(
                &loader
                    .tensors
                    .vector("decoder_ff_logit_out_b", architecture.target_tokens)?,
            ),
        };
        Ok(Self {
            source,
            target,
            output,
            positions: vec![OnceLock::new(); MAX_TARGET_TOKENS / POSITION_GROUP],
        })
    }

    pub fn embed_source(&self, token: u32, position: usize, row: &mut [f32]) {
        self.source
            .as_ref()
            .unwrap_or(self.target())
            .look_up(token, row);
        self.add_position(position, row);
    }

    /// The first step has no previous token, and starts from zeros.
    pub fn embed_target(&self, previous: Option<u32>, position: usize, row: &mut [f32]) {
        match previous {
            Some(token) => self.target().look_up(token, row),
            None => row.fill(0.0),
        }
        self.add_position(position, row);
    }

    fn target(&self) -> &Rowset {
        self.target.as_ref().unwrap_or(&self.output.table)
    }

    fn add_position(&self, position: usize, row: &mut [f32]) {
        let (width, group) = (row.len(), position / POSITION_GROUP);
        let signals =
            self.positions[group].get_or_init(|| position_signals(group * POSITION_GROUP, width));
        let scale = (width as f32).sqrt();
        for (value, signal) in row
            .iter_mut()
            .zip(&signals[position % POSITION_GROUP * width..])
        {
            *value = scale * *value + signal;
        }
    }
}

fn padded(bias: &[f32]) -> Vec<Line> {
    let mut lines = vec![Line([f32::NEG_INFINITY; LANES]); bias.len().div_ceil(LANES)];
    bytemuck::cast_slice_mut(&mut lines)[..bias.len()].copy_from_slice(bias);
    lines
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
    pub fn look_up(&self, token: u32, row: &mut [f32]) {
        self.table.look_up(token, row);
    }

    pub fn select(&self, ids: &[u32]) -> Selection {
        Selection::new(ids, bytemuck::cast_slice(&self.bias))
    }

    pub(super) fn prepare(&self, rows: &Rows, decoded: &mut Decoded) {
        match self.table {
            Rowset::Int8(_) => self
                .kernel
                .quantize(rows, self.scaling, &mut decoded.quantized),
            Rowset::Float(_) => decoded.floats.copy_from(rows),
        }
    }

    /// Works out the logits of selected tokens, for rows of a decoder step's result.
    pub fn project(&self, decoded: &Decoded, projections: &mut [Projection]) {
        match &self.table {
            Rowset::Int8(table) => table.multiply(&decoded.quantized, projections),
            Rowset::Float(table) => {
                for Projection {
                    rows,
                    selection,
                    output,
                } in projections
                {
                    self.kernel.project_floats(
                        &decoded.floats,
                        rows.clone(),
                        table,
                        selection,
                        output,
                    );
                }
            }
        }
    }

    /// Sets `logits` to those of the whole vocabulary.
    pub fn project_all(
        &self,
        decoded: &Decoded,
        rows: Range<usize>,
        sweep: &mut Sweep,
        logits: &mut Rows,
    ) {
        match &self.table {
            Rowset::Int8(table) => {
                table.multiply_all(&decoded.quantized, rows, &self.bias, sweep, logits)
            }
            Rowset::Float(_) => {
                let selection = &self.select(&(0..self.tokens as u32).collect::<Vec<_>>());
                self.project(
                    decoded,
                    &mut [Projection {
                        rows,
                        selection,
                        output: logits,
                    }],
                );
            }
        }
    }

    /// Ranks the whole vocabulary for each of `rows`. `logits` is working memory.
    pub fn rank_all(
        &self,
        decoded: &Decoded,
        rows: Range<usize>,
        scratch: &mut ScreenScratch,
        logits: &mut Rows,
        rankings: &mut [Ranking],
    ) {
        let sweep = &mut scratch.sweep;
        let Rowset::Int8(table) = &self.table else {
            self.project_all(decoded, rows, sweep, logits);
            for (row, ranking) in rankings.iter_mut().enumerate() {
                self.kernel.rank(logits.lines_mut(row), 0, ranking);
            }
            return;
        };
        // The rows that need every logit come first. If they are most, the others may as well share their product.
        let mut in_full = rankings.partition_point(|ranking| !ranking.wants_best_alone());
        if in_full > 0 && (!self.screen.is_in_use() || 2 * in_full >= rankings.len()) {
            in_full = rankings.len();
        }
        let (input, middle) = (&decoded.quantized, rows.start + in_full);
        let (full, screened) = rankings.split_at_mut(in_full);
        if !full.is_empty() {
            table.rank_all(input, rows.start..middle, &self.bias, sweep, logits, full);
        }
        if !screened.is_empty() {
            let layer = (table, self.bias.as_slice());
            self.screen
                .rank_all(layer, input, middle..rows.end, scratch, logits, screened);
        }
    }
}
