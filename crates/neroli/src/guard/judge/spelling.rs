//! Gives a figure that is right the form that it should have.

use std::ops::Range;

use neroli_text::figures::Reading;
use neroli_text::is_word_character;

use super::candidates::has_ascii_digits;
use super::numbers::Numbers;
use crate::guard::fact::Fact;
use crate::guard::rewrite::Edit;

/// The target's separators for the number at `place`, if it has others.
pub(super) fn separators(numbers: &Numbers, fact: &Fact, place: &Range<usize>) -> Option<Edit> {
    let written = &numbers.text[place.clone()];
    let wanted = fact.number.as_ref()?;
    let is_label = fact.figure.reading == Reading::AmountOrLabel && written == fact.typed;
    if written == wanted || is_label || !has_ascii_digits(written) {
        return None;
    }
    Some((place.clone(), wanted.clone()))
}

/// A vocabulary turns `ª` and `º` into plain letters, so a model writes `5a` for `5ª`. This undoes that.
pub(super) fn ordinal_sign(numbers: &Numbers, fact: &Fact, place: &Range<usize>) -> Option<Edit> {
    let after = &numbers.text[place.end..];
    if fact.following.trim_start().starts_with('º') && fact.figure.beside.unit.is_some() {
        // Many type `ºC` for degrees.
        let start = numbers.text.len() - after.trim_start().len();
        let unit = after.trim_start().strip_prefix('o')?;
        return unit
            .starts_with(['C', 'F'])
            .then(|| (start..start + 1, "º".to_owned()));
    }
    let ending = after.strip_prefix('.').unwrap_or(after);
    let rest = ending.strip_prefix(['a', 'o', 'A', 'O'])?;
    if rest.starts_with(is_word_character) {
        return None;
    }
    let letter = numbers.text.len() - ending.len()..numbers.text.len() - rest.len();
    let sign = if ending.starts_with(['a', 'A']) {
        "ª"
    } else {
        "º"
    };
    let has_signs = numbers.conventions.map(|own| own.has_ordinal_signs());
    if !fact.has_ordinal_sign() {
        let is_new = ending.starts_with(char::is_lowercase) && !has_own_letter(fact);
        return (has_signs == Some(true) && is_new).then(|| (letter, sign.to_owned()));
    }
    // A language without the signs writes "Clause 5". Before a noun, the sign is all that shows the ordinal.
    let is_before_word = rest.trim_start().starts_with(char::is_alphabetic);
    if has_signs == Some(false) && !is_before_word {
        return Some((place.end..letter.end, String::new()));
    }
    Some((letter, sign.to_owned()))
}

/// Whether the source has such a letter itself, or a degree sign: `5a`, `5 A`, `90°`.
fn has_own_letter(fact: &Fact) -> bool {
    let next = fact.following.trim_start_matches(['.', ' ', '(', '-']);
    let rest = next.strip_prefix(['a', 'o', 'A', 'O']);
    next.starts_with('°') || rest.is_some_and(|rest| !rest.starts_with(is_word_character))
}
