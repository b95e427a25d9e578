//! Writes a sentence's atoms into its translation: for their stand-ins, or else where they seem to belong.

use std::ops::Range;

use neroli_text::{is_word_character, sort_by_numbers, words};

use super::atoms::{Atom, Rule, overlap};
use super::dictionary::capitalize;
use super::judge::Verdict;
use super::mask::Masked;
use super::rewrite::{Edit, edit};
use crate::RepairKind;
use crate::translation::Translation;

/// A part of a translation, and the part of the source that it stands for.
pub(crate) type Counterparts = (Range<usize>, Range<usize>);

/// Where the atoms are in the end.
#[derive(Default)]
pub(super) struct PlacedAtoms {
    /// Those that are spelt as in the source, in order.
    pub copies: Vec<Counterparts>,
    pub terms: Vec<Counterparts>,
    pub repairs: Vec<(RepairKind, Range<usize>)>,
}

/// What an atom takes the place of, and the spaces to put around it.
struct Place {
    range: Range<usize>,
    before: &'static str,
    after: &'static str,
}

/// An atom whose place is known only once all edits are made.
struct Pending {
    /// The index of its edit, and its offset in the text of that.
    edit: usize,
    offset: usize,
    origin: Range<usize>,
}

struct Placer<'a> {
    sentence: &'a str,
    masked: &'a Masked,
    translation: &'a Translation,
    edits: Vec<Edit>,
    /// The parts of the translation that stand for something already.
    taken: Vec<Range<usize>>,
    copies: Vec<Pending>,
    terms: Vec<Pending>,
}

pub(super) fn place_atoms(
    sentence: &str,
    masked: &Masked,
    translation: &mut Translation,
    verdict: Verdict,
) -> PlacedAtoms {
    let mut placed = PlacedAtoms::default();
    if !verdict.additions.is_empty() {
        placed
            .repairs
            .push((RepairKind::Changed, 0..sentence.len()));
    }
    let mut taken = verdict.places.concat();
    taken.extend(verdict.rewrites.iter().map(|(place, _)| place.clone()));
    let mut placer = Placer {
        sentence,
        masked,
        translation,
        edits: verdict.rewrites,
        taken,
        copies: Vec::new(),
        terms: Vec::new(),
    };
    for (index, (atom, mut found)) in masked.atoms.iter().zip(verdict.places).enumerate() {
        let is_lost = verdict.lost.binary_search(&index).is_ok();
        if is_lost && atom.is_translated_in_place() {
            placed
                .repairs
                .push((RepairKind::Changed, atom.range.clone()));
        } else if is_lost {
            placed
                .repairs
                .push((RepairKind::Placed, atom.range.clone()));
            placer.sort_by_attention(&mut found, index);
            placer.write_atom(index, found);
        } else if !found.is_empty() {
            placer.write_atom(index, found);
        }
    }
    for leak in verdict.leaks {
        if !placer.is_taken(&leak) {
            placer.remove(leak);
        }
    }

    let Placer {
        edits,
        copies,
        terms,
        ..
    } = placer;
    let places = edit(translation, &edits);
    for Pending {
        edit,
        offset,
        origin,
    } in copies
    {
        let start = places[edit].start + offset;
        placed.copies.push((start..start + origin.len(), origin));
    }
    sort_by_numbers(&mut placed.copies, |(place, _)| (place.start, 0));
    placed.terms = terms
        .into_iter()
        .map(|term| (places[term.edit].clone(), term.origin))
        .collect();
    placed
}

