//! Multi-head attention over one sentence.

use std::ops::Range;
use std::slice::ChunksExactMut;

use bytemuck::{must_cast_slice, must_cast_slice_mut};

use super::exp::exp;
use super::softmax::greatest;
use super::weighted_sum::{Strided, weighted_sums};
use crate::rows::{LANES, Line, Rows, mask};
use crate::vector::Vector;

/// The keys and values of one sentence in one layer, head by head.
///
/// Keys are transposed, so that one vector scores 16 tokens and no sum crosses lanes.
#[derive(Clone, Default)]
pub struct KeyValues {
    heads: usize,
    head_width: usize,
    len: usize,
    capacity: usize,
    /// `[head][column][token]`
    keys: Vec<Line>,
    /// `[head][token][column]`
    values: Vec<Line>,
}

impl KeyValues {
    /// Empties this, and makes room for `capacity` tokens of `width` values.
    pub fn reset(&mut self, heads: usize, width: usize, capacity: usize) {
        (self.heads, self.head_width, self.len, self.capacity) = (heads, width / heads, 0, capacity);
        let (keys, values) = (width * self.key_stride(), heads * capacity * self.value_stride());
        for (lines, len) in [(&mut self.keys, keys), (&mut self.values, values)] {
            lines.resize(len, Line::default());
        }
    }

    /// Appends the given rows of `keys` and `values`.
    pub fn extend(&mut self, keys: &Rows, values: &Rows, rows: Range<usize>) {
        if self.len + rows.len() > self.capacity {
            self.grow((self.len + rows.len()).next_multiple_of(LANES));
        }
        let (key_stride, value_stride) = (self.key_stride() * LANES, self.value_stride());
        for (token, row) in (self.len..).zip(rows.clone()) {
            for (head, values) in values.row(row).chunks_exact(self.head_width).enumerate() {
                let lines = &mut self.values[(head * self.capacity + token) * value_stride..][..value_stride];
                let (whole, rest) = values.as_chunks::<LANES>();
                for (line, values) in lines.iter_mut().zip(whole) {
                    line.0 = *values;
                }
                if !rest.is_empty() {
                    lines[whole.len()].0[..rest.len()].copy_from_slice(rest);
                }
            }
        }
        let mut row = rows.start;
        while row < rows.end {
            let columns = must_cast_slice_mut::<_, f32>(&mut self.keys).chunks_exact_mut(key_stride);
            let count = if rows.end - row >= 4 {
                transpose::<4>(keys, row, columns, self.len)
            } else {
                transpose::<1>(keys, row, columns, self.len)
            };
            row += count;
            self.len += count;
        }
    }

    fn grow(&mut self, capacity: usize) {
        let mut grown = Self::default();
        grown.reset(self.heads, self.heads * self.head_width, capacity);
        let strides = [
            (self.key_stride(), grown.key_stride()),
            (self.capacity * self.value_stride(), capacity * self.value_stride()),
        ];
        for ((old, new), (old_stride, new_stride)) in
            [(&self.keys, &mut grown.keys), (&self.values, &mut grown.values)].into_iter().zip(strides)
        {
            for (old, new) in old.chunks_exact(old_stride.max(1)).zip(new.chunks_exact_mut(new_stride)) {
                new[..old.len()].copy_from_slice(old);
            }
        }
        *self = Self { len: self.len, ..grown };
    }

    #[inline(always)]
    fn key_stride(&self) -> usize {
        self.capacity.div_ceil(LANES)
    }

    #[inline(always)]
    fn value_stride(&self) -> usize {
        self.head_width.div_ceil(LANES)
    }

    #[inline(always)]
    fn keys(&self, head: usize) -> Strided<'_, Line> {
        let items = &self.keys[head * self.head_width * self.key_stride()..];
        Strided { items, stride: self.key_stride(), count: self.head_width, len: self.len.div_ceil(LANES) }
    }

    #[inline(always)]
    fn values(&self, head: usize) -> Strided<'_, Line> {
        let items = &self.values[head * self.capacity * self.value_stride()..];
        Strided { items, stride: self.value_stride(), count: self.len, len: self.value_stride() }
    }
}

/// Writes `COUNT` rows of `keys` down `columns`, from `token` on.
fn transpose<const COUNT: usize>(keys: &Rows, first: usize, mut columns: ChunksExactMut<f32>, token: usize) -> usize {
    let rows: [&[f32]; COUNT] = std::array::from_fn(|offset| must_cast_slice(keys.lines(first + offset)));
    // Squares of four by four become shuffles.
    for index in (0..keys.width()).step_by(4) {
        let square = rows.map(|row| *row[index..].first_chunk::<4>().expect("rows are padded to whole lines"));
        for offset in 0..4 {
            let Some(column) = columns.next() else { break };
            column[token..token + COUNT].copy_from_slice(&square.map(|row| row[offset]));
        }
    }
    COUNT
}

