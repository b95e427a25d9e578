//! What the model sees of a sentence: stand-ins for hidden atoms, and spellings that it knows.
//!
//! Masking decides in steps which atoms are hidden and which words are respelt, and then writes the text.

mod calendar;
#[cfg(feature = "files")]
mod entry;
mod forms;
mod signs;
mod sounds;
mod terms;
mod words;
mod write;

use std::ops::Range;

use neroli_text::OffsetMap;

pub(crate) use self::forms::{Ending, Form};
pub(super) use self::forms::{is_label, is_short};
use super::atoms::{Atom, Rule, merge, touching};
use super::case::Shouting;
use super::fact::Languages;
use super::facts::{find_facts, join_lists};
use super::foreign::Stay;
use super::rewrite::Edit;
use super::sounds::is_sound;
use super::stand_in::Style;
use crate::Route;

/// One sentence to translate.
#[derive(Clone)]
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
    /// How to spell out its abbreviations of days and months.
    pub names_in_full: Vec<Edit>,
    pub is_subtitle: bool,
}

impl Passage<'_> {
    /// Whether it has letters to translate, whichever of them a model can read.
    #[cfg(feature = "files")]
    pub fn has_words(&self) -> bool {
        let is_in_atom = |at| self.atoms.iter().any(|atom| atom.range.contains(&at));
        let mut letters = self.text.match_indices(char::is_alphabetic);
        self.stay.is_none() && letters.any(|(at, _)| !is_in_atom(at))
    }
}

#[derive(Clone, Default)]
pub(crate) struct Masked {
    /// Which of the sentences that are translated together it is.
    pub number: usize,
    pub text: String,
    /// From offsets in `text` to offsets in the sentence.
    pub origins: OffsetMap,
    /// Sorted and disjoint. Their ranges are those in the sentence.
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
    /// The parts of the sentence that the model sees in another spelling, other than shouted words.
    spellings: Vec<Edit>,
    style: Style,
    pub(super) form: Form,
    /// Whether the source's language gives every noun a capital, which then shows no name.
    pub(super) capitalises_nouns: bool,
    pub(super) target_capitalises_nouns: bool,
    /// The words of the sentence that the form has in lower case.
    pub(super) lowered: Vec<Range<usize>>,
    pub(super) has_added_colon: bool,
    /// Whether the guards will go by the probabilities of its translation's tokens, which take time to work out.
    pub needs_scores: bool,
    /// Whether the model is to do without its shortlist.
    pub needs_whole_vocabulary: bool,
    /// Whether it is to be translated in two parts, however short it is.
    pub needs_halving: bool,
}

impl Masked {
    pub fn new(passage: &Passage, route: &Route, raw: bool) -> Self {
        let sentence = passage.text;
        let mut masked = Self::default();
        if passage.stay.is_some() {
            masked.write(sentence);
            return Self {
                has_words: false,
                stay: passage.stay,
                ..masked
            };
        }
        masked.atoms.clone_from(&passage.atoms);
        if !raw {
            masked.languages = Languages::of(route);
            // A language token chooses another language than the model's own.
            masked
                .languages
                .target
                .take_if(|_| passage.target_token.is_some());
            masked.atoms = join_lists(
                sentence,
                find_facts(sentence, masked.atoms, &masked.languages),
            );
            masked.capitalises_nouns = capitalises_nouns(route.first().source_language());
            masked.target_capitalises_nouns = capitalises_nouns(route.last().target_language());
            masked.show_terms(sentence, route);
            masked.respell_words(sentence, &route.first().parts);
            masked.respell_signs(sentence, route);
            masked.spell_in_full(&passage.names_in_full);
            // The model will not see it, so its signs can stay as they are.
            if !masked.has_words_in(sentence) {
                masked.spellings.clear();
            }
            let vocabulary = route.first().parts.source_vocabulary();
            if is_sound(sentence) {
                if passage.is_subtitle {
                    masked.take_as_shouted(sentence, vocabulary);
                }
                masked.set_form(sentence, Form::Sound(Ending::Nothing), vocabulary);
            } else if is_label(sentence) && !sentence.starts_with(char::is_lowercase) {
                // What starts with a small letter may be a piece of a sentence.
                masked.set_first_form(sentence, vocabulary);
            }
        }
        if let Some((token, len)) = passage.target_token {
            masked.target_token = Some(token);
            masked.atoms.retain(|atom| atom.range.start >= len);
            masked.spellings.push((0..len, String::new()));
        }
        masked.aligned = passage.has_marks || !masked.shouting.words.is_empty();
        masked.write(sentence);
        // The model's own output is wanted even for signs and digits alone.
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
            atom.hidden = false;
            atom.rule = Rule::Exact;
        }
        let mut masked = Self {
            atoms,
            languages,
            ..Self::default()
        };
        masked.write(sentence);
        masked
    }

    /// The same sentence with the `lost` atoms hidden, or first spelt more plainly. If a stand-in was lost, all of
    /// them change to `style`.
    pub fn hiding(&self, sentence: &str, lost: &[usize], style: Style) -> Self {
        let mut masked = self.clone();
        for &index in lost {
            let atom = &self.atoms[index];
            if atom.hidden {
                masked.style = style;
            } else if let Some(plain) = self.untried_spelling(atom) {
                masked
                    .spellings
                    .push((atom.range.clone(), plain.to_owned()));
            } else {
                masked.atoms[index].hidden = true;
            }
        }
        // After a colon that was added, the model has just lost something. The other ending is tried later.
        if masked.form == Form::WithColon {
            masked.form = Form::SentenceCase;
            masked.has_added_colon = false;
        }
        masked.write(sentence);
        masked
    }

    /// The `text`, without a colon that was added to it.
    pub fn words(&self) -> &str {
        &self.text[..self.text.len() - usize::from(self.has_added_colon)]
    }

    fn untried_spelling<'a>(&self, atom: &'a Atom) -> Option<&'a str> {
        let Rule::Figure(fact) = &atom.rule else {
            return None;
        };
        let is_tried = self.spellings.iter().any(|(range, _)| *range == atom.range);
        fact.respelling().filter(|_| !is_tried)
    }

    /// Whether the model may do as it likes with this `range` of the sentence.
    fn is_free(&self, range: &Range<usize>) -> bool {
        let is_free = |atom: &Atom| match atom.rule {
            Rule::Optional => true,
            Rule::Sign(_) => !atom.hidden,
            _ => false,
        };
        touching(&self.atoms, range).iter().all(is_free)
    }

    /// Whether the model sees all of this `range` of the sentence.
    fn is_visible(&self, range: &Range<usize>) -> bool {
        touching(&self.atoms, range).iter().all(|atom| !atom.hidden)
    }

    /// Adds atoms that take the place of optional ones.
    fn protect(&mut self, found: Vec<Atom>) {
        let atoms = std::mem::take(&mut self.atoms);
        let (optional, others) = atoms
            .into_iter()
            .partition(|atom| atom.rule == Rule::Optional);
        self.atoms = merge(merge(others, found), optional);
    }
}

fn capitalises_nouns(code: Option<&str>) -> bool {
    let language = code.and_then(|code| code.split(['-', '_']).next());
    matches!(language, Some("de" | "lb"))
}
