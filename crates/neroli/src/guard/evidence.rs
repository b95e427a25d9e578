//! How likely each of several translations of a label is to be right. None of it knows a word of any language.

use neroli_text::words;

use super::dictionary::{Habit, Rarity};
use super::mask::Masked;
use super::names::is_lost_name;
use super::sounds::is_sound;
use crate::model::Lexicon;
use crate::translation::Translation;

/// What each flaw takes off a translation's mean log-probability.
const COST_OF_COPIED_WORD: f32 = 0.4;
const COST_OF_LOST_NAME: f32 = 0.3;
const COST_OF_ADDED_WORD: f32 = 0.05;
const COST_OF_ADDED_SIGN: f32 = 1.0;

/// What it adds to say the same as all the others.
const WEIGHT_OF_AGREEMENT: f32 = 0.5;

/// A shorter word may well be the same in two languages.
const SHORTEST_COPIED: usize = 4;
/// A word of more tokens may be a name or a technical term, which is rightly copied.
const MOST_TOKENS_OF_COMMON_WORD: usize = 2;
/// With these a model starts a remark or a sentence of its own.
const TELLING_SIGNS: [char; 5] = [':', '(', '.', '?', '"'];

/// What a translation shows by itself.
pub(super) struct Evidence {
    /// Its letters and digits, in lower case.
    letters: Vec<char>,
    mean_log_probability: f32,
    /// The source's common words that it has as they were.
    copied_words: usize,
    lost_names: usize,
    added_words: usize,
    added_signs: usize,
}

impl Evidence {
    pub fn new(
        sentence: &str,
        masked: &Masked,
        translation: &Translation,
        vocabulary: &Lexicon,
    ) -> Self {
        let lower = translation.text.trim_end_matches([':', ' ']).to_lowercase();
        let own_words: Vec<&str> = words(&lower).map(|word| &lower[word]).collect();
        let is_copied = |word: &&str| {
            own_words.contains(&word.to_lowercase().as_str())
                && (is_common(word, vocabulary)
                    || is_word_of_sound(word, sentence, masked, vocabulary))
        };
        let is_lost =
            |word: &&str| !masked.capitalises_nouns && is_lost_name(word, &own_words, vocabulary);
        let source = masked.text.trim_end_matches(':');
        let is_added =
            |sign: &&char| lower.matches(**sign).count() > source.matches(**sign).count();
        Self {
            letters: lower
                .chars()
                .filter(|character| character.is_alphanumeric())
                .collect(),
            mean_log_probability: translation.confidence.mean(),
            copied_words: masked.free_words(sentence).filter(is_copied).count(),
            lost_names: masked.free_words(sentence).filter(is_lost).count(),
            added_words: own_words.len().saturating_sub(words(source).count()),
            added_signs: TELLING_SIGNS.iter().filter(is_added).count(),
        }
    }

    /// Whether it has a flaw that the model's confidence does not show. A word that is copied with confidence is mostly
    /// the same in both languages.
    pub fn is_suspect(&self) -> bool {
        self.lost_names > 0 || self.added_signs > 0
    }

    pub fn says_the_same(&self, other: &Self) -> bool {
        self.letters == other.letters
    }

    /// The higher, the better. It gains by agreeing with `all` the translations, of which it is one.
    pub fn merit<'a>(&self, all: impl ExactSizeIterator<Item = &'a Self>) -> f32 {
        let count = all.len() as f32;
        let agreement: f32 = all.map(|other| self.likeness(other) / count).sum();
        self.mean_log_probability + WEIGHT_OF_AGREEMENT * agreement
            - COST_OF_COPIED_WORD * self.copied_words as f32
            - COST_OF_LOST_NAME * self.lost_names as f32
            - COST_OF_ADDED_WORD * self.added_words as f32
            - COST_OF_ADDED_SIGN * self.added_signs as f32
    }

    /// The share of the runs of three letters that both have, from 0 to 1.
    fn likeness(&self, other: &Self) -> f32 {
        if self.says_the_same(other) {
            return 1.0;
        }
        let mut unmatched: Vec<&[char]> = other.letters.windows(3).collect();
        let total = self.letters.windows(3).len() + unmatched.len();
        let mut shared = 0;
        for run in self.letters.windows(3) {
            if let Some(index) = unmatched.iter().position(|own| *own == run) {
                unmatched.swap_remove(index);
                shared += 1;
            }
        }
        2.0 * shared as f32 / total.max(1) as f32
    }
}

fn is_common(word: &str, vocabulary: &Lexicon) -> bool {
    let mut letters = word.chars().skip(1);
    word.chars().count() >= SHORTEST_COPIED
        && letters.all(char::is_lowercase)
        && Rarity::of(&word.to_lowercase(), vocabulary).tokens <= MOST_TOKENS_OF_COMMON_WORD
        && Habit::of(word, vocabulary) != Habit::Capital
}

/// However rare it is, a sound's word in small letters is no name. One in capitals may be the speaker's.
fn is_word_of_sound(word: &str, sentence: &str, masked: &Masked, vocabulary: &Lexicon) -> bool {
    let is_shouted = || masked.shouting.is_total && Habit::of(word, vocabulary) != Habit::Capital;
    is_sound(sentence)
        && word.chars().count() >= SHORTEST_COPIED
        && (word.starts_with(char::is_lowercase) || is_shouted())
}
