//! Reductions over a row of logits whose padding is minus infinity.

use super::exp::exp;
use crate::rows::{LANES, Line};
use crate::vector::Vector;

#[inline(always)]
pub(super) fn greatest<V: Vector>(lines: &[Line]) -> f32 {
    let mut greatest = V::splat(f32::NEG_INFINITY);
    for line in lines {
        greatest = V::load(line).max(greatest);
    }
    greatest.greatest()
}

operation! {
    /// The position of the first greatest value, or 0 if there is none.
    pub fn arg_max<V>(logits: &'a [Line]) -> usize {
        let greatest = greatest::<V>(logits);
        for (index, line) in logits.iter().enumerate() {
            // Unlike a search, this test vectorises.
            if line.0.iter().fold(false, |found, &logit| found | (logit == greatest)) {
                return index * LANES + line.0.iter().position(|&logit| logit == greatest).unwrap_or(0);
            }
        }
        0
    }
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
