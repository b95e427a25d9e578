//! Layer normalisation.

use crate::rows::{LANES, Line, Rows, mask};
use crate::vector::Vector;

const EPSILON: f32 = 1e-6;

/// Rows that go through each stage together, so that their chains of dependent additions overlap.
const TOGETHER: usize = 4;

operation! {
    /// Adds `update` to `rows`, and sets each row to `scale · (x − mean) / √(variance + 10⁻⁶) + bias`.
    pub fn add_and_normalize<V>(rows: &'a mut Rows, update: &'a Rows, scale: &'a Rows, bias: &'a Rows) -> () {
        let (width, stride) = (rows.width(), rows.stride());
        assert_eq!([update.count(), update.width(), scale.width(), bias.width()], [rows.count(), width, width, width]);
        let (scale, bias) = (scale.lines(0), bias.lines(0));
        for (lines, update) in rows.all_lines_mut().chunks_mut(TOGETHER * stride).zip(update.all_lines().chunks(TOGETHER * stride)) {
            if lines.len() == TOGETHER * stride {
                normalize_rows::<V, TOGETHER>(lines, update, width, scale, bias);
            } else {
                for (lines, update) in lines.chunks_mut(stride).zip(update.chunks(stride)) {
                    normalize_rows::<V, 1>(lines, update, width, scale, bias);
                }
            }
        }
    }
}

#[inline(always)]
fn normalize_rows<V: Vector, const ROWS: usize>(
    lines: &mut [Line],
    update: &[Line],
    width: usize,
    scale: &[Line],
    bias: &[Line],
) {
    let stride = scale.len();
    let mut means = [V::splat(0.0); ROWS];
    for index in 0..stride {
        for row in 0..ROWS {
            let sum =
                V::load(&lines[row * stride + index]) + V::load(&update[row * stride + index]);
            lines[row * stride + index] = sum.line();
            means[row] = means[row] + sum;
        }
    }
    for mean in &mut means {
        *mean = V::splat(mean.sum() / width as f32);
    }

    let mut squares = [V::splat(0.0); ROWS];
    for index in 0..stride {
        for row in 0..ROWS {
            let mut deviation = V::load(&lines[row * stride + index]) - means[row];
            if (index + 1) * LANES > width {
                deviation = deviation * V::load(&mask(width % LANES, 1.0, 0.0));
            }
            squares[row] = squares[row] + deviation * deviation;
        }
    }

    for (row, lines) in lines.chunks_exact_mut(stride).enumerate().take(ROWS) {
        let inverse = V::splat(1.0 / (squares[row].sum() / width as f32 + EPSILON).sqrt());
        for ((line, scale), bias) in lines.iter_mut().zip(scale).zip(bias) {
            *line =
                (V::load(scale) * ((V::load(line) - means[row]) * inverse) + V::load(bias)).line();
        }
    }
}
