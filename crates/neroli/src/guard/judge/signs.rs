//! Checks that brackets and quotation marks come back in pairs, with what they hold.

use std::ops::Range;

use neroli_text::{is_quotation_mark, is_word_character, reading_length};

use crate::guard::atoms::Rule;
use crate::guard::mask::Masked;
use crate::guard::pairs::{Enclosure, Pair, count_signs, find_pairs};
use crate::translation::Translation;

/// In running prose of more letters than this, a translator may work a remark or a quotation into the sentence. In a
/// label or a message, its signs set a value apart.
const LONGEST_STRICT: usize = 70;

/// The signs of the pairs that `translation` lacks.
pub(super) fn lost(masked: &Masked, translation: &Translation) -> Vec<usize> {
    let mut lost = Vec::new();
    for kind in [Enclosure::Brackets, Enclosure::Quotes] {
        let is_own = |&index: &usize| {
            !masked.atoms[index].hidden && masked.atoms[index].rule == Rule::Sign(kind)
        };
        let own: Vec<usize> = (0..masked.atoms.len()).filter(is_own).collect();
        if !own.is_empty() && !keeps(kind, &masked.text, translation) {
            lost.extend(own);
        }
    }
    lost
}

/// The atoms between two hidden signs that have come back with nothing between them, or else those signs.
pub(super) fn emptied(masked: &Masked, target: &str, places: &[Vec<Range<usize>>]) -> Vec<usize> {
    let is_hidden_sign = |&index: &usize| {
        masked.atoms[index].hidden && matches!(masked.atoms[index].rule, Rule::Sign(_))
    };
    let signs: Vec<usize> = (0..masked.atoms.len()).filter(is_hidden_sign).collect();
    let mut lost = Vec::new();
    for pair in signs.windows(2) {
        let (Some(first), Some(second)) = (places[pair[0]].first(), places[pair[1]].first()) else {
            continue;
        };
        let held = &masked.text[masked.shown[pair[0]].end..masked.shown[pair[1]].start];
        let is_empty = target
            .get(first.end..second.start)
            .is_some_and(|between| between.trim().is_empty());
        if is_empty && held.contains(char::is_alphanumeric) {
            lost.extend(if pair[1] > pair[0] + 1 {
                pair[0] + 1..pair[1]
            } else {
                pair[0]..pair[1] + 1
            });
        }
    }
    lost
}

fn keeps(kind: Enclosure, source: &str, translation: &Translation) -> bool {
    let target = &translation.text;
    let pairs = |text: &str| -> (Vec<Pair>, Vec<Pair>) {
        find_pairs(text)
            .into_iter()
            .filter(|pair| pair.kind == kind)
            .partition(|pair| is_blank(text, pair))
    };
    let ((blank_before, before), (blank_after, after)) = (pairs(source), pairs(target));
    if blank_after.len() > blank_before.len() {
        return false;
    }
    // Brackets that hold an ending are not kept by a remark in others.
    let has_ending = before.iter().any(|pair| pair.holds_ending(source));
    let is_short = |pair: &Pair| {
        target[pair.opening.end..pair.closing.start]
            .split_whitespace()
            .count()
            == 1
    };
    if has_ending && !after.is_empty() && !after.iter().any(is_short) {
        return false;
    }
    let signs = count_signs(target, kind);
    let has_signs = match kind {
        // A dash sets a remark apart as well.
        Enclosure::Brackets => {
            after.len() + usize::from(has_dash(target) && !has_dash(source)) >= before.len()
        }
        // Languages differ in which marks open and close, and in whether two quotations become one.
        Enclosure::Quotes => signs >= 2,
    };
    let is_left_open = signs % 2 == 1 && count_signs(source, kind).is_multiple_of(2);
    let is_translated = |pair: &Pair| translation.covers(&(pair.opening.end..pair.closing.start));
    has_signs
        || (reading_length(source) > LONGEST_STRICT
            && !is_left_open
            && before.iter().all(is_translated))
}

/// Quotation marks that touch a word or more such marks are doubled, not empty.
fn is_blank(text: &str, pair: &Pair) -> bool {
    let joins = |neighbour: char| is_word_character(neighbour) || is_quotation_mark(neighbour);
    let is_doubled =
        text[..pair.opening.start].ends_with(joins) || text[pair.closing.end..].starts_with(joins);
    text[pair.opening.end..pair.closing.start].trim().is_empty()
        && !(pair.kind == Enclosure::Quotes && is_doubled)
}

fn has_dash(text: &str) -> bool {
    text.contains(" — ") || text.contains(" – ")
}
