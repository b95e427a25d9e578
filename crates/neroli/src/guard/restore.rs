//! Finds a sentence's atoms in its translation, and undoes the masking.

use std::ops::Range;

use super::atoms::{Atom, Rule, Wanted, overlap};
use super::foreign::Stay;
use super::judge::{Verdict, judge};
use super::mask::Masked;
use super::rewrite::{Edit, edit, move_boundaries};
use super::{case, typography, wording};
use crate::RepairKind;
use crate::translation::Translation;
use neroli_text::{is_word_character, sort_by_numbers, words};

/// A finished translation. Its source offsets, and those here, count in the original sentence.
pub(crate) struct Restored {
    pub translation: Translation,
    /// The ranges of the translation that are copies of the source, each with its origin, in order.
    pub copies: Vec<(Range<usize>, Range<usize>)>,
    /// The same for a glossary's terms.
    pub terms: Vec<(Range<usize>, Range<usize>)>,
    pub repairs: Vec<(RepairKind, Range<usize>)>,
}

pub(super) fn restore(
    sentence: &str,
    masked: &Masked,
    mut translation: Translation,
    mut repairs: Vec<(RepairKind, Range<usize>)>,
    raw: bool,
) -> Restored {
    if !raw && masked.has_words {
        repairs.extend(
            wording::mend(&masked.text, &mut translation)
                .into_iter()
                .map(|kind| (kind, 0..sentence.len())),
        );
        restore_spelling(sentence, masked, &mut translation);
    }
    if masked.stay == Some(Stay::WithParagraph) && sentence.contains(char::is_alphabetic) {
        repairs.push((RepairKind::Untranslated, 0..sentence.len()));
    }
    let [copies, terms] = restore_atoms(sentence, masked, &mut translation, &mut repairs);
    move_boundaries(
        &mut translation.source_boundaries,
        &masked.origins,
        sentence.len(),
    );
    repairs.dedup();
    Restored {
        translation,
        copies,
        terms,
        repairs,
    }
}

fn restore_spelling(sentence: &str, masked: &Masked, translation: &mut Translation) {
    if masked.simplified {
        edit(
            translation,
            &typography::restore(sentence, &translation.text),
        );
    }
    if !masked.shouted.is_empty() {
        edit(
            translation,
            &case::shout(
                translation,
                (!masked.shouting.is_total).then_some(&masked.shouted),
            ),
        );
    }
    if sentence.starts_with(char::is_uppercase) && masked.text.starts_with(char::is_lowercase) {
        let first = words(&translation.text)
            .next()
            .map(|word| (word.clone(), case::capitalize(&translation.text[word])));
        edit(translation, first.as_slice());
    }
}

