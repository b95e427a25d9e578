//! Checks that brackets and quotation marks come back in pairs, and hold something.

use crate::guard::atoms::Rule;
use crate::guard::mask::Masked;
use crate::guard::pairs::{Enclosure, Pair, count_signs, find_pairs};

/// The signs of the pairs that `target` lacks.
pub(super) fn lost(masked: &Masked, target: &str) -> Vec<usize> {
    let mut lost = Vec::new();
    for kind in [Enclosure::Brackets, Enclosure::Quotes] {
        let is_own = |&index: &usize| !masked.atoms[index].hidden && masked.atoms[index].rule == Rule::Sign(kind);
        let own: Vec<usize> = (0..masked.atoms.len()).filter(is_own).collect();
        if own.is_empty() {
            continue;
        }
        let (before, after) = (find_pairs(&masked.text), find_pairs(target));
        let count = |pairs: &[Pair], text: &str, is_empty: bool| {
            let is_blank = |pair: &&Pair| text[pair.opening.end..pair.closing.start].trim().is_empty();
            pairs.iter().filter(|pair| pair.kind == kind && is_blank(pair) == is_empty).count()
        };
        let is_emptied = count(&after, target, true) > count(&before, &masked.text, true);
        let is_short_of_signs = match kind {
            Enclosure::Brackets => count(&after, target, false) < count(&before, &masked.text, false),
            // Languages differ in which marks open and close, and in whether two quotations become one.
            Enclosure::Quotes => count_signs(target, kind) < 2,
        };
        if is_emptied || is_short_of_signs {
            lost.extend(own);
        }
    }
    lost
}
