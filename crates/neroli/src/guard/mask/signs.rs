//! Deals with the characters outside words: signs, and the letters of scripts without spaces.

use neroli_text::{is_raised, is_space, is_unspaced, is_word_character};

use super::Masked;
use crate::Route;
use crate::guard::atoms::{Atom, Rule, touching};
use crate::guard::dictionary::Coverage;
use crate::guard::typography;

/// Every vocabulary has these.
const PLAIN_SIGNS: &str = ".,'\"-?!:;()";

impl Masked {
    /// A sign that the model lacks gets a plain form if it has one, and else becomes an atom.
    pub(super) fn respell_signs(&mut self, sentence: &str, route: &Route) {
        let mut atoms = Vec::new();
        for (at, character) in sentence.char_indices() {
            if is_word_character(character)
                || is_space(character)
                || PLAIN_SIGNS.contains(character)
            {
                continue;
            }
            let coverage = coverage_along(route, character);
            // Models know an ellipsis far better as three dots.
            if coverage == Coverage::Known && character != '…' {
                continue;
            }
            let range = at..at + character.len_utf8();
            let plain = typography::simplify(sentence, at, character);
            if let Some(edit) =
                plain.filter(|(place, _)| self.is_visible(&range) && self.is_free(place))
            {
                self.spellings.push(edit);
                self.simplified = true;
            } else if touching(&self.atoms, &range)
                .iter()
                .all(|atom| atom.rule == Rule::Optional)
            {
                atoms.push(Atom {
                    range,
                    rule: Rule::Exact,
                    hidden: coverage == Coverage::Unknown,
                });
            } else if coverage == Coverage::Unknown {
                // It lies in an atom, which the model then cannot copy.
                let holder = self.atoms.partition_point(|atom| atom.range.end <= at);
                self.atoms[holder].hidden = true;
            }
        }
        self.protect(atoms);
    }
}

fn coverage_along(route: &Route, character: char) -> Coverage {
    // A vocabulary would turn `²` into `2`.
    if is_raised(character) {
        return Coverage::Unknown;
    }
    let mut buffer = [0; 4];
    let text = character.encode_utf8(&mut buffer);
    // Letters are translated before they reach a second model, but signs are not.
    match Coverage::of(text, route.first().parts.source_vocabulary()) {
        Coverage::Known | Coverage::Bytes if is_unspaced(character) => Coverage::Known,
        Coverage::Known if route.is_pivot() => {
            Coverage::of(text, route.last().parts.source_vocabulary())
        }
        other => other,
    }
}
