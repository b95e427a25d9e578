//! What the model sees of a sentence: stand-ins for hidden atoms, and spellings that it knows.

use std::ops::Range;

use neroli_engine::MOST_PHRASES;
use neroli_text::{
    OffsetMap, SOFT_HYPHEN, is_raised, is_space, is_unspaced, is_word_character, words,
};

use super::atoms::{Atom, Rule, Wanted, merge, touching};
use super::case::{self, Shouting};
use super::fact::Languages;
use super::facts::{find_facts, join_lists};
use super::foreign::Stay;
use super::fuse::fuse;
use super::rewrite::{Edit, rewrite};
use super::stand_in::{Style, stand_in};
use super::typography;
use crate::Route;
use crate::model::{Lexicon, Parts};

/// One sentence to translate.
pub(crate) struct Passage<'a> {
    pub text: &'a str,
    /// Their ranges count from the start of the sentence.
    pub atoms: Vec<Atom>,
    /// Whether marks will be placed in its translation.
    pub has_marks: bool,
    /// The language token that its line starts with, and how many of its own bytes that takes.
    pub target_token: Option<(u32, usize)>,
    /// Why it is left as it is, if it is.
    pub stay: Option<Stay>,
}

#[derive(Clone, Default)]
pub(crate) struct Masked {
    pub text: String,
    /// From offsets in `text` to offsets in the sentence.
    pub origins: OffsetMap,
    pub atoms: Vec<Atom>,
    /// Where in `text` each atom, or its stand-in, is.
    pub shown: Vec<Range<usize>>,
    /// Where in `text` the shouted words are.
    pub shouted: Vec<Range<usize>>,
    pub(super) shouting: Shouting,
    /// Whether anything but atoms is left to translate.
    pub has_words: bool,
    /// Whether restoring needs an alignment.
    pub aligned: bool,
    /// Whether typographic signs were made plain.
    pub simplified: bool,
    pub target_token: Option<u32>,
    pub(super) languages: Languages,
    pub(super) stay: Option<Stay>,
    spellings: Vec<Edit>,
    style: Style,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Coverage {
    Known,
    /// It is spelt in byte pieces, which a model often copies.
    Bytes,
    Unknown,
}

fn coverage(text: &str, vocabulary: &Lexicon) -> Coverage {
    let ids = vocabulary.encode(text).ids;
    if ids.contains(&vocabulary.unknown_id()) {
        Coverage::Unknown
    } else if ids.iter().any(|&id| {
        vocabulary
            .piece(id)
            .is_some_and(|piece| piece.starts_with("<0x"))
    }) {
        Coverage::Bytes
    } else {
        Coverage::Known
    }
}

/// A mark that ordinary writing leaves out: of stress, of a Hebrew or Arabic vowel, or to stretch an Arabic word.
fn is_reading_aid(character: char) -> bool {
    matches!(character, '\u{301}' | '\u{591}'..='\u{5BD}' | '\u{5C1}' | '\u{5C2}' | 'ـ' | '\u{64B}'..='\u{652}' | '\u{670}')
}

/// `soooo` as `so`, and `gooood` as `good`. A model loops on a stretched letter.
fn unstretched(word: &str, vocabulary: &Lexicon) -> Option<String> {
    let start = word
        .as_bytes()
        .windows(4)
        .position(|run| run[0].is_ascii_lowercase() && run == [run[0]; 4])?;
    let rest = word[start..].trim_start_matches(char::from(word.as_bytes()[start]));
    let spellings = [1, 2].map(|kept| [&word[..start + kept], rest].concat());
    spellings
        .into_iter()
        .min_by_key(|spelling| super::case::cost(spelling, vocabulary))
}

impl Masked {
    pub fn new(passage: &Passage, route: &Route, raw: bool) -> Self {
        if passage.stay.is_some() {
            let mut masked = Self::default();
            masked.write(passage.text);
            return Self {
                has_words: false,
                stay: passage.stay,
                ..masked
            };
        }
        let mut masked = Self {
            atoms: passage.atoms.clone(),
            ..Self::default()
        };
        if !raw {
            masked.languages = Languages {
                source: route.first().parts.source_conventions.clone(),
                // A language token chooses another language than the model's own.
                target: route
                    .last()
                    .parts
                    .target_conventions
                    .clone()
                    .filter(|_| passage.target_token.is_none()),
            };
            masked.atoms = join_lists(
                passage.text,
                find_facts(passage.text, masked.atoms, &masked.languages),
            );
            masked.show_terms(passage.text, route);
            masked.respell_words(passage.text, &route.first().parts);
            masked.respell_signs(passage.text, route);
        }
        if let Some((token, len)) = passage.target_token {
            masked.target_token = Some(token);
            masked.atoms.retain(|atom| atom.range.start >= len);
            masked.spellings.push((0..len, String::new()));
        }
        masked.aligned = passage.has_marks || !masked.shouting.words.is_empty();
        masked.write(passage.text);
        masked.has_words |= raw && masked.atoms.is_empty();
        masked
    }

