//! Finds what must come back letter for letter: stand-ins, names and a glossary's terms.

use std::ops::Range;

use neroli_text::figures::{Run, runs};
use neroli_text::{is_word_character, sort_by_numbers, words};

use super::numbers::Numbers;
use crate::guard::atoms::{Rule, overlap};
use crate::guard::mask::Masked;
use crate::guard::stand_in::looks_like_stand_in;
use crate::translation::Translation;

/// A term counts where it pays at least this share of its attention to the source's term.
const LEAST_TERM_SHARE: f32 = 0.25;
const LONGEST_ENDING: usize = 4;

/// For each such atom, where the translation has it.
pub(super) fn find(
    masked: &Masked,
    translation: &Translation,
    numbers: &Numbers,
) -> Vec<Vec<Range<usize>>> {
    let lower = fold_case(&translation.text);
    let (mut found, mut claimed) = (
        vec![Vec::new(); masked.atoms.len()],
        Vec::<Range<usize>>::new(),
    );
    let mut order: Vec<usize> = (0..masked.atoms.len()).collect();
    // A longer name goes first, as it may hold a shorter one.
    sort_by_numbers(&mut order, |&atom| {
        (
            usize::from(!masked.atoms[atom].hidden),
            usize::MAX - masked.shown[atom].len(),
        )
    });
    for index in order {
        let (atom, shown) = (
            &masked.atoms[index],
            &masked.text[masked.shown[index].clone()],
        );
        let mut places = match &atom.rule {
            // A model may make an ordinal of a small number.
            Rule::Quantity(Some(sample)) if *shown == sample.to_string() => {
                let is_apart = |place: &Range<usize>| {
                    !translation.text[place.end..].starts_with(is_ordinal_sign)
                };
                numbers
                    .with_digits(shown)
                    .into_iter()
                    .filter(is_apart)
                    .collect()
            }
            // A model may put a separator into a number that stands in.
            _ if atom.hidden && shown.bytes().all(|byte| byte.is_ascii_digit()) => {
                numbers.with_digits(shown)
            }
            _ if atom.hidden => occurrences(shown, &lower, true),
            Rule::Figure(_) | Rule::Sign(_) => continue,
            Rule::Term(wanted) => {
                let mut places = occurrences(&wanted.translation, &lower, false);
                places.retain(|place| {
                    translation.attention(place).share(&masked.shown[index]) >= LEAST_TERM_SHARE
                });
                places
            }
            _ => {
                let whole = occurrences(shown, &lower, false);
                if whole.is_empty() && atom.rule == Rule::Exact {
                    inflected(shown, &translation.text)
                } else {
                    whole
                }
            }
        };
        places.retain(|place| !claimed.iter().any(|other| overlap(place, other)));
        if !atom.hidden {
            places.truncate(1);
        }
        claimed.extend(places.iter().cloned());
        found[index] = places;
    }
    found
}

fn is_ordinal_sign(character: char) -> bool {
    character.is_ascii_alphabetic() || "ºª°".contains(character)
}

/// Lower case, wherever that keeps the offsets.
fn fold_case(text: &str) -> String {
    let fold = |own: char| {
        own.to_lowercase()
            .next()
            .filter(|lower| lower.len_utf8() == own.len_utf8())
            .unwrap_or(own)
    };
    text.chars().map(fold).collect()
}

/// Where `lower` has `wanted`, in any case. A stand-in may touch letters, and anything may touch those of another
/// script, as Korean attaches its particles. But nothing may run on into more digits.
fn occurrences(wanted: &str, lower: &str, is_stand_in: bool) -> Vec<Range<usize>> {
    let joins = |edge: Option<char>, neighbour: Option<char>| match edge.zip(neighbour) {
        Some((edge, neighbour)) if is_stand_in => {
            edge.is_ascii_digit() && neighbour.is_ascii_digit()
        }
        Some((edge, neighbour)) => {
            is_word_character(edge)
                && is_word_character(neighbour)
                && is_latin(edge) == is_latin(neighbour)
        }
        None => false,
    };
    let is_apart = |place: &Range<usize>| {
        !joins(
            wanted.chars().next(),
            lower[..place.start].chars().next_back(),
        ) && !joins(
            wanted.chars().next_back(),
            lower[place.end..].chars().next(),
        )
    };
    let folded = fold_case(wanted);
    let places = lower
        .match_indices(&folded)
        .map(|(at, _)| at..at + wanted.len());
    places
        .filter(|_| !wanted.is_empty())
        .filter(is_apart)
        .collect()
}

/// Where `target` has a name with an ending in lower case, as many languages decline names.
fn inflected(name: &str, target: &str) -> Vec<Range<usize>> {
    let is_plain_name = name.contains(char::is_uppercase) && name.chars().all(char::is_alphabetic);
    let has_ending = |word: &Range<usize>| {
        let ending = target[word.clone()].strip_prefix(name);
        ending.is_some_and(|ending| {
            ending.chars().count() <= LONGEST_ENDING && ending.chars().all(char::is_lowercase)
        })
    };
    words(target)
        .filter(|word| is_plain_name && has_ending(word))
        .map(|word| word.start..word.start + name.len())
        .collect()
}

/// A Latin letter, a digit or a sign. Greek is the first other script.
fn is_latin(character: char) -> bool {
    character < '\u{370}' || ('\u{1E00}'..='\u{1EFF}').contains(&character)
}

/// Whether the atom is a name in Latin letters, which a translation into another script may spell in its own. Its
/// digits must still be there.
pub(super) fn may_be_transcribed(masked: &Masked, atom: usize, target: &str) -> bool {
    let name = &masked.text[masked.shown[atom].clone()];
    let is_name = !masked.atoms[atom].hidden && masked.atoms[atom].rule == Rule::Exact;
    if !is_name || !name.contains(|letter: char| letter.is_alphabetic() && is_latin(letter)) {
        return false;
    }
    let (latin, other): (Vec<char>, Vec<char>) = target
        .chars()
        .filter(|c| c.is_alphabetic())
        .partition(|&c| is_latin(c));
    let digits = runs(target);
    let has = |run: &Run| digits.iter().any(|own| own.digits == run.digits);
    other.len() > latin.len() && runs(name).iter().all(has)
}

/// Words that look like stand-ins, but are neither `taken` for one nor the source's own.
pub(super) fn leaks(masked: &Masked, target: &str, taken: &[Range<usize>]) -> Vec<Range<usize>> {
    if !masked.atoms.iter().any(|atom| atom.hidden) {
        return Vec::new();
    }
    let source = fold_case(&masked.text);
    let is_leak = |word: &Range<usize>| {
        looks_like_stand_in(&target[word.clone()])
            && !taken.iter().any(|place| overlap(place, word))
            && !source.contains(&fold_case(&target[word.clone()]))
    };
    words(target).filter(is_leak).collect()
}