impl Placer<'_> {
    /// The place that most surely came from the atom goes last.
    fn sort_by_attention(&self, places: &mut [Range<usize>], atom: usize) {
        let share = |place: &Range<usize>| {
            self.translation
                .attention(place)
                .share(&self.masked.shown[atom])
        };
        // The bits of a number that is not negative rise as it does.
        sort_by_numbers(places, |place| {
            (share(place).max(0.0).to_bits() as usize, 0)
        });
    }

    /// Writes it at the last of the places where it was `found`, and removes the others.
    fn write_atom(&mut self, index: usize, mut found: Vec<Range<usize>>) {
        let atom = &self.masked.atoms[index];
        let shown = &self.masked.shown[index];
        let place = match found.pop().or_else(|| self.remains_of(shown)) {
            Some(range) => Place {
                range: self.rejoined(atom, range),
                before: "",
                after: "",
            },
            None => self.insertion_for(shown),
        };
        self.taken.push(place.range.clone());
        for extra in found {
            self.remove(extra);
        }
        let is_first = !self.translation.text[..place.range.start].contains(char::is_alphabetic);
        let spelling = self.spelling(atom, is_first);
        let pending = Pending {
            edit: self.edits.len(),
            offset: place.before.len(),
            origin: atom.range.clone(),
        };
        if spelling == self.sentence[atom.range.clone()] {
            self.copies.push(pending);
        } else if matches!(atom.rule, Rule::Term(_)) {
            self.terms.push(pending);
        }
        self.edits
            .push((place.range, [place.before, &spelling, place.after].concat()));
    }

    /// Removes a word, with the space before it.
    fn remove(&mut self, word: Range<usize>) {
        let start = self.translation.text[..word.start].trim_end().len();
        self.edits.push((start..word.end, String::new()));
    }

    fn is_taken(&self, range: &Range<usize>) -> bool {
        self.taken.iter().any(|other| overlap(range, other))
    }

    /// What the translation gets for an atom. `is_first` if no word comes before it there.
    fn spelling(&self, atom: &Atom, is_first: bool) -> String {
        match &atom.rule {
            Rule::Term(wanted) if is_first && starts_with_capital(self.sentence) => {
                as_first_words(&wanted.translation)
            }
            Rule::Term(wanted) => wanted.translation.clone(),
            Rule::Figure(fact) => fact.cover.text.clone(),
            _ => self.sentence[atom.range.clone()].to_owned(),
        }
    }

    /// Takes in the spaces that were put between a stand-in and the words that its atom touched.
    fn rejoined(&self, atom: &Atom, mut place: Range<usize>) -> Range<usize> {
        if !atom.hidden {
            return place;
        }
        let target = &self.translation.text;
        if self.sentence[..atom.range.start].ends_with(is_word_character)
            && target[..place.start].ends_with(' ')
        {
            place.start -= 1;
        }
        if self.sentence[atom.range.end..].starts_with(is_word_character)
            && target[place.end..].starts_with(' ')
        {
            place.end += 1;
        }
        place
    }

    /// The word that the model made of a lost atom: one that came from it, and looks like it.
    fn remains_of(&self, shown: &Range<usize>) -> Option<Range<usize>> {
        let has_digit = |text: &str| text.contains(|character: char| character.is_ascii_digit());
        let own = self.masked.text[shown.clone()].to_lowercase();
        let is_remains = |word: &Range<usize>| {
            let text = self.translation.text[word.clone()].to_lowercase();
            let looks_alike = own.starts_with(&text) || (has_digit(&own) && has_digit(&text));
            looks_alike
                && !self.is_taken(word)
                && self.translation.attention(word).share(shown) > 0.5
        };
        words(&self.translation.text).find(is_remains)
    }

    /// The place for an atom of which nothing is left: after what came from the text before it, and before what came
    /// from the text after it.
    fn insertion_for(&self, shown: &Range<usize>) -> Place {
        // By how much the words so far have attended more to what is before the atom than to what is after it.
        let mut lead = 0.0;
        let mut best_lead = 0.0;
        let mut at = 0;
        for word in words(&self.translation.text) {
            let attention = self.translation.attention(&word);
            lead += attention.share(&(0..shown.start))
                - attention.share(&(shown.end..self.masked.text.len()));
            let is_inside_other = self
                .taken
                .iter()
                .any(|other| other.start < word.end && word.end < other.end);
            if lead > best_lead && !is_inside_other {
                best_lead = lead;
                at = word.end;
            }
        }
        match at {
            0 if self.translation.text.is_empty() => Place {
                range: 0..0,
                before: "",
                after: "",
            },
            0 => Place {
                range: 0..0,
                before: "",
                after: " ",
            },
            _ => Place {
                range: at..at,
                before: " ",
                after: "",
            },
        }
    }
}

pub(super) fn starts_with_capital(text: &str) -> bool {
    text.chars()
        .find(|first| first.is_alphabetic())
        .is_some_and(char::is_uppercase)
}

/// A term with a capital, unless it has a case of its own, as `iPhone` has.
fn as_first_words(term: &str) -> String {
    let has_own_case = term
        .split(' ')
        .next()
        .is_some_and(|first| first.contains(char::is_uppercase));
    match words(term).next().filter(|_| !has_own_case) {
        Some(first) => [&term[..first.start], &capitalize(&term[first.start..])].concat(),
        None => term.to_owned(),
    }
}
