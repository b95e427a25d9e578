//! The forms in which one sentence can be shown to the model.
//!
//! Models learn from whole sentences. They leave a word in Title Case as they would a name, and make a sentence of a
//! label. A colon after it tells them that it is complete.

use std::ops::Range;

use neroli_text::{is_unspaced, words};

use super::Masked;
use crate::guard::case::is_capitalised;
use crate::guard::dictionary::{Habit, Rarity, capitalize};
use crate::model::Lexicon;

/// A text of more words is a sentence, even without a full stop.
const MOST_WORDS_OF_LABEL: usize = 12;
const MOST_WORDS_OF_SHORT_LABEL: usize = 4;
/// In lower case and without a colon, so few words are given an article.
const MOST_WORDS_OF_BARE_PHRASE: usize = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Form {
    #[default]
    Typed,
    /// A label with a capital only on its first word and on names.
    SentenceCase,
    /// The same, with a colon after it.
    WithColon,
    /// A label with its first word in lower case too.
    LowerCase,
    /// A sentence whose words in capitals have one capital each, as defined terms have.
    Capitalised,
    /// A phrase in brackets, without them.
    Sound(Ending),
}

/// What the model sees after a sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Nothing,
    Colon,
    FullStop,
}

/// Whether a text is a label or a heading: a few words with no closing mark, or with a colon.
pub(in crate::guard) fn is_label(text: &str) -> bool {
    let is_open = text.ends_with(|last: char| !".!?;,…\"”'’»。！？।؟".contains(last));
    // A tag that is shown as text is code, which other forms only reorder.
    let has_tag = text.contains('<') && text.contains('>');
    is_open
        && !has_tag
        && words(text).nth(MOST_WORDS_OF_LABEL).is_none()
        && !text.contains(is_unspaced)
}

pub(in crate::guard) fn is_short(label: &str) -> bool {
    words(label).nth(MOST_WORDS_OF_SHORT_LABEL).is_none()
}

impl Masked {
    /// The same sentence in another form.
    pub fn in_form(&self, sentence: &str, form: Form, vocabulary: &Lexicon) -> Self {
        let mut masked = self.clone();
        masked.set_form(sentence, form, vocabulary);
        masked.write(sentence);
        masked
    }

    /// Chooses the form in which a label is tried first. A colon would add a quarter to the time of a few plain words.
    pub(super) fn set_first_form(&mut self, label: &str, vocabulary: &Lexicon) {
        self.set_form(label, Form::SentenceCase, vocabulary);
        let is_only_words = label.chars().all(|own| own.is_alphabetic() || own == ' ');
        // Title Case around a name may be the title of a work, which the model copies before a colon.
        let is_name = |word: Range<usize>| Habit::of(&label[word], vocabulary) == Habit::Capital;
        let is_partly_name = !self.lowered.is_empty() && words(label).any(is_name);
        if !is_only_words || !is_short(label) || is_partly_name {
            self.set_form(label, Form::WithColon, vocabulary);
        }
    }

    pub(super) fn set_form(&mut self, sentence: &str, form: Form, vocabulary: &Lexicon) {
        self.form = form;
        self.lowered.clear();
        self.has_added_colon = false;
        match form {
            Form::Typed => {}
            Form::Sound(ending) => self.set_case_of_sound(sentence, ending, vocabulary),
            Form::SentenceCase | Form::WithColon | Form::LowerCase => {
                self.lowered = self.needless_capitals(sentence, vocabulary);
                let is_bare_phrase = words(sentence).nth(MOST_WORDS_OF_BARE_PHRASE).is_none();
                let needs_colon =
                    form == Form::WithColon || (form == Form::LowerCase && is_bare_phrase);
                self.has_added_colon = needs_colon && !sentence.ends_with(':');
                // A label in capitals has been respelt already.
                let first = self
                    .shouting
                    .words
                    .first_mut()
                    .filter(|_| self.shouting.is_total);
                if let Some((_, spelling)) = first.filter(|_| form == Form::LowerCase) {
                    *spelling = spelling.to_lowercase();
                }
            }
            Form::Capitalised => {
                self.shouting
                    .words
                    .iter_mut()
                    .for_each(|(_, spelling)| *spelling = capitalize(spelling));
            }
        }
    }

    /// The words that have a capital only as part of a title.
    fn needless_capitals(&self, sentence: &str, vocabulary: &Lexicon) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        let mut has_ordinary_word = false;
        let mut is_first = true;
        for range in
            words(sentence).filter(|word| sentence[word.clone()].starts_with(char::is_alphabetic))
        {
            let word = &sentence[range.clone()];
            let starts_part = std::mem::take(&mut is_first)
                || sentence[..range.start].trim_end().ends_with([':', '.']);
            if !is_capitalised(word) || !self.is_free(&range) || self.is_respelt(&range) {
                has_ordinary_word |= word.starts_with(char::is_lowercase);
                continue;
            }
            let habit = Habit::of(word, vocabulary);
            has_ordinary_word |= habit == Habit::LowerCase;
            let is_lowered = if starts_part {
                let is_known_name =
                    habit == Habit::Capital && Rarity::of(word, vocabulary).tokens == 1;
                self.form == Form::LowerCase && !is_known_name
            } else {
                habit != Habit::Capital
            };
            if is_lowered {
                found.push(range);
            }
        }
        // All of it may be one name, such as a person's.
        if !has_ordinary_word && self.form != Form::LowerCase {
            found.clear();
        }
        found
    }

    fn is_respelt(&self, word: &Range<usize>) -> bool {
        self.spellings.iter().any(|(range, _)| range == word)
    }

    /// The text of each word that the model sees, in the order of the sentence.
    pub(in crate::guard) fn free_words<'a>(
        &'a self,
        sentence: &'a str,
    ) -> impl Iterator<Item = &'a str> {
        words(sentence)
            .filter(|word| self.is_free(word))
            .map(|word| &sentence[word])
    }
}

#[cfg(test)]
mod tests {
    use super::is_label;

    #[test]
    fn a_label_has_few_words_no_closing_mark_and_no_tag() {
        assert!(is_label("Due Date") && is_label("Due Date:") && is_label("Less than < 5"));
        assert!(!is_label("It rains.") && !is_label("Press <b>Save</b> now"));
        assert!(!is_label(&"word ".repeat(13)));
    }
}
