//! Finds a sentence's atoms in its translation, and undoes the masking.

use std::ops::Range;

use super::atoms::{Atom, Rule, overlap};
use super::mask::Masked;
use super::rewrite::{Edit, edit, move_boundaries};
use super::{case, typography, wording};
use crate::RepairKind;
use crate::translation::Translation;
use neroli_text::{is_word_character, words};

/// A finished translation. Its source offsets, and those here, count in the original sentence.
pub(crate) struct Restored {
    pub translation: Translation,
    /// The ranges of the translation that are copies of the source, each with its origin, in order.
    pub copies: Vec<(Range<usize>, Range<usize>)>,
    pub repairs: Vec<(RepairKind, Range<usize>)>,
}

impl Masked {
    /// The atoms that `target` does not have exactly once.
    pub(super) fn lost_atoms(&self, target: &str) -> Vec<usize> {
        let found = self.find_atoms(target);
        (0..self.atoms.len())
            .filter(|&atom| found[atom].len() != 1 && self.atoms[atom].rule != Rule::Optional)
            .collect()
    }

    /// For each atom, where `target` has it. Only a stand-in can be found more than once.
    fn find_atoms(&self, target: &str) -> Vec<Vec<Range<usize>>> {
        if self.atoms.is_empty() {
            return Vec::new();
        }
        let lower = target.to_ascii_lowercase();
        let (mut found, mut claimed) = (vec![Vec::new(); self.atoms.len()], Vec::<Range<usize>>::new());
        let mut order: Vec<usize> = (0..self.atoms.len()).collect();
        order.sort_by_key(|&atom| !self.atoms[atom].hidden);
        for index in order {
            let (atom, shown) = (&self.atoms[index], &self.text[self.shown[index].clone()]);
            let mut places = if atom.rule == Rule::Digits && !atom.hidden {
                numbers_like(shown, target)
            } else {
                occurrences(shown, &lower, atom.hidden)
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
}

/// Where `lower` has `shown`, in any case. A stand-in may touch letters, but nothing may run on into more digits.
fn occurrences(shown: &str, lower: &str, is_stand_in: bool) -> Vec<Range<usize>> {
    let joins = |edge: Option<char>, neighbour: Option<char>| match edge.zip(neighbour) {
        Some((edge, neighbour)) if is_stand_in => edge.is_ascii_digit() && neighbour.is_ascii_digit(),
        Some((edge, neighbour)) => is_word_character(edge) && is_word_character(neighbour),
        None => false,
    };
    let wanted = shown.to_ascii_lowercase();
    let places = lower.match_indices(&wanted).map(|(at, _)| at..at + shown.len());
    let is_apart = |place: &Range<usize>| {
        !joins(shown.chars().next(), lower[..place.start].chars().next_back())
            && !joins(shown.chars().next_back(), lower[place.end..].chars().next())
    };
    places.filter(|_| !shown.is_empty()).filter(is_apart).collect()
}

/// The numbers in `target` with the digits of `shown`, provided that its currency sign is there too.
fn numbers_like(shown: &str, target: &str) -> Vec<Range<usize>> {
    let is_separator = |character: char| ".,' \u{A0}\u{202F}’".contains(character);
    if shown.chars().any(|sign| !sign.is_alphanumeric() && !is_separator(sign) && !target.contains(sign)) {
        return Vec::new();
    }
    let digits: Vec<char> = shown.chars().filter(char::is_ascii_digit).collect();
    let is_digit = |character: char| character.is_ascii_digit();
    let number_at = |start: usize| {
        let mut rest = &target[start..];
        for (index, &digit) in digits.iter().enumerate() {
            rest = rest.strip_prefix(is_separator).filter(|_| index > 0).unwrap_or(rest).strip_prefix(digit)?;
        }
        (!rest.starts_with(is_digit) && !target[..start].ends_with(is_digit)).then(|| start..target.len() - rest.len())
    };
    target.match_indices(is_digit).filter_map(|(start, _)| number_at(start)).collect()
}

pub(super) fn restore(
    sentence: &str,
    masked: &Masked,
    mut translation: Translation,
    mut repairs: Vec<(RepairKind, Range<usize>)>,
    raw: bool,
) -> Restored {
    if !raw && masked.has_words {
        repairs.extend(wording::mend(&masked.text, &mut translation).into_iter().map(|kind| (kind, 0..sentence.len())));
        restore_spelling(sentence, masked, &mut translation);
    }
    let copies = restore_atoms(sentence, masked, &mut translation, &mut repairs);
    move_boundaries(&mut translation.source_boundaries, &masked.origins, sentence.len());
    repairs.dedup();
    Restored { translation, copies, repairs }
}

fn restore_spelling(sentence: &str, masked: &Masked, translation: &mut Translation) {
    if masked.simplified {
        edit(translation, &typography::restore(sentence, &translation.text));
    }
    if !masked.shouted.is_empty() {
        edit(translation, &case::shout(translation, (!masked.shouting.is_total).then_some(&masked.shouted)));
    }
    if sentence.starts_with(char::is_uppercase) && masked.text.starts_with(char::is_lowercase) {
        let first =
            words(&translation.text).next().map(|word| (word.clone(), case::capitalize(&translation.text[word])));
        edit(translation, first.as_slice());
    }
}

fn restore_atoms(
    sentence: &str,
    masked: &Masked,
    translation: &mut Translation,
    repairs: &mut Vec<(RepairKind, Range<usize>)>,
) -> Vec<(Range<usize>, Range<usize>)> {
    let found = masked.find_atoms(&translation.text);
    let mut taken = found.concat();
    let (mut edits, mut copied) = (Vec::<Edit>::new(), Vec::new());
    for ((atom, shown), mut places) in masked.atoms.iter().zip(&masked.shown).zip(found) {
        let is_intact = places.len() == 1;
        if (is_intact && atom.rule == Rule::Digits && !atom.hidden) || (!is_intact && atom.rule == Rule::Optional) {
            continue;
        }
        if !is_intact {
            repairs.push((RepairKind::Placed, atom.range.clone()));
            let share = |place: &Range<usize>| translation.attention(place).share(shown);
            places.sort_by(|one, other| share(one).total_cmp(&share(other)));
        }
        let (place, [before, after]) = match places.pop().or_else(|| remains(translation, masked, shown, &taken)) {
            Some(place) => (rejoined(sentence, atom, &translation.text, place), ["", ""]),
            None => insertion(translation, masked, shown, &taken),
        };
        taken.push(place.clone());
        edits.extend(
            places
                .into_iter()
                .map(|extra| (translation.text[..extra.start].trim_end().len()..extra.end, String::new())),
        );
        let own = if let Rule::Term(term) = &atom.rule { term } else { &sentence[atom.range.clone()] };
        if !matches!(atom.rule, Rule::Term(_)) {
            copied.push((edits.len(), before.len(), atom.range.clone()));
        }
        edits.push((place, [before, own, after].concat()));
    }
    let places = edit(translation, &edits);
    let copy = |(edit, skip, origin): (usize, usize, Range<usize>)| {
        (places[edit].start + skip..places[edit].start + skip + origin.len(), origin)
    };
    let mut copies: Vec<_> = copied.into_iter().map(copy).collect();
    copies.sort_by_key(|(place, _)| place.start);
    copies
}

/// Takes in the spaces that were put between a stand-in and the words that its atom touched.
fn rejoined(sentence: &str, atom: &Atom, target: &str, place: Range<usize>) -> Range<usize> {
    let before = sentence[..atom.range.start].ends_with(is_word_character) && target[..place.start].ends_with(' ');
    let after = sentence[atom.range.end..].starts_with(is_word_character) && target[place.end..].starts_with(' ');
    place.start - usize::from(before && atom.hidden)..place.end + usize::from(after && atom.hidden)
}

/// The word that the model made of a lost atom: one that came from it, and looks like it.
fn remains(
    translation: &Translation,
    masked: &Masked,
    shown: &Range<usize>,
    taken: &[Range<usize>],
) -> Option<Range<usize>> {
    let own = masked.text[shown.clone()].to_lowercase();
    let is_digit = |character: char| character.is_ascii_digit();
    words(&translation.text).filter(|word| !taken.iter().any(|other| overlap(word, other))).find(|word| {
        let text = translation.text[word.clone()].to_lowercase();
        (own.starts_with(&text) || (own.contains(is_digit) && text.contains(is_digit)))
            && translation.attention(word).share(shown) > 0.5
    })
}

/// The place for an atom of which nothing is left, with the spaces to put around it: after what came from the text
/// before it, and before what came from the text after it.
fn insertion(
    translation: &Translation,
    masked: &Masked,
    shown: &Range<usize>,
    taken: &[Range<usize>],
) -> (Range<usize>, [&'static str; 2]) {
    let (mut lead, mut best, mut at) = (0.0, 0.0, 0);
    for word in words(&translation.text) {
        let attention = translation.attention(&word);
        lead += attention.share(&(0..shown.start)) - attention.share(&(shown.end..masked.text.len()));
        if lead > best && !taken.iter().any(|other| other.start < word.end && word.end < other.end) {
            (best, at) = (lead, word.end);
        }
    }
    (at..at, if at == 0 { ["", if translation.text.is_empty() { "" } else { " " }] } else { [" ", ""] })
}
