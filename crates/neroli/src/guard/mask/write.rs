//! Writes the text that the model sees, from the atoms and the spellings.

use std::ops::RangeFrom;

use neroli_text::{is_key_combination, is_word_character};

use super::Masked;
use crate::guard::atoms::{Atom, Rule};
use crate::guard::fuse::fuse;
use crate::guard::rewrite::{Edit, rewrite};
use crate::guard::stand_in::{Style, stand_in};

impl Masked {
    pub(super) fn write(&mut self, sentence: &str) {
        self.atoms = fuse(sentence, std::mem::take(&mut self.atoms));
        let mut edits = self.stand_ins(sentence);
        let first_shouted = edits.len();
        edits.extend(self.visible(&self.shouting.words));
        let shouted = first_shouted..edits.len();
        edits.extend(self.visible(&self.spellings));
        let lowered = self.lowered.iter().filter(|word| self.is_visible(word));
        edits.extend(lowered.map(|word| (word.clone(), sentence[word.clone()].to_lowercase())));
        edits.extend(self.spaces_around_stand_ins(sentence));
        self.has_words = self.has_words_in(sentence);
        edits.extend(self.unbracket(sentence));
        self.has_added_colon &= self.has_words;
        if self.has_added_colon {
            edits.push((sentence.len()..sentence.len(), ":".to_owned()));
        }
        let new = rewrite(sentence, &edits);

        let mut places_of_stand_ins = new.places.iter().cloned();
        self.shown.clear();
        for atom in &self.atoms {
            let of_stand_in = if atom.hidden {
                places_of_stand_ins.next()
            } else {
                None
            };
            self.shown
                .push(of_stand_in.unwrap_or_else(|| new.forward.range(atom.range.clone())));
        }
        self.shouted = new.places[shouted].to_vec();
        // Figures and signs that are shown are found without an alignment.
        self.aligned |= !self.atoms.iter().all(Atom::is_translated_in_place);
        self.text = new.text;
        self.origins = new.backward;
    }

    /// One for each hidden atom, in order.
    fn stand_ins(&self, sentence: &str) -> Vec<Edit> {
        let mut numbers = 0..;
        let hidden = self.atoms.iter().filter(|atom| atom.hidden);
        hidden
            .map(|atom| {
                (
                    atom.range.clone(),
                    self.stand_in_for(atom, sentence, &mut numbers),
                )
            })
            .collect()
    }

    /// One that the `sentence` does not have itself. It uses up some of the `numbers`.
    fn stand_in_for(&self, atom: &Atom, sentence: &str, numbers: &mut RangeFrom<usize>) -> String {
        let is_unused =
            |name: &String| !sentence.contains(name) && !sentence.contains(&name.to_lowercase());
        let is_first_try = self.style == Style::Lettered;
        // The words around a count are to agree with this very number.
        if is_first_try
            && let Rule::Quantity(Some(sample)) = atom.rule
            && is_unused(&sample.to_string())
        {
            return sample.to_string();
        }
        let is_number = matches!(
            atom.rule,
            Rule::Digits | Rule::Figure(_) | Rule::Quantity(_)
        );
        let style = if is_number && is_first_try {
            Style::Numeric
        } else {
            self.style
        };
        let name = numbers
            .map(|number| stand_in(style, number))
            .find(is_unused)
            .unwrap_or_default();
        // This tells the model what the sentence is about.
        if is_first_try && is_key_combination(&sentence[atom.range.clone()]) {
            return format!("Ctrl+{name}");
        }
        name
    }

    fn visible<'a>(&'a self, edits: &'a [Edit]) -> impl Iterator<Item = Edit> + 'a {
        edits
            .iter()
            .filter(|(range, _)| self.is_visible(range))
            .cloned()
    }

    /// A stand-in must be a word of its own.
    fn spaces_around_stand_ins(&self, sentence: &str) -> Vec<Edit> {
        let mut edits = Vec::new();
        for Atom { range, .. } in self.atoms.iter().filter(|atom| atom.hidden) {
            if sentence[..range.start].ends_with(is_word_character) {
                edits.push((range.start..range.start, " ".to_owned()));
            }
            let touches_stand_in = !self.is_visible(&(range.end..range.end + 1));
            if sentence[range.end..].starts_with(is_word_character) || touches_stand_in {
                edits.push((range.end..range.end, " ".to_owned()));
            }
        }
        edits
    }

    pub(super) fn has_words_in(&self, sentence: &str) -> bool {
        let is_free_letter = |(at, character): (usize, char)| {
            character.is_alphabetic() && self.is_free(&(at..at + 1))
        };
        // A figure's unit is a word too, and a term that is shown may be all that a retry leaves.
        let is_word = |atom: &Atom| match &atom.rule {
            Rule::Figure(fact) => fact.has_word(sentence),
            Rule::Term(_) => true,
            _ => false,
        };
        sentence.char_indices().any(is_free_letter)
            || self.atoms.iter().any(|atom| !atom.hidden && is_word(atom))
    }
}