    /// The sentence as a person saw it, with nothing hidden or respelt.
    pub(super) fn as_typed(sentence: &str, atoms: Vec<Atom>, languages: Languages) -> Self {
        let mut atoms = find_facts(sentence, atoms, &languages);
        // A stand-in is a fair demand on a model, which knows nothing else of the atom.
        atoms
            .retain(|atom| !atom.hidden || sentence[atom.range.clone()].contains(char::is_numeric));
        for atom in atoms.iter_mut().filter(|atom| atom.hidden) {
            (atom.hidden, atom.rule) = (false, Rule::Exact);
        }
        let mut masked = Self {
            atoms,
            languages,
            ..Self::default()
        };
        masked.write(sentence);
        masked
    }

    /// The same sentence with the given atoms hidden, or first spelt more plainly. If a stand-in was lost, all of
    /// them change to `style`.
    pub fn hiding(&self, sentence: &str, lost: &[usize], style: Style) -> Self {
        let mut masked = self.clone();
        for &index in lost {
            let atom = &mut masked.atoms[index];
            if let Rule::Figure(fact) = &atom.rule
                && let Some(plain) = fact.respelling()
                && !masked
                    .spellings
                    .iter()
                    .any(|(range, _)| *range == atom.range)
                && !atom.hidden
            {
                masked
                    .spellings
                    .push((atom.range.clone(), plain.to_owned()));
            } else if std::mem::replace(&mut atom.hidden, true) {
                masked.style = style;
            }
        }
        masked.write(sentence);
        masked
    }

    fn is_free(&self, range: &Range<usize>) -> bool {
        let is_free = |atom: &Atom| {
            atom.rule == Rule::Optional || (matches!(atom.rule, Rule::Sign(_)) && !atom.hidden)
        };
        touching(&self.atoms, range).iter().all(is_free)
    }

    /// Shows the model the glossary's terms, so that it can choose the words around them. A pivot's second model
    /// could not be told where they went.
    fn show_terms(&mut self, sentence: &str, route: &Route) {
        let (source, target) = (
            route.first().parts.source_vocabulary(),
            route.last().parts.target_vocabulary(),
        );
        let has_words = words(sentence).any(|word| self.is_free(&word));
        let terms = self
            .atoms
            .iter_mut()
            .filter(|atom| matches!(atom.rule, Rule::Term(_)));
        for atom in terms.take(MOST_PHRASES) {
            let Rule::Term(wanted) = &mut atom.rule else {
                continue;
            };
            let own = &sentence[atom.range.clone()];
            if !sentence[..atom.range.start].contains(char::is_alphabetic)
                && let Some(plain) = wanted.uncapitalised.take()
            {
                wanted.translation = plain;
            }
            atom.hidden = route.is_pivot()
                || !has_words
                || !own.contains(char::is_lowercase)
                || wanted.translation.contains(is_unspaced)
                || coverage(own, source) != Coverage::Known
                || coverage(&wanted.translation, target) == Coverage::Unknown;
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
            if let Rule::Term(Wanted { translation, .. }) = &atom.rule {
                let may_be_first = translation.starts_with(char::is_lowercase)
                    && self.text[..shown.start].split_whitespace().count() <= 1;
                let capitalised = may_be_first.then(|| case::capitalize(translation));
                terms.push((
                    shown.clone(),
                    [translation.clone()]
                        .into_iter()
                        .chain(capitalised)
                        .collect(),
                ));
            }
        }
        terms
    }

