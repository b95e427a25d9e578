//! A trie of terms whose edges are words, so that matching takes no longer in a large glossary.

use std::collections::HashMap;

use super::error::{Cause, GlossaryError, LineOrEntry};
use super::plural::Grammar;
use super::{MAX_TERM_CHARACTERS, MAX_TERMS, Plurals, Term, words};

const ROOT: usize = 0;

#[derive(Default)]
pub(super) struct Index {
    /// In characters.
    longest_translation: usize,
    entries: Vec<Entry>,
    by_spelling: HashMap<String, usize>,
    /// A number for each folded unit.
    units: HashMap<String, usize>,
    /// From a node and a unit to the next node.
    edges: HashMap<(usize, usize), usize>,
    /// For each node at which terms end, the entry that serves text in a case that no term is written in.
    ends: HashMap<usize, usize>,
}

struct Entry {
    translation: Option<String>,
    is_lower_case: bool,
    place: LineOrEntry,
}

impl Index {
    pub(super) fn new(longest_translation: usize) -> Self {
        Self {
            longest_translation,
            ..Self::default()
        }
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn insert(
        &mut self,
        term: &str,
        translation: &str,
        place: LineOrEntry,
    ) -> Result<(), GlossaryError> {
        let term = super::term_spelling(term);
        let translation = Some(words::single_spaced(translation))
            .filter(|translation| !translation.is_empty() && words::spelling(translation) != term);
        if term.is_empty() {
            return translation.map_or(Ok(()), |translation| {
                Err(place.error(Cause::NoTerm(translation)))
            });
        }
        if let Some(first) = self
            .by_spelling
            .get(&term)
            .map(|&entry| &self.entries[entry])
        {
            let agrees = first.translation == translation;
            return if agrees {
                Ok(())
            } else {
                Err(place.error(Cause::Conflict {
                    term,
                    first: first.place,
                }))
            };
        }
        if term.chars().count() > MAX_TERM_CHARACTERS {
            return Err(place.error(Cause::LongTerm));
        }
        if translation
            .as_ref()
            .is_some_and(|own| own.chars().count() > self.longest_translation)
        {
            return Err(place.error(Cause::LongTranslation));
        }
        if self.len() == MAX_TERMS {
            return Err(place.error(Cause::ManyTerms));
        }
        let (entry, node) = (self.len(), self.add_path(&term));
        let is_lower_case = !term.contains(char::is_uppercase);
        if is_lower_case || !self.ends.contains_key(&node) {
            self.ends.insert(node, entry);
        }
        self.entries.push(Entry {
            translation,
            is_lower_case,
            place,
        });
        self.by_spelling.insert(term, entry);
        Ok(())
    }

    fn add_path(&mut self, mut term: &str) -> usize {
        let mut node = ROOT;
        while !term.is_empty() {
            let (unit, rest) = term.split_at(words::unit_len(term));
            let mut key = String::new();
            words::fold(unit, &mut key);
            let (new_unit, new_node) = (self.units.len(), self.edges.len() + 1);
            let unit = *self.units.entry(key).or_insert(new_unit);
            node = *self.edges.entry((node, unit)).or_insert(new_node);
            term = rest;
        }
        node
    }

    /// The longest term that starts at `start`. `key` is scratch space.
    pub(super) fn longest_at(&self, text: &str, start: usize, key: &mut String) -> Option<Term> {
        let (mut node, mut end) = (ROOT, start);
        let mut candidates = Vec::new();
        while end < text.len() {
            let unit = &text[end..end + words::unit_len(&text[end..])];
            words::fold(unit, key);
            match self.step(node, key) {
                Some(next) if !words::has_blank_line(unit) => node = next,
                _ => break,
            }
            end += unit.len();
            candidates.extend(self.ends.get(&node).map(|&entry| (end, entry)));
        }
        candidates.into_iter().rev().find_map(|(end, entry)| {
            let translation =
                self.translate(&words::spelling(&text[start..end]), &self.entries[entry])?;
            Some(Term {
                range: start..end,
                translation,
                is_plural: false,
            })
        })
    }

    /// The longest plural of a term that starts at `start`.
    pub(super) fn longest_plural_at(
        &self,
        text: &str,
        start: usize,
        plurals: Plurals,
        key: &mut String,
    ) -> Option<Term> {
        // Each path has its node, and the text so far with some words in the singular.
        let mut paths = vec![(ROOT, String::new())];
        let (mut end, mut longest) = (start, None);
        while end < text.len() && !paths.is_empty() {
            let unit = &text[end..end + words::unit_len(&text[end..])];
            if words::has_blank_line(unit) {
                break;
            }
            end += unit.len();
            let mut forms = plurals.source.singulars(unit);
            forms.push(unit.to_owned());
            let mut longer = Vec::new();
            for form in &forms {
                words::fold(form, key);
                for (node, singular) in &paths {
                    let next = self.step(*node, key);
                    longer.extend(next.map(|next| (next, [singular, form.as_str()].concat())));
                }
            }
            paths = longer;
            for (node, singular) in &paths {
                let found = self.ends.get(node).and_then(|&entry| {
                    self.translate_plural(&text[start..end], singular, entry, plurals)
                });
                if let Some(translation) = found {
                    longest = Some(Term {
                        range: start..end,
                        translation,
                        is_plural: true,
                    });
                }
            }
        }
        longest
    }

    fn step(&self, node: usize, key: &str) -> Option<usize> {
        self.edges.get(&(node, *self.units.get(key)?)).copied()
    }

    /// As [`translate`](Self::translate), if `written` is the plural of the `singular`.
    fn translate_plural(
        &self,
        written: &str,
        singular: &str,
        entry: usize,
        plurals: Plurals,
    ) -> Option<Option<String>> {
        /// "Its" and "as" are no plurals.
        const SHORTEST_NOUN: usize = 3;
        let is_shouted = !written.contains(char::is_lowercase);
        let in_plural = |grammar: &Grammar, phrase: &str| {
            if is_shouted && !phrase.contains(char::is_lowercase) {
                grammar.plural(&phrase.to_lowercase()).to_uppercase()
            } else {
                grammar.plural(phrase)
            }
        };
        let (written, singular) = (
            words::single_spaced(written),
            words::single_spaced(singular),
        );
        let is_acronym =
            !is_shouted && singular.len() > 1 && !singular.contains(char::is_lowercase);
        let is_noun = is_acronym || singular.chars().count() >= SHORTEST_NOUN;
        if !is_noun || in_plural(plurals.source, &singular) != written {
            return None;
        }
        let translation = self.translate(&words::spelling(&singular), &self.entries[entry])?;
        Some(translation.map(|own| in_plural(plurals.target, &own)))
    }

    /// The translation of `written`, which is `entry`'s term but for case, or `None` if that case does not match.
    fn translate(&self, written: &str, entry: &Entry) -> Option<Option<String>> {
        let translation = entry.translation.as_deref();
        if let Some(&exact) = self.by_spelling.get(written) {
            Some(self.entries[exact].translation.clone())
        } else if entry.is_lower_case && words::is_capitalised(written) {
            Some(translation.map(words::capitalise))
        } else if written.contains(char::is_lowercase) {
            None
        } else {
            Some(translation.map(if entry.is_lower_case {
                str::to_uppercase
            } else {
                str::to_owned
            }))
        }
    }
}
