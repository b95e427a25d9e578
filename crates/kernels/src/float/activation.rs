//! Steps that work value by value.

use super::exp::sigmoid;
use crate::rows::{Line, Rows};

/// The function between the two products of a feed-forward block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activation {
    /// `max(z, 0)`
    Relu,
    /// `z · σ(z)`
    Swish,
    /// `z · σ(1.702 z)`
    Gelu,
}

operation! {
    /// Applies `activation` in place.
    pub fn activate<V>(rows: &'a mut Rows, activation: Activation) -> () {
        for line in rows.all_lines_mut() {
            let z = V::load(line);
            let activated = match activation {
                Activation::Relu => z.max(V::splat(0.0)),
                Activation::Swish => z * sigmoid(z),
                Activation::Gelu => z * sigmoid(z * V::splat(1.702)),
            };
            *line = activated.line();
        }
    }
}

operation! {
    /// One step of an SSRU: moves `cell` towards `values` as `forget` allows, and sets `values` to its positive part.
    pub fn recur<V>(cell: &'a mut [Line], forget: &'a [Line], values: &'a mut [Line]) -> () {
        for ((cell, forget), value) in cell.iter_mut().zip(forget).zip(values) {
            let gate = sigmoid(V::load(forget));
            let next = gate * V::load(cell) + (V::splat(1.0) - gate) * V::load(value);
            *cell = next.line();
            *value = next.max(V::splat(0.0)).line();
        }
    }
}

operation! {
    /// Sets `output` to int8 `values` times `scale`.
    pub fn widen<_V>(values: &'a [u8], scale: f32, output: &'a mut [f32]) -> () {
        for (output, value) in output.iter_mut().zip(values) {
            *output = f32::from(value.cast_signed()) * scale;
        }
    }
}
