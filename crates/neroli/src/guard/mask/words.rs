//! Gives each word a spelling that the model knows, or else makes it an atom.

use std::ops::Range;

use neroli_text::{SOFT_HYPHEN, words};

use super::Masked;
use crate::guard::accents::plain_letter;
use crate::guard::atoms::{Atom, Rule};
use crate::guard::case::find_shouting;
use crate::guard::dictionary::{Coverage, Habit, Rarity};
use crate::model::{Lexicon, Parts};

/// What only says where a word may, or may not, be broken.
const INVISIBLE: [char; 3] = [SOFT_HYPHEN, '\u{200B}', '\u{2060}'];
/// A word that has more tokens than this in lower case is likely a name, which must keep its capital.
const MOST_TOKENS_OF_COMMON_WORD: usize = 3;
/// The tokens of a word that the model knows have about this many letters, or more.
const LETTERS_OF_COMMON_TOKEN: usize = 4;
/// No language has a letter this many times in a row.
const STRETCHED: usize = 4;

/// A word as the model will see it.
struct Respelt {
    spelling: String,
    coverage: Coverage,
}

impl Masked {
    pub(super) fn respell_words(&mut self, sentence: &str, model: &Parts) {
        let vocabulary = model.source_vocabulary();
        let free: Vec<Range<usize>> = words(sentence).filter(|word| self.is_free(word)).collect();
        let shouting = find_shouting(sentence, &free, vocabulary);
        self.shouting.is_total = shouting.is_total;
        let mut shouted_words = shouting.words.into_iter().peekable();
        let mut atoms = Vec::new();
        for range in free {
            let word = &sentence[range.clone()];
            let normal = shouted_words
                .next_if(|(own, _)| *own == range)
                .map(|(_, normal)| normal);
            if word.is_ascii() {
                if let Some(normal) = normal {
                    self.shouting.words.push((range, normal));
                } else if let Some(plain) = unstretched(word, vocabulary) {
                    self.spellings.push((range, plain));
                }
                continue;
            }
            let is_shouted = normal.is_some();
            let has_needless_capital = is_shouted || range.start == 0;
            let Respelt { spelling, coverage } = respell(
                normal.as_deref().unwrap_or(word),
                has_needless_capital,
                word,
                model,
            );
            match coverage {
                Coverage::Unknown => atoms.push(Atom::hidden(range, Rule::Exact)),
                _ if is_shouted => self.shouting.words.push((range, spelling)),
                Coverage::Bytes => atoms.push(Atom::tried(range, Rule::Exact)),
                Coverage::Known if spelling != word => self.spellings.push((range, spelling)),
                Coverage::Known => {}
            }
        }
        self.protect(atoms);
    }
}

/// The best spelling of a `word` that is not ASCII, and that the sentence has as `typed`.
fn respell(word: &str, has_needless_capital: bool, typed: &str, model: &Parts) -> Respelt {
    let vocabulary = model.source_vocabulary();
    let mut spelling = word.replace(INVISIBLE, "");
    let mut coverage = Coverage::of(&spelling, vocabulary);

    // A vocabulary may have a letter but not its capital.
    let lower = spelling.to_lowercase();
    if coverage == Coverage::Unknown && Coverage::of(&lower, vocabulary) == Coverage::Known {
        let is_common = || vocabulary.encode(&lower).ids.len() <= MOST_TOKENS_OF_COMMON_WORD;
        if has_needless_capital || is_common() {
            return Respelt {
                spelling: lower,
                coverage: Coverage::Known,
            };
        }
    }

    // An older spelling, or a borrowed word, may have an accent that the language does without today.
    if coverage != Coverage::Known && (word.starts_with(char::is_lowercase) || has_needless_capital)
    {
        let is_known = |letter: char| {
            Coverage::of(letter.encode_utf8(&mut [0; 4]), vocabulary) == Coverage::Known
        };
        let plain: String = spelling
            .chars()
            .map(|own| {
                if is_known(own) {
                    own
                } else {
                    plain_letter(own)
                }
            })
            .collect();
        let lower = plain.to_lowercase();
        let is_common = Rarity::of(&lower, vocabulary).tokens
            <= lower.chars().count().div_ceil(LETTERS_OF_COMMON_TOKEN);
        if is_common && Habit::of(&plain, vocabulary) == Habit::LowerCase {
            return Respelt {
                spelling: plain,
                coverage: Coverage::Known,
            };
        }
    }

    // A word in the language's own script is to be translated, however rare its letters.
    let is_own = |letter: char| {
        model
            .source_traits
            .as_ref()
            .is_some_and(|traits| traits.has_own_letter(letter))
    };
    if coverage != Coverage::Known && typed.contains(is_own) {
        spelling.retain(|character| !is_reading_aid(character));
        coverage = match Coverage::of(&spelling, vocabulary) {
            Coverage::Unknown => Coverage::Unknown,
            Coverage::Known | Coverage::Bytes => Coverage::Known,
        };
    }
    Respelt { spelling, coverage }
}

/// A mark that ordinary writing leaves out.
fn is_reading_aid(character: char) -> bool {
    let is_stress = character == '\u{301}';
    let is_hebrew_point = matches!(character, '\u{591}'..='\u{5BD}' | '\u{5C1}' | '\u{5C2}');
    let is_arabic_vowel = matches!(character, '\u{64B}'..='\u{652}' | '\u{670}');
    let stretches_arabic = character == 'ـ';
    is_stress || is_hebrew_point || is_arabic_vowel || stretches_arabic
}

/// `soooo` as `so`, and `gooood` as `good`. A model loops on a stretched letter.
fn unstretched(word: &str, vocabulary: &Lexicon) -> Option<String> {
    let is_stretched = |run: &[u8]| run[0].is_ascii_lowercase() && run == [run[0]; STRETCHED];
    let start = word.as_bytes().windows(STRETCHED).position(is_stretched)?;
    let rest = word[start..].trim_start_matches(char::from(word.as_bytes()[start]));
    let single_and_double = [1, 2].map(|kept| [&word[..start + kept], rest].concat());
    single_and_double
        .into_iter()
        .min_by_key(|spelling| Rarity::of(spelling, vocabulary))
}
