//! Shows the model a glossary's terms where it can, so that it chooses the words around them.

use std::ops::Range;

use neroli_engine::MOST_PHRASES;
use neroli_text::{is_unspaced, words};

use super::Masked;
use crate::Route;
use crate::guard::atoms::Rule;
use crate::guard::dictionary::{Coverage, capitalize};

impl Masked {
    pub(super) fn show_terms(&mut self, sentence: &str, route: &Route) {
        let source_vocabulary = route.first().parts.source_vocabulary();
        let target_vocabulary = route.last().parts.target_vocabulary();
        let has_other_words = words(sentence).any(|word| self.is_free(&word));
        // A pivot's second model could not be told where the terms went.
        let is_worth_showing = has_other_words && !route.is_pivot();
        let terms = self
            .atoms
            .iter_mut()
            .filter(|atom| matches!(atom.rule, Rule::Term(_)));
        for atom in terms.take(MOST_PHRASES) {
            let Rule::Term(wanted) = &mut atom.rule else {
                continue;
            };
            // A term that starts the source may stand anywhere in the translation.
            let is_first = !sentence[..atom.range.start].contains(char::is_alphabetic);
            if is_first && let Some(plain) = wanted.uncapitalised.take() {
                wanted.translation = plain;
            }
            let own = &sentence[atom.range.clone()];
            let can_be_read = || {
                own.contains(char::is_lowercase)
                    && Coverage::of(own, source_vocabulary) == Coverage::Known
            };
            let can_be_written = || {
                !wanted.translation.contains(is_unspaced)
                    && Coverage::of(&wanted.translation, target_vocabulary) != Coverage::Unknown
            };
            atom.hidden = !(is_worth_showing && can_be_read() && can_be_written());
        }
    }

    /// The terms that the model sees, each with its place in `text` and the ways to spell its translation.
    pub fn shown_terms(&self) -> Vec<(Range<usize>, Vec<String>)> {
        let mut terms = Vec::new();
        for (atom, shown) in self
            .atoms
            .iter()
            .zip(&self.shown)
            .filter(|(atom, _)| !atom.hidden)
        {
            let Rule::Term(wanted) = &atom.rule else {
                continue;
            };
            let mut spellings = vec![wanted.translation.clone()];
            // The one word before it may be an article, which the translation lacks.
            let may_be_first = self.text[..shown.start].split_whitespace().count() <= 1;
            if may_be_first && wanted.translation.starts_with(char::is_lowercase) {
                spellings.push(capitalize(&wanted.translation));
            }
            terms.push((shown.clone(), spellings));
        }
        terms
    }
}
