//! Layer normalisation.

use crate::rows::{LANES, Line, Rows, mask};
use crate::vector::Vector;

const EPSILON: f32 = 1e-6;

/// Rows that go through each stage together, so that their chains of dependent additions overlap.
const TOGETHER: usize = 4;

operation! {
    /// Sets each row to `scale · (x − mean) / √(variance + 10⁻⁶) + bias`.
    pub fn normalize<V>(rows: &'a mut Rows, scale: &'a Rows, bias: &'a Rows) -> () {
        assert_eq!((scale.width(), bias.width()), (rows.width(), rows.width()));
        let (width, stride) = (rows.width(), rows.stride());
        let mut groups = rows.all_lines_mut().chunks_exact_mut(TOGETHER * stride);
        for group in &mut groups {
            normalize_rows::<V, TOGETHER>(group, width, scale.lines(0), bias.lines(0));
        }
        for row in groups.into_remainder().chunks_exact_mut(stride) {
            normalize_rows::<V, 1>(row, width, scale.lines(0), bias.lines(0));
        }
    }
}

#[inline(always)]
fn normalize_rows<V: Vector, const ROWS: usize>(lines: &mut [Line], width: usize, scale: &[Line], bias: &[Line]) {
    let stride = scale.len();
    let mut means = [V::splat(0.0); ROWS];
    for index in 0..stride {
        for row in 0..ROWS {
            means[row] = means[row] + V::load(&lines[row * stride + index]);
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
            *line = (V::load(scale) * ((V::load(line) - means[row]) * inverse) + V::load(bias)).line();
        }
    }
}