    /// Adds atoms that take the place of optional ones.
    fn protect(&mut self, found: Vec<Atom>) {
        let (optional, others) = std::mem::take(&mut self.atoms)
            .into_iter()
            .partition(|atom| atom.rule == Rule::Optional);
        self.atoms = merge(merge(others, found), optional);
    }

    fn respell_words(&mut self, text: &str, model: &Parts) {
        let vocabulary = model.source_vocabulary();
        let is_own = |letter: char| {
            model
                .source_traits
                .as_ref()
                .is_some_and(|traits| traits.has_own_letter(letter))
        };
        let free: Vec<_> = words(text).filter(|word| self.is_free(word)).collect();
        let shouting = case::find_shouting(text, &free, vocabulary);
        let mut normal = shouting.words.into_iter().peekable();
        self.shouting.is_total = shouting.is_total;
        let mut found = Vec::new();
        for range in free {
            let (word, shouted) = (
                &text[range.clone()],
                normal.next_if(|(shouted, _)| *shouted == range),
            );
            if word.is_ascii() {
                self.spellings.extend(
                    unstretched(word, vocabulary)
                        .filter(|_| shouted.is_none())
                        .map(|plain| (range, plain)),
                );
                self.shouting.words.extend(shouted);
                continue;
            }
            let mut spelling = shouted
                .as_ref()
                .map_or(word, |(_, normal)| normal)
                .replace([SOFT_HYPHEN, '\u{200B}', '\u{2060}'], "");
            let mut known = coverage(&spelling, vocabulary);
            // A vocabulary may have a letter but not its capital.
            let lower = spelling.to_lowercase();
            if known == Coverage::Unknown
                && coverage(&lower, vocabulary) == Coverage::Known
                && (range.start == 0
                    || shouted.is_some()
                    || vocabulary.encode(&lower).ids.len() <= 3)
            {
                (spelling, known) = (lower, Coverage::Known);
            }
            // A word in the language's own script is to be translated, however rare its letters.
            if known != Coverage::Known && word.contains(is_own) {
                spelling.retain(|character| !is_reading_aid(character));
                known = if coverage(&spelling, vocabulary) == Coverage::Unknown {
                    Coverage::Unknown
                } else {
                    Coverage::Known
                };
            }
            match known {
                Coverage::Unknown => found.push(Atom::hidden(range, Rule::Exact)),
                Coverage::Bytes if shouted.is_none() => found.push(Atom::tried(range, Rule::Exact)),
                _ if shouted.is_some() => self.shouting.words.push((range, spelling)),
                _ if spelling != word => self.spellings.push((range, spelling)),
                _ => {}
            }
        }
        self.protect(found);
    }

    /// Deals with the characters outside words: signs, and the letters of scripts without spaces.
    fn respell_signs(&mut self, text: &str, route: &Route) {
        let is_ordinary = |character: char| {
            is_word_character(character)
                || is_space(character)
                || ".,'\"-?!:;()".contains(character)
        };
        let mut found: Vec<Atom> = Vec::new();
        for (at, character) in text
            .char_indices()
            .filter(|&(_, character)| !is_ordinary(character))
        {
            let range = at..at + character.len_utf8();
            let first = coverage(
                &text[range.clone()],
                route.first().parts.source_vocabulary(),
            );
            // Letters are translated before they reach a second model, but signs are not.
            let known = match first {
                _ if is_raised(character) => Coverage::Unknown,
                Coverage::Known | Coverage::Bytes if is_unspaced(character) => Coverage::Known,
                Coverage::Known if route.is_pivot() => {
                    coverage(&text[range.clone()], route.last().parts.source_vocabulary())
                }
                other => other,
            };
            if known == Coverage::Known && character != '…' {
                continue;
            }
            match typography::simplify(text, at, character) {
                Some(edit)
                    if touching(&self.atoms, &range)
                        .iter()
                        .all(|atom| !atom.hidden)
                        && self.is_free(&edit.0) =>
                {
                    self.spellings.push(edit);
                    self.simplified = true;
                }
                _ if touching(&self.atoms, &range)
                    .iter()
                    .all(|atom| atom.rule == Rule::Optional) =>
                {
                    found.push(Atom {
                        range,
                        rule: Rule::Exact,
                        hidden: known == Coverage::Unknown,
                    })
                }
                _ if known == Coverage::Unknown => {
                    let atom = self.atoms.partition_point(|atom| atom.range.end <= at);
                    self.atoms[atom].hidden = true;
                }
                _ => {}
            }
        }
        self.protect(found);
    }

