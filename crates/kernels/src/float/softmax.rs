//! Reductions over a row of logits whose padding is minus infinity.

use super::exp::exp;
use crate::rows::Line;
use crate::vector::Vector;

#[inline(always)]
pub(super) fn lane_maxima<V: Vector>(lines: &[Line]) -> V {
    let mut maxima = V::splat(f32::NEG_INFINITY);
    for line in lines {
        maxima = V::load(line).max(maxima);
    }
    maxima
}

#[inline(always)]
pub(super) fn greatest<V: Vector>(lines: &[Line]) -> f32 {
    lane_maxima::<V>(lines).greatest()
}

operation! {
    /// `ln Σ e^logit`, which turns a logit into a log-probability when subtracted from it.
    pub fn log_sum_exp<V>(logits: &'a [Line]) -> f32 {
        let greatest = greatest::<V>(logits);
        let mut total = V::splat(0.0);
        for line in logits {
            total = total + exp(V::load(line) - V::splat(greatest));
        }
        greatest + libm::logf(total.sum())
    }
}
