//! The float matrix product. Each lane adds its terms in order, so the tiling does not show in the result.

use crate::prefetch::{prefetch, prefetch_far};
use crate::rows::Line;
use crate::vector::Vector;

const LINES_AHEAD: usize = 16;

/// `count` rows of `len` items each, `stride` apart.
#[derive(Clone, Copy)]
pub(super) struct Strided<'a, T> {
    pub items: &'a [T],
    pub stride: usize,
    pub count: usize,
    pub len: usize,
}

impl Strided<'_, Line> {
    #[inline(always)]
    pub fn fetch(self) {
        for line in &self.items[..self.count * self.stride] {
            prefetch_far(line);
        }
    }
}

/// Sets row `i` of `output`, whose rows are `stride` apart, to `Σₖ weights[i][k] · terms[k]`.
#[inline(always)]
pub(super) fn weighted_sums<V: Vector>(
    weights: Strided<f32>,
    terms: Strided<Line>,
    output: &mut [Line],
    stride: usize,
) {
    assert_eq!(weights.len, terms.count);
    let mut row = 0;
    while row < weights.count {
        let output = &mut output[row * stride..];
        row += match (weights.count - row, V::REGISTERS) {
            (8.., 1) if terms.len == 1 => rows::<V, 8, 1>(weights, row, terms, output, stride),
            (4.., 1) if terms.len.is_multiple_of(3) => {
                rows::<V, 4, 3>(weights, row, terms, output, stride)
            }
            (4.., 1) => rows::<V, 4, 2>(weights, row, terms, output, stride),
            // More sums than these would not fit in 16 registers.
            (_, 5..) => rows::<V, 1, 1>(weights, row, terms, output, stride),
            (2.., 4) if cfg!(not(target_arch = "aarch64")) => {
                rows::<V, 2, 1>(weights, row, terms, output, stride)
            }
            (4.., _) => rows::<V, 4, 1>(weights, row, terms, output, stride),
            (2.., _) => rows::<V, 2, 2>(weights, row, terms, output, stride),
            _ => rows::<V, 1, 2>(weights, row, terms, output, stride),
        };
    }
}

#[inline(always)]
fn rows<V: Vector, const ROWS: usize, const LINES: usize>(
    weights: Strided<f32>,
    first_row: usize,
    terms: Strided<Line>,
    output: &mut [Line],
    stride: usize,
) -> usize {
    let mut rows: [&[f32]; ROWS] = [&[]; ROWS];
    for (offset, row) in rows.iter_mut().enumerate() {
        *row = &weights.items[(first_row + offset) * weights.stride..][..terms.count];
    }
    let whole = terms.len / LINES * LINES;
    for line in (0..whole).step_by(LINES) {
        tile::<V, ROWS, LINES>(rows, terms, line, output, stride);
    }
    for line in whole..terms.len {
        tile::<V, ROWS, 1>(rows, terms, line, output, stride);
    }
    ROWS
}

#[inline(always)]
fn tile<V: Vector, const ROWS: usize, const LINES: usize>(
    weights: [&[f32]; ROWS],
    terms: Strided<Line>,
    first_line: usize,
    output: &mut [Line],
    stride: usize,
) {
    assert!(
        terms.count > 0
            && (terms.count - 1) * terms.stride + first_line + LINES <= terms.items.len()
    );
    let mut sums = [[V::splat(0.0); LINES]; ROWS];
    for term in 0..terms.count {
        let mut values = [V::splat(0.0); LINES];
        for (line, value) in values.iter_mut().enumerate() {
            // SAFETY: the assertion above covers the last term's last line.
            let line = unsafe {
                terms
                    .items
                    .get_unchecked(term * terms.stride + first_line + line)
            };
            *value = V::load(line);
            // A lone row does so little with each line that it waits for memory.
            if ROWS == 1 {
                prefetch(std::ptr::from_ref(line).wrapping_add(LINES_AHEAD));
            }
        }
        for (sums, weights) in sums.iter_mut().zip(&weights) {
            let weight = V::splat(weights[term]);
            for line in 0..LINES {
                sums[line] = sums[line] + weight * values[line];
            }
        }
    }
    for (row, sums) in sums.iter().enumerate() {
        for (output, sum) in output[row * stride + first_line..][..LINES]
            .iter_mut()
            .zip(sums)
        {
            *output = sum.line();
        }
    }
}