fn restore_atoms(
    sentence: &str,
    masked: &Masked,
    translation: &mut Translation,
    repairs: &mut Vec<(RepairKind, Range<usize>)>,
) -> [Vec<(Range<usize>, Range<usize>)>; 2] {
    let Verdict {
        places: found,
        lost,
        rewrites: mut edits,
        leaks,
        additions,
    } = judge(masked, translation);
    if !additions.is_empty() {
        repairs.push((RepairKind::Changed, 0..sentence.len()));
    }
    let mut taken = found.concat();
    taken.extend(edits.iter().map(|(place, _)| place.clone()));
    let (mut copied, mut terms) = (Vec::new(), Vec::new());
    for (index, ((atom, shown), mut places)) in masked
        .atoms
        .iter()
        .zip(&masked.shown)
        .zip(found)
        .enumerate()
    {
        let is_intact = lost.binary_search(&index).is_err();
        if !is_intact && !atom.hidden && matches!(atom.rule, Rule::Figure(_) | Rule::Sign(_)) {
            repairs.push((RepairKind::Changed, atom.range.clone()));
            continue;
        }
        if is_intact && places.is_empty() {
            continue;
        }
        if !is_intact {
            repairs.push((RepairKind::Placed, atom.range.clone()));
            let share = |place: &Range<usize>| translation.attention(place).share(shown);
            // The bits of a number that is not negative rise as it does.
            sort_by_numbers(&mut places, |place| {
                (share(place).max(0.0).to_bits() as usize, 0)
            });
        }
        let (place, [before, after]) = match places
            .pop()
            .or_else(|| remains(translation, masked, shown, &taken))
        {
            Some(place) => (rejoined(sentence, atom, &translation.text, place), ["", ""]),
            None => insertion(translation, masked, shown, &taken),
        };
        taken.push(place.clone());
        edits.extend(
            places
                .into_iter()
                .map(|extra| removal(&translation.text, extra)),
        );
        let is_first = !translation.text[..place.start].contains(char::is_alphabetic);
        let own = spelling(sentence, atom, is_first);
        if own == sentence[atom.range.clone()] {
            copied.push((edits.len(), before.len(), atom.range.clone()));
        } else if matches!(atom.rule, Rule::Term(_)) {
            terms.push((edits.len(), atom.range.clone()));
        }
        edits.push((place, [before, &own, after].concat()));
    }
    let leaks = leaks
        .into_iter()
        .filter(|leak| !taken.iter().any(|place| overlap(place, leak)));
    edits.extend(leaks.map(|leak| removal(&translation.text, leak)));
    let places = edit(translation, &edits);
    let copy = |(edit, skip, origin): (usize, usize, Range<usize>)| {
        (
            places[edit].start + skip..places[edit].start + skip + origin.len(),
            origin,
        )
    };
    let mut copies: Vec<_> = copied.into_iter().map(copy).collect();
    sort_by_numbers(&mut copies, |(place, _)| (place.start, 0));
    [
        copies,
        terms
            .into_iter()
            .map(|(edit, origin)| (places[edit].clone(), origin))
            .collect(),
    ]
}

fn removal(target: &str, word: Range<usize>) -> Edit {
    (
        target[..word.start].trim_end().len()..word.end,
        String::new(),
    )
}

/// What the translation gets for an atom. `is_first` if no word comes before it there.
fn spelling(sentence: &str, atom: &Atom, is_first: bool) -> String {
    match &atom.rule {
        Rule::Term(Wanted { translation, .. }) => {
            let starts_sentence = is_first
                && sentence
                    .trim_start_matches(|first: char| !first.is_alphabetic())
                    .starts_with(char::is_uppercase);
            let has_own_case = translation
                .split(' ')
                .next()
                .is_some_and(|first| first.contains(char::is_uppercase));
            match words(translation)
                .next()
                .filter(|_| starts_sentence && !has_own_case)
            {
                Some(first) => [
                    &translation[..first.start],
                    &case::capitalize(&translation[first.clone()]),
                    &translation[first.end..],
                ]
                .concat(),
                None => translation.clone(),
            }
        }
        Rule::Figure(fact) => fact.whole.clone(),
        _ => sentence[atom.range.clone()].to_owned(),
    }
}

/// Takes in the spaces that were put between a stand-in and the words that its atom touched.
fn rejoined(sentence: &str, atom: &Atom, target: &str, place: Range<usize>) -> Range<usize> {
    let before = sentence[..atom.range.start].ends_with(is_word_character)
        && target[..place.start].ends_with(' ');
    let after = sentence[atom.range.end..].starts_with(is_word_character)
        && target[place.end..].starts_with(' ');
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
    words(&translation.text)
        .filter(|word| !taken.iter().any(|other| overlap(word, other)))
        .find(|word| {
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
        lead +=
            attention.share(&(0..shown.start)) - attention.share(&(shown.end..masked.text.len()));
        if lead > best
            && !taken
                .iter()
                .any(|other| other.start < word.end && word.end < other.end)
        {
            (best, at) = (lead, word.end);
        }
    }
    (
        at..at,
        if at == 0 {
            ["", if translation.text.is_empty() { "" } else { " " }]
        } else {
            [" ", ""]
        },
    )
}
