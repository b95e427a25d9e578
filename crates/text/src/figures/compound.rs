//! Numbers that are written in several parts: 1万5000, or "1 million 200 thousand".

use super::conventions::attaches;
use super::digits::after_space;
use super::figure::{Figure, Reading, VALUE_DECIMALS, groups_of, power_of_ten};

/// Makes one figure of the parts of each such number.
pub(super) fn join_compounds(text: &str, figures: Vec<Figure>) -> Vec<Figure> {
    if figures.iter().all(|figure| figure.beside.scale.is_none()) {
        return figures;
    }
    let mut joined = Vec::new();
    for parts in figures.chunk_by(|part, next| continues(text, part, next)) {
        match join(parts) {
            Some(whole) => joined.push(whole),
            None => joined.extend_from_slice(parts),
        }
    }
    joined
}

fn continues(text: &str, part: &Figure, next: &Figure) -> bool {
    let Some(scale) = &part.beside.scale else {
        return false;
    };
    let gap = text.get(scale.range.end..next.range.start);
    if !gap.is_some_and(|gap| after_space(gap).is_empty()) {
        return false;
    }
    // In other scripts a plain number is another one: "2 million 5 years ago".
    text[scale.range.clone()].ends_with(attaches)
        || next
            .beside
            .power()
            .is_some_and(|power| power < scale.power())
}

fn join(parts: &[Figure]) -> Option<Figure> {
    let [first, .., last] = parts else {
        return None;
    };
    let mut beside = last.beside.clone();
    let end = beside
        .scale
        .take()
        .map_or(last.range.end, |own| own.range.end);
    beside.extent.start = first.beside.extent.start;
    beside.sign = first.beside.sign;
    beside.currency = first.beside.currency.clone().or(beside.currency);
    Some(Figure {
        range: first.range.start..end,
        groups: groups_of(sum(parts)?)?,
        reading: Reading::Amount {
            has_fraction: false,
        },
        beside,
    })
}

/// A scale also multiplies the smaller parts before it: 3千5百万 is (3000 + 500) × 10,000.
fn sum(parts: &[Figure]) -> Option<u128> {
    let mut terms: Vec<u128> = Vec::new();
    for part in parts {
        let mut term = part.value_with_power(0)?;
        for power in part.beside.scale.iter().flat_map(|scale| scale.powers) {
            let limit = power_of_ten(power + VALUE_DECIMALS)?;
            while let Some(smaller) = terms.pop_if(|earlier| *earlier < limit) {
                term = term.checked_add(smaller)?;
            }
            term = term.checked_mul(power_of_ten(power)?)?;
        }
        terms.push(term);
    }
    terms.into_iter().try_fold(0, u128::checked_add)
}
