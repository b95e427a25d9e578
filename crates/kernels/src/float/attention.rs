//! Multi-head attention over one sentence.

use std::ops::Range;

use bytemuck::must_cast_slice;

use super::exp::exp_in_place;
use super::softmax::greatest;
use super::weighted_sum::{Strided, weighted_sums};
use crate::rows::{LANES, Line, Rows, mask};
use crate::vector::Vector;

const FEW_QUERIES: usize = 8;

/// The keys and values of one sentence in one layer, head by head.
///
/// Keys are transposed, so that one vector scores 16 tokens and no sum crosses lanes.
#[derive(Clone, Default)]
pub struct KeyValues {
    heads: usize,
    head_width: usize,
    len: usize,
    /// `[head][column][token]`
    keys: Vec<Line>,
    /// `[head][token][column]`
    values: Vec<Line>,
}

operation! {
    /// Sets `memory` to the given rows of `keys` and `values`.
    pub fn remember<V>(keys: &'a Rows, values: &'a Rows, rows: Range<usize>, heads: usize, memory: &'a mut KeyValues) -> () {
        (memory.heads, memory.head_width, memory.len) = (heads, keys.width() / heads, rows.len());
        let (stride, key_stride, value_stride) = (keys.stride(), memory.key_stride(), memory.value_stride());
        memory.keys.resize(memory.keys.len().max(stride * LANES * key_stride), Line::default());
        for (block, first) in rows.clone().step_by(LANES).enumerate() {
            for line in 0..stride {
                let (square, count) = (&keys.all_lines()[first * stride + line..], rows.end - first);
                V::transpose(square, stride, count, &mut memory.keys[line * LANES * key_stride + block..], key_stride);
            }
        }

        memory.values.resize(memory.values.len().max(heads * rows.len() * value_stride), Line::default());
        for (head, lines) in memory.values.chunks_exact_mut(rows.len() * value_stride).take(heads).enumerate() {
            for (row, lines) in rows.clone().zip(lines.chunks_exact_mut(value_stride)) {
                let (whole, rest) = values.row(row)[head * memory.head_width..][..memory.head_width].as_chunks();
                for (line, &values) in lines.iter_mut().zip(whole) {
                    // Through a register, as a call to copy so little would take longer.
                    *line = (V::load(&Line(values)) + V::splat(0.0)).line();
                }
                if !rest.is_empty() {
                    lines[whole.len()].0[..rest.len()].copy_from_slice(rest);
                }
            }
        }
    }
}

impl KeyValues {
    #[inline(always)]
    fn key_stride(&self) -> usize {
        self.len.div_ceil(LANES)
    }

    #[inline(always)]
    fn value_stride(&self) -> usize {
        self.head_width.div_ceil(LANES)
    }

    #[inline(always)]
    fn keys(&self, head: usize) -> Strided<'_, Line> {
        let items = &self.keys[head * self.head_width * self.key_stride()..];
        Strided {
            items,
            stride: self.key_stride(),
            count: self.head_width,
            len: self.len.div_ceil(LANES),
        }
    }

    #[inline(always)]
    fn values(&self, head: usize) -> Strided<'_, Line> {
        let items = &self.values[head * self.len * self.value_stride()..];
        Strided {
            items,
            stride: self.value_stride(),
            count: self.len,
            len: self.value_stride(),
        }
    }
}

/// Working memory of [`Kernel::attend`](crate::Kernel::attend).
#[derive(Default)]
pub struct AttentionScratch {
    /// A row for each head and query.
    pub(super) weights: Vec<Line>,
    peaks: Vec<f32>,
    pub(super) normalizers: Vec<f32>,
    pub(super) mixed: Vec<Line>,
    pub(super) tokens: usize,
}

impl AttentionScratch {
    /// After attending: the share of the first head's attention that one of the queries gave to each token.
    pub fn first_head(&self, query: usize) -> impl Iterator<Item = f32> {
        let weights = &must_cast_slice::<_, f32>(&self.weights)
            [query * self.tokens.next_multiple_of(LANES)..];
        weights[..self.tokens]
            .iter()
            .map(move |weight| weight * self.normalizers[query])
    }
}

