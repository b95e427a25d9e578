//! Names of people, places and products, which look just like a label in Title Case.

use std::ops::Range;

use neroli_text::words;

use super::accents::folded;
use super::case::is_capitalised;
use super::dictionary::{Habit, Rarity};
use super::rewrite::Edit;
use crate::model::Lexicon;

/// A name that is translated or declined mostly keeps this many of its first letters.
const KEPT_LETTERS: usize = 3;

/// Each two capitalised words with only a space between them.
fn capitalised_pairs(text: &str) -> Vec<[Range<usize>; 2]> {
    let capitalised: Vec<Range<usize>> = words(text)
        .filter(|word| is_capitalised(&text[word.clone()]))
        .collect();
    let pairs = capitalised
        .windows(2)
        .filter(|pair| &text[pair[0].end..pair[1].start] == " ");
    pairs
        .map(|pair| [pair[0].clone(), pair[1].clone()])
        .collect()
}

/// Two words of a label that may be a name.
pub(super) struct PossibleName {
    /// In lower case, and without accents.
    pub text: String,
    /// Whether one of them is mostly written with its capital, as in `Bill Gates`. In `Will Young` neither is.
    pub is_likely: bool,
}

pub(super) fn possible_names(sentence: &str, vocabulary: &Lexicon) -> Vec<PossibleName> {
    let mut names = Vec::new();
    for [first, second] in capitalised_pairs(sentence) {
        let whole = &sentence[first.start..second.end];
        let own = [first, second].map(|word| &sentence[word]);
        let as_typed = own.map(|word| Rarity::of(word, vocabulary));
        let leans_to_capital = |index: usize| {
            as_typed[index].tokens == 1
                && as_typed[index] < Rarity::of(&own[index].to_lowercase(), vocabulary)
        };
        let is_likely = leans_to_capital(0) || leans_to_capital(1);
        if is_likely || (whole == sentence && as_typed.iter().all(|rarity| rarity.tokens == 1)) {
            names.push(PossibleName {
                text: folded(whole),
                is_likely,
            });
        }
    }
    names
}

/// Whether a word that is hardly ever written without its capital has left no trace among the `translated` words.
pub(super) fn is_lost_name(word: &str, translated: &[&str], vocabulary: &Lexicon) -> bool {
    if !is_capitalised(word) || word.chars().count() <= KEPT_LETTERS {
        return false;
    }
    let start: String = folded(word).chars().take(KEPT_LETTERS).collect();
    !translated
        .iter()
        .any(|other| folded(other).starts_with(&start))
        && Habit::of(word, vocabulary) == Habit::Capital
}

/// Gives back their accents to names of two words that the model has copied without them, such as `São Paulo`. One word
/// alone may be rightly translated so, as `México` is.
pub(super) fn restore_accents(sentence: &str, target: &str) -> Vec<Edit> {
    if sentence.is_ascii() {
        return Vec::new();
    }
    let copies = capitalised_pairs(target);
    let mut edits = Vec::new();
    for pair in capitalised_pairs(sentence) {
        let own = pair.map(|word| &sentence[word]);
        let is_copy = |copy: &&[Range<usize>; 2]| {
            let is_same = |index: usize| target[copy[index].clone()] == *own[index];
            let lacks_accents =
                |index: usize| target[copy[index].clone()].to_lowercase() == folded(own[index]);
            (is_same(0) && lacks_accents(1)) || (lacks_accents(0) && is_same(1))
        };
        for copy in copies.iter().filter(is_copy) {
            for (place, word) in copy.iter().zip(own) {
                let edit = (place.clone(), word.to_owned());
                if target[place.clone()] != *word && !edits.contains(&edit) {
                    edits.push(edit);
                }
            }
        }
    }
    edits
}