/// Working memory of [`Kernel::attend`](crate::Kernel::attend).
#[derive(Default)]
pub struct AttentionScratch {
    /// A row for each head and query.
    weights: Vec<Line>,
    peaks: Vec<f32>,
    normalizers: Vec<f32>,
    mixed: Vec<Line>,
    tokens: usize,
}

impl AttentionScratch {
    /// After attending with one query: the share of the first head's attention that went to each token.
    pub fn first_head(&self) -> impl Iterator<Item = f32> {
        must_cast_slice::<_, f32>(&self.weights)[..self.tokens].iter().map(|weight| weight * self.normalizers[0])
    }
}

operation! {
    /// Sets the given rows of `output` to `softmax(query · keysᵀ / √head width) · values`, head by head.
    pub fn attend<V>(
        queries: &'a Rows,
        rows: Range<usize>,
        memory: &'a KeyValues,
        scratch: &'a mut AttentionScratch,
        output: &'a mut Rows
    ) -> () {
        // Each stage needs many independent rows: those of one head stay in cache, but a lone query has only its heads.
        let together = if rows.len() == 1 { memory.heads } else { 1 };
        for first in (0..memory.heads).step_by(together) {
            let heads = first..first + together;
            score::<V>(queries, rows.clone(), memory, heads.clone(), scratch);
            exponentiate::<V>(scratch, 1.0 / (memory.head_width as f32).sqrt());
            mix::<V>(memory, heads, scratch, output, rows.clone());
        }
    }
}

#[inline(always)]
fn score<V: Vector>(
    queries: &Rows,
    rows: Range<usize>,
    memory: &KeyValues,
    heads: Range<usize>,
    scratch: &mut AttentionScratch,
) {
    let (stride, lines) = (queries.stride() * LANES, memory.len.div_ceil(LANES));
    scratch.tokens = memory.len;
    scratch.weights.resize(heads.len() * rows.len() * lines, Line::default());
    for (head, weights) in heads.zip(scratch.weights.chunks_exact_mut(rows.len() * lines)) {
        let items = &must_cast_slice(queries.all_lines())[rows.start * stride + head * memory.head_width..];
        let queries = Strided { items, stride, count: rows.len(), len: memory.head_width };
        weighted_sums::<V>(queries, memory.keys(head), weights, lines);
    }
}

/// Turns scores into weights. Dividing by their sum is left for the mixed values, which are fewer.
#[inline(always)]
fn exponentiate<V: Vector>(scratch: &mut AttentionScratch, scale: f32) {
    let lines = scratch.tokens.div_ceil(LANES);
    // Whatever stale keys scored, even NaN, the minimum with this is minus infinity.
    let padding = V::load(&mask(scratch.tokens - (lines - 1) * LANES, f32::INFINITY, f32::NEG_INFINITY));
    scratch.peaks.clear();
    for row in scratch.weights.chunks_exact_mut(lines) {
        row[lines - 1] = V::load(&row[lines - 1]).min(padding).line();
        scratch.peaks.push(greatest::<V>(row));
    }
    for (row, &peak) in scratch.weights.chunks_exact_mut(lines).zip(&scratch.peaks) {
        for line in row {
            *line = exp((V::load(line) - V::splat(peak)) * V::splat(scale)).line();
        }
    }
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
    heads: Range<usize>,
    scratch: &mut AttentionScratch,
    output: &mut Rows,
    rows: Range<usize>,
) {
    let (stride, lines) = (memory.len.next_multiple_of(LANES), memory.value_stride());
    scratch.mixed.resize(rows.len() * lines, Line::default());
    for (index, head) in heads.enumerate() {
        let items = &must_cast_slice(&scratch.weights)[index * rows.len() * stride..];
        let weights = Strided { items, stride, count: rows.len(), len: memory.len };
        weighted_sums::<V>(weights, memory.values(head), &mut scratch.mixed, lines);

        let normalizers = &scratch.normalizers[index * rows.len()..];
        for ((row, mixed), &normalizer) in rows.clone().zip(scratch.mixed.chunks_exact(lines)).zip(normalizers) {
            let output = &mut output.row_mut(row)[head * memory.head_width..][..memory.head_width];
            let (whole, rest) = output.as_chunks_mut::<LANES>();
            for (output, line) in whole.iter_mut().zip(mixed) {
                *output = (V::load(line) * V::splat(normalizer)).line().0;
            }
            for (output, value) in rest.iter_mut().zip(&mixed[lines - 1].0) {
                *output = value * normalizer;
            }
        }
    }
}
