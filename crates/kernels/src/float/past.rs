//! A hypothesis's attention to its own earlier tokens.
//!
//! Each step's keys and values stay where they were written, so the hypotheses of a beam can share their steps.

use std::sync::Arc;

use bytemuck::must_cast_slice_mut;

use super::attention::{AttentionScratch, exponentiate, write_head};
use crate::prefetch::prefetch_far;
use crate::rows::{LANES, Line, Rows};

operation! {
    /// As [`attend`](Self::attend), for one query with a row for each head. From `first` on, each step has as many
    /// rows of keys, and then as many of values. The `upcoming` steps are fetched meanwhile.
    pub fn attend_to_past<V>(
        query: &'a Rows,
        steps: &'a [Arc<Rows>],
        upcoming: &'a [Arc<Rows>],
        first: usize,
        scratch: &'a mut AttentionScratch,
        output: &'a mut [f32]
    ) -> () {
        let (heads, stride, tokens) = (query.count(), query.stride(), steps.len().next_multiple_of(LANES));
        let own = first * stride..(first + 2 * heads) * stride;
        scratch.tokens = steps.len();
        scratch.weights.resize(heads * tokens / LANES, Line::default());
        let weights: &mut [f32] = must_cast_slice_mut(&mut scratch.weights);
        for (token, step) in steps.iter().enumerate() {
            let keys = &step.all_lines()[own.clone()];
            let (next_keys, next_values) = upcoming.get(token).unwrap_or(step).all_lines()[own.clone()].split_at(heads * stride);
            for head in 0..heads {
                let mut products = V::splat(0.0);
                for line in head * stride..(head + 1) * stride {
                    prefetch_far(&next_keys[line]);
                    prefetch_far(&next_values[line]);
                    products = products + V::load(&query.all_lines()[line]) * V::load(&keys[line]);
                }
                weights[head * tokens + token] = products.sum();
            }
        }
        exponentiate::<V>(scratch, 1.0 / (query.width() as f32).sqrt());

        scratch.mixed.clear();
        scratch.mixed.resize(heads * stride, Line::default());
        let weights: &[f32] = bytemuck::must_cast_slice(&scratch.weights);
        for (token, step) in steps.iter().enumerate() {
            let values = step.all_lines()[own.clone()][heads * stride..].chunks_exact(stride);
            for (head, (mixed, values)) in scratch.mixed.chunks_exact_mut(stride).zip(values).enumerate() {
                let weight = V::splat(weights[head * tokens + token]);
                for (mixed, value) in mixed.iter_mut().zip(values) {
                    *mixed = (V::load(mixed) + weight * V::load(value)).line();
                }
            }
        }
        for (head, output) in output.chunks_exact_mut(query.width()).enumerate() {
            write_head::<V>(&scratch.mixed[head * stride..][..stride], scratch.normalizers[head], output);
        }
    }
}
