//! The judge: compares a source with its translation, and says what was lost, added or changed among the things that
//! are not words. It uses Unicode's and CLDR's data, and no word of one language.
//!
//! It must pass what a good translator writes, so it allows whatever keeps the fact: a small number in words, another
//! scale (3.5 million, 350万), the other clock, a currency's name for its sign, other quotation marks.

mod candidates;
mod figures;
mod meaning;
mod numbers;
mod signs;
mod spans;
mod spelling;
mod times;

use std::ops::Range;

use self::numbers::Numbers;
use neroli_text::sort_by_numbers;

use super::atoms::Rule;
use super::fact::Fact;
use super::mask::Masked;
use super::rewrite::Edit;
use crate::translation::Translation;

/// What a translation has made of a sentence's atoms.
#[derive(Default)]
pub(super) struct Verdict {
    /// For each atom that must be written back, where it is. Only a stand-in can be in several places.
    pub places: Vec<Vec<Range<usize>>>,
    /// The atoms that are missing, changed or doubled.
    pub lost: Vec<usize>,
    /// Figures that are right, in the form that they should have.
    pub rewrites: Vec<Edit>,
    /// Stand-ins that stand for nothing.
    pub leaks: Vec<Range<usize>>,
    /// Long figures that nothing in the source accounts for.
    pub additions: Vec<Range<usize>>,
}

impl Verdict {
    pub fn faults(&self) -> usize {
        self.lost.len() + self.additions.len()
    }
}

pub(super) fn judge(masked: &Masked, translation: &Translation) -> Verdict {
    if masked.atoms.is_empty() {
        return Verdict::default();
    }
    let mut numbers = Numbers::new(&translation.text, masked.languages.target.as_deref());
    let places = spans::find(masked, translation, &numbers);
    let taken = places.concat();
    let leaks = spans::leaks(masked, &translation.text, &taken);
    taken
        .iter()
        .chain(&leaks)
        .for_each(|place| numbers.claim(place));

    let mut verdict = Verdict {
        places,
        leaks,
        ..Verdict::default()
    };
    for (index, atom) in masked.atoms.iter().enumerate() {
        let may_be_absent = atom.rule == Rule::Optional
            || spans::may_be_transcribed(masked, index, &translation.text);
        if !atom.is_translated_in_place() && !may_be_absent && verdict.places[index].len() != 1 {
            verdict.lost.push(index);
        }
    }
    let lost_figures = figures::lost(masked, translation, &mut numbers, &mut verdict.rewrites);
    verdict.lost.extend(lost_figures);
    let changed_figures = figures::changed_around_stand_ins(masked, &numbers, &verdict.places);
    verdict.lost.extend(changed_figures);
    verdict.lost.extend(signs::lost(masked, translation));
    verdict
        .lost
        .extend(signs::emptied(masked, &translation.text, &verdict.places));
    sort_by_numbers(&mut verdict.lost, |&atom| (atom, 0));
    verdict.lost.dedup();
    if verdict.lost.is_empty() {
        verdict.additions = figures::additions(&numbers, &masked.text);
    }
    verdict
}

/// The figures of a sentence, each with the index of its atom.
fn facts_of(masked: &Masked) -> impl Iterator<Item = (usize, &Fact)> {
    let atoms = masked.atoms.iter().enumerate();
    atoms.filter_map(|(index, atom)| match &atom.rule {
        Rule::Figure(fact) => Some((index, &**fact)),
        _ => None,
    })
}
