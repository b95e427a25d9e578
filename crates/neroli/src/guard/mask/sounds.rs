//! The forms in which the model sees a sound without its brackets.

use std::ops::Range;

use neroli_text::{sort_by_numbers, words};

use super::Masked;
use super::forms::{Ending, Form};
use crate::guard::case::is_capitalised;
use crate::guard::dictionary::{Habit, capitalize};
use crate::guard::rewrite::Edit;
use crate::model::Lexicon;

impl Masked {
    /// Subtitles write sounds in capitals, so a rare word there is no acronym.
    pub(super) fn take_as_shouted(&mut self, sound: &str, vocabulary: &Lexicon) {
        if sound.contains(char::is_lowercase) {
            return;
        }
        for word in words(sound) {
            let typed = &sound[word.clone()];
            if self.is_as_typed(&word) && Habit::of(typed, vocabulary) != Habit::Capital {
                self.shouting.words.push((word, typed.to_lowercase()));
                self.shouting.is_total = true;
            }
        }
        sort_by_numbers(&mut self.shouting.words, |(word, _)| (word.start, 0));
    }

    /// Gives a capital only to names, and to the first word before a full stop.
    pub(super) fn set_case_of_sound(&mut self, sound: &str, ending: Ending, vocabulary: &Lexicon) {
        let is_sentence = ending == Ending::FullStop;
        for word in words(sound).skip(usize::from(is_sentence)) {
            let typed = &sound[word.clone()];
            if is_capitalised(typed)
                && self.is_as_typed(&word)
                && Habit::of(typed, vocabulary) != Habit::Capital
            {
                self.lowered.push(word);
            }
        }
        let first = self.shouting.words.first_mut();
        if let Some((_, spelling)) = first.filter(|(word, _)| word.start == "[".len()) {
            *spelling = if is_sentence || Habit::of(spelling, vocabulary) == Habit::Capital {
                capitalize(spelling)
            } else {
                spelling.to_lowercase()
            };
        }
    }

    /// What stands for the closing bracket, if the model sees the `sound` without its brackets.
    pub(in crate::guard) fn ending_of_sound(&self, sound: &str) -> Option<Ending> {
        let Form::Sound(ending) = self.form else {
            return None;
        };
        let are_shown = brackets(sound).iter().all(|own| self.is_visible(own));
        (self.has_words && are_shown).then_some(ending)
    }

    pub(super) fn unbracket(&self, sound: &str) -> Vec<Edit> {
        let sign = match self.ending_of_sound(sound) {
            None => return Vec::new(),
            Some(Ending::Nothing) => "",
            Some(Ending::Colon) => ":",
            Some(Ending::FullStop) => ".",
        };
        let [opening, closing] = brackets(sound);
        let mut edits = vec![(opening, String::new()), (closing, sign.to_owned())];
        let first = words(sound).next().filter(|word| self.is_as_typed(word));
        if let Some(word) = first.filter(|_| sign == ".") {
            edits.push((word.clone(), capitalize(&sound[word])));
        }
        edits
    }

    fn is_as_typed(&self, word: &Range<usize>) -> bool {
        let mut respelt = self.spellings.iter().chain(&self.shouting.words);
        self.is_free(word) && respelt.all(|(range, _)| range != word)
    }
}

fn brackets(sound: &str) -> [Range<usize>; 2] {
    [0..1, sound.len() - 1..sound.len()]
}