    /// Sets the text, from the atoms and the spellings.
    fn write(&mut self, sentence: &str) {
        self.atoms = fuse(sentence, std::mem::take(&mut self.atoms));
        let mut numbers = 0..;
        let mut edits: Vec<Edit> = Vec::new();
        for atom in self.atoms.iter().filter(|atom| atom.hidden) {
            let is_number = matches!(
                atom.rule,
                Rule::Digits | Rule::Figure(_) | Rule::Quantity(_)
            );
            let style = if is_number && self.style == Style::Lettered {
                Style::Numeric
            } else {
                self.style
            };
            let sample = match atom.rule {
                Rule::Quantity(Some(sample)) if self.style == Style::Lettered => {
                    Some(sample.to_string())
                }
                _ => None,
            };
            let mut names = sample
                .into_iter()
                .chain(numbers.by_ref().map(|number| stand_in(style, number)));
            let name = names
                .find(|name| !sentence.contains(name) && !sentence.contains(&name.to_lowercase()))
                .unwrap_or_default();
            edits.push((atom.range.clone(), name));
        }
        let stand_ins = edits.len();
        let is_visible =
            |(range, _): &&Edit| touching(&self.atoms, range).iter().all(|atom| !atom.hidden);
        edits.extend(self.shouting.words.iter().filter(is_visible).cloned());
        let shouted = stand_ins..edits.len();
        edits.extend(self.spellings.iter().filter(is_visible).cloned());
        // A stand-in must be a word of its own.
        for Atom { range, .. } in self.atoms.iter().filter(|atom| atom.hidden) {
            let touches_atom = || {
                touching(&self.atoms, &(range.end..range.end + 1))
                    .iter()
                    .any(|atom| atom.hidden)
            };
            let before = sentence[..range.start]
                .ends_with(is_word_character)
                .then_some(range.start);
            let after = (sentence[range.end..].starts_with(is_word_character) || touches_atom())
                .then_some(range.end);
            edits.extend(
                before
                    .into_iter()
                    .chain(after)
                    .map(|at| (at..at, " ".to_owned())),
            );
        }

        let new = rewrite(sentence, &edits);
        let mut places = new.places.iter();
        let place = |atom: &Atom| {
            atom.hidden
                .then(|| places.next().cloned())
                .flatten()
                .unwrap_or_else(|| new.forward.range(atom.range.clone()))
        };
        self.shown = self.atoms.iter().map(place).collect();
        self.shouted = new.places[shouted].to_vec();
        // A figure's unit is a word too, and a term that is shown may be all that a retry leaves.
        let has_word = |atom: &Atom| match &atom.rule {
            Rule::Figure(fact) => {
                !atom.hidden
                    && fact.figure.unit.is_some()
                    && sentence[atom.range.clone()].contains(char::is_alphabetic)
            }
            rule => !atom.hidden && matches!(rule, Rule::Term(_)),
        };
        let is_letter = |(at, character): (usize, char)| {
            character.is_alphabetic() && self.is_free(&(at..at + 1))
        };
        self.has_words = sentence.char_indices().any(is_letter) || self.atoms.iter().any(has_word);
        // Figures and signs that are shown are found without an alignment.
        self.aligned |= self
            .atoms
            .iter()
            .any(|atom| atom.hidden || !matches!(atom.rule, Rule::Figure(_) | Rule::Sign(_)));
        (self.text, self.origins) = (new.text, new.backward);
    }
}
