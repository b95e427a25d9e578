//! The exponential, which platforms' libraries do not compute alike.

use crate::rows::Line;
use crate::vector::{ROUNDER, Vector};

/// Beyond this, results make no difference beside one, and their products would become slow subnormal numbers.
const LIMIT: f32 = 60.0;

/// `ln 2` in two parts. The first is short enough for its multiples to be exact.
const LN_2_HIGH: f32 = 355.0 / 512.0;
const LN_2_LOW: f32 = (std::f64::consts::LN_2 - LN_2_HIGH as f64) as f32;

/// `e^x` for `x` clamped to ±60, with a relative error below 4·10⁻⁷.
#[inline(always)]
pub(super) fn exp<V: Vector>(x: V) -> V {
    let [result] = exp_together([x]);
    result
}

/// One `exp` is a long chain of steps that wait for each other, so several take each step together.
#[inline(always)]
pub(super) fn exp_in_place<V: Vector>(lines: &mut [Line]) {
    let (fours, rest) = if V::REGISTERS == 1 {
        lines.as_chunks_mut::<4>()
    } else {
        (&mut [][..], lines)
    };
    for four in fours {
        let [a, b, c, d] = exp_together([
            V::load(&four[0]),
            V::load(&four[1]),
            V::load(&four[2]),
            V::load(&four[3]),
        ]);
        *four = [a.line(), b.line(), c.line(), d.line()];
    }
    for line in rest {
        *line = exp(V::load(line)).line();
    }
}

#[inline(always)]
fn exp_together<V: Vector, const N: usize>(mut x: [V; N]) -> [V; N] {
    // e^x = 2^n · e^r. Rounding with the exponent's bias added leaves the bits of 2^n ready to shift into place.
    let (rounder, mut biased) = (V::splat(ROUNDER + 127.0), x);
    for (x, biased) in x.iter_mut().zip(&mut biased) {
        let clamped = x.max(V::splat(-LIMIT)).min(V::splat(LIMIT));
        *biased = clamped * V::splat(std::f32::consts::LOG2_E) + rounder;
        let n = *biased - rounder;
        *x = clamped - n * V::splat(LN_2_HIGH) - n * V::splat(LN_2_LOW);
    }
    let mut series = [V::splat(1.0 / 720.0); N];
    for coefficient in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        for (series, &r) in series.iter_mut().zip(&x) {
            *series = *series * r + V::splat(coefficient);
        }
    }
    for (series, biased) in series.iter_mut().zip(biased) {
        *series = *series * biased.low_bits_to_exponent();
    }
    series
}

#[inline(always)]
pub(super) fn sigmoid<V: Vector>(x: V) -> V {
    V::splat(1.0) / (V::splat(1.0) + exp(V::splat(0.0) - x))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::isa::{Isa, Scalar};

    #[test]
    fn exp_is_within_its_stated_error() {
        for step in -60_000..=60_000 {
            let x = step as f32 / 1000.0;
            let ours = f64::from(exp(<Scalar as Isa>::Vector::splat(x)).line().0[0]);
            assert!(
                (ours / f64::from(x).exp() - 1.0).abs() < 4e-7,
                "exp({x}) = {ours}"
            );
        }
    }
}