operation! {
    /// Sets the given rows of `output` to `softmax(query · keysᵀ / √head width) · values`, head by head.
    ///
    /// The `upcoming` memory is fetched meanwhile.
    pub fn attend<V>(
        queries: &'a Rows,
        rows: Range<usize>,
        memory: &'a KeyValues,
        upcoming: Option<&'a KeyValues>,
        scratch: &'a mut AttentionScratch,
        output: &'a mut Rows
    ) -> () {
        // Each stage needs many independent rows: those of one head stay in cache, but a few queries need all heads.
        let together = if rows.len() <= FEW_QUERIES { memory.heads } else { 1 };
        // The first head comes last, so that its weights stay in `scratch`.
        for first in (0..memory.heads).step_by(together).rev() {
            let heads = first..first + together;
            score::<V>(queries, rows.clone(), memory, upcoming, heads.clone(), scratch);
            exponentiate::<V>(scratch, 1.0 / (memory.head_width as f32).sqrt());
            mix::<V>(memory, upcoming, heads, scratch, output, rows.clone());
        }
    }
}

#[inline(always)]
fn score<V: Vector>(
    queries: &Rows,
    rows: Range<usize>,
    memory: &KeyValues,
    upcoming: Option<&KeyValues>,
    heads: Range<usize>,
    scratch: &mut AttentionScratch,
) {
    let (stride, lines) = (queries.stride() * LANES, memory.len.div_ceil(LANES));
    scratch.tokens = memory.len;
    scratch
        .weights
        .resize(heads.len() * rows.len() * lines, Line::default());
    for (head, weights) in heads.zip(scratch.weights.chunks_exact_mut(rows.len() * lines)) {
        let items =
            &must_cast_slice(queries.all_lines())[rows.start * stride + head * memory.head_width..];
        if let Some(upcoming) = upcoming {
            upcoming.keys(head).fetch();
        }
        let queries = Strided {
            items,
            stride,
            count: rows.len(),
            len: memory.head_width,
        };
        weighted_sums::<V>(queries, memory.keys(head), weights, lines);
    }
}

/// Turns scores into weights. Dividing by their sum is left for the mixed values, which are fewer.
#[inline(always)]
pub(super) fn exponentiate<V: Vector>(scratch: &mut AttentionScratch, scale: f32) {
    let lines = scratch.tokens.div_ceil(LANES);
    // Whatever stale keys scored, even NaN, the minimum with this is minus infinity.
    let padding = V::load(&mask(
        scratch.tokens - (lines - 1) * LANES,
        f32::INFINITY,
        f32::NEG_INFINITY,
    ));
    scratch.peaks.clear();
    for row in scratch.weights.chunks_exact_mut(lines) {
        row[lines - 1] = V::load(&row[lines - 1]).min(padding).line();
        scratch.peaks.push(greatest::<V>(row));
    }
    for (row, &peak) in scratch.weights.chunks_exact_mut(lines).zip(&scratch.peaks) {
        for line in row {
            *line = ((V::load(line) - V::splat(peak)) * V::splat(scale)).line();
        }
    }
    exp_in_place::<V>(&mut scratch.weights);
    scratch.normalizers.clear();
    for row in scratch.weights.chunks_exact(lines) {
        let mut total = V::splat(0.0);
        for line in row {
            total = total + V::load(line);
        }
        scratch.normalizers.push(1.0 / total.sum());
    }
}

#[inline(always)]
fn mix<V: Vector>(
    memory: &KeyValues,
    upcoming: Option<&KeyValues>,
    heads: Range<usize>,
    scratch: &mut AttentionScratch,
    output: &mut Rows,
    rows: Range<usize>,
) {
    let (stride, lines) = (memory.len.next_multiple_of(LANES), memory.value_stride());
    scratch.mixed.resize(rows.len() * lines, Line::default());
    for (index, head) in heads.enumerate() {
        let items = &must_cast_slice(&scratch.weights)[index * rows.len() * stride..];
        if let Some(upcoming) = upcoming {
            upcoming.values(head).fetch();
        }
        let weights = Strided {
            items,
            stride,
            count: rows.len(),
            len: memory.len,
        };
        weighted_sums::<V>(weights, memory.values(head), &mut scratch.mixed, lines);

        let normalizers = &scratch.normalizers[index * rows.len()..];
        for ((row, mixed), &normalizer) in rows
            .clone()
            .zip(scratch.mixed.chunks_exact(lines))
            .zip(normalizers)
        {
            write_head::<V>(
                mixed,
                normalizer,
                &mut output.row_mut(row)[head * memory.head_width..][..memory.head_width],
            );
        }
    }
}

#[inline(always)]
pub(super) fn write_head<V: Vector>(mixed: &[Line], normalizer: f32, output: &mut [f32]) {
    let (whole, rest) = output.as_chunks_mut::<LANES>();
    for (output, line) in whole.iter_mut().zip(mixed) {
        *output = (V::load(line) * V::splat(normalizer)).line().0;
    }
    for (output, value) in rest.iter_mut().zip(&mixed[mixed.len() - 1].0) {
        *output = value * normalizer;
    }
}
