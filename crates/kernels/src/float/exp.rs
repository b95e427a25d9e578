//! The exponential, which platforms' libraries do not compute alike.

use crate::vector::{ROUNDER, Vector};

/// Beyond this, results make no difference beside one, and their products would become slow subnormal numbers.
const LIMIT: f32 = 60.0;

/// `ln 2` in two parts. The first is short enough for its multiples to be exact.
const LN_2_HIGH: f32 = 355.0 / 512.0;
const LN_2_LOW: f32 = (std::f64::consts::LN_2 - LN_2_HIGH as f64) as f32;

/// `e^x` for `x` clamped to ±60, with a relative error below 4·10⁻⁷.
#[inline(always)]
pub(super) fn exp<V: Vector>(x: V) -> V {
    let x = x.max(V::splat(-LIMIT)).min(V::splat(LIMIT));
    // e^x = 2^n · e^r. Rounding with the exponent's bias added leaves the bits of 2^n ready to shift into place.
    let rounder = V::splat(ROUNDER + 127.0);
    let biased = x * V::splat(std::f32::consts::LOG2_E) + rounder;
    let n = biased - rounder;
    let r = x - n * V::splat(LN_2_HIGH) - n * V::splat(LN_2_LOW);
    let mut series = V::splat(1.0 / 720.0);
    for coefficient in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        series = series * r + V::splat(coefficient);
    }
    series * biased.low_bits_to_exponent()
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
            assert!((ours / f64::from(x).exp() - 1.0).abs() < 4e-7, "exp({x}) = {ours}");
        }
    }
}
