//! Tells words in capitals, which models translate badly, from acronyms.

use std::ops::Range;

use neroli_text::{SOFT_HYPHEN, words};

use super::dictionary::{Rarity, capitalize};
use super::rewrite::Edit;
use crate::model::Lexicon;
use crate::translation::Translation;

/// Which of a sentence's words are shouted.
#[derive(Clone, Debug, Default)]
pub(super) struct Shouting {
    /// Each such word, and its normal spelling.
    pub words: Vec<Edit>,
    /// Whether the whole sentence is in capitals.
    pub is_total: bool,
}

/// Whether a word has a capital, and then only small letters.
pub(super) fn is_capitalised(word: &str) -> bool {
    let mut letters = word.chars();
    letters.next().is_some_and(char::is_uppercase)
        && !letters.as_str().is_empty()
        && letters.all(char::is_lowercase)
}

/// What the vocabulary says of a word in capitals, from the least like a word to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likelihood {
    /// It is a piece of the vocabulary in capitals, and no common word.
    Acronym,
    Unclear,
    /// It is an ordinary word in lower case.
    Word,
    /// It would hardly be an acronym, even alone.
    SurelyWord,
}

/// A word in capitals.
struct Capitals {
    range: Range<usize>,
    letters: usize,
    /// In lower case or with one capital, whichever is more common.
    normal: String,
    likelihood: Likelihood,
}

impl Capitals {
    fn new(text: &str, range: Range<usize>, vocabulary: &Lexicon) -> Self {
        let word = text[range.clone()].replace(SOFT_HYPHEN, "");
        let letters = word.chars().count();
        let lower = word.to_lowercase();
        let title = capitalize(&lower);
        let [as_is, in_lower, in_title] =
            [&word, &lower, &title].map(|spelling| Rarity::of(spelling, vocabulary));

        // `FREE` and `AIDS` are both pieces, but `free` is far more frequent than either, and `aids` is not.
        let is_rare_in_capitals =
            as_is.tokens > 1 || in_lower.rank < as_is.rank / 4 || letters == 1;
        let is_common = in_lower.tokens == 1 && is_rare_in_capitals;
        // A real word falls into pieces of three letters or more, and into fewer than its capitals do.
        let fewest_tokens = in_lower.tokens.min(in_title.tokens);
        let is_wordlike =
            letters >= 5 && fewest_tokens <= letters.div_ceil(3) && fewest_tokens < as_is.tokens;
        // Acronyms are short, and seldom have accents.
        let is_too_long = (is_common && letters >= 4) || (is_wordlike && letters >= 6);
        let has_accent = is_common && letters >= 2 && !word.is_ascii();
        let likelihood = if is_too_long || has_accent {
            Likelihood::SurelyWord
        } else if is_common || is_wordlike {
            Likelihood::Word
        } else if as_is.tokens == 1 {
            Likelihood::Acronym
        } else {
            Likelihood::Unclear
        };

        // The ranks tell something only of words that are one piece.
        let is_tie = in_lower.tokens == in_title.tokens && in_lower.tokens > 1;
        let normal = if is_tie || in_lower < in_title {
            lower
        } else {
            title
        };
        Self {
            range,
            letters,
            normal,
            likelihood,
        }
    }

    /// A lone letter beside lower case is more likely a name, as in `plan B`, or the word `I`.
    fn is_word(&self) -> bool {
        self.likelihood >= Likelihood::Word && self.letters > 1
    }
}

fn is_in_capitals(word: &str) -> bool {
    !word.contains(char::is_lowercase) && word.contains(char::is_uppercase)
}

/// `free` holds the words of `text` that lie outside its atoms.
pub(super) fn find_shouting(text: &str, free: &[Range<usize>], vocabulary: &Lexicon) -> Shouting {
    let is_capitals = |word: &Range<usize>| is_in_capitals(&text[word.clone()]);
    if !free.iter().any(|word| word.len() > 1 && is_capitals(word)) {
        return Shouting::default();
    }
    let mut lettered = free.to_vec();
    lettered.retain(|word| text[word.clone()].starts_with(char::is_alphabetic));
    let is_total = lettered.iter().all(is_capitals);
    let mut shouted = Vec::new();
    for run in lettered.split(|word| !is_capitals(word)) {
        let run: Vec<Capitals> = run
            .iter()
            .map(|word| Capitals::new(text, word.clone(), vocabulary))
            .collect();
        if !is_shouted(&run, is_total) {
            continue;
        }
        for word in run {
            if word.is_word() || (is_total && word.likelihood != Likelihood::Acronym) {
                shouted.push((word.range, word.normal));
            }
        }
    }
    if let Some((range, spelling)) = shouted.first_mut()
        && !text[..range.start].contains(char::is_alphanumeric)
    {
        *spelling = as_first_word(spelling, vocabulary);
    }
    Shouting {
        is_total: is_total && !shouted.is_empty(),
        words: shouted,
    }
}

/// Whether a `run` of words in capitals is prose. One short word that has lower case around it may be an acronym.
fn is_shouted(run: &[Capitals], is_total: bool) -> bool {
    let words = run.iter().filter(|word| word.is_word()).count();
    let has_only_words = words == run.iter().filter(|word| word.letters > 1).count();
    let is_phrase = if is_total {
        words > 1 || (words == 1 && has_only_words)
    } else {
        words > 1 && has_only_words
    };
    is_phrase
        || run
            .iter()
            .any(|word| word.likelihood == Likelihood::SurelyWord)
}

/// With a capital, unless that makes the word much stranger to the model.
fn as_first_word(word: &str, vocabulary: &Lexicon) -> String {
    let title = capitalize(word);
    let is_known = Rarity::of(&title, vocabulary).tokens <= Rarity::of(word, vocabulary).tokens + 1;
    if is_known { title } else { word.to_owned() }
}

/// Puts back in capitals the words that came from `shouted` parts of the source, or all of them.
pub(super) fn shout(translation: &Translation, shouted: Option<&[Range<usize>]>) -> Vec<Edit> {
    let is_shouted = |word: &Range<usize>| {
        let Some(shouted) = shouted else { return true };
        let attention = translation.attention(word);
        let share: f32 = shouted.iter().map(|source| attention.share(source)).sum();
        share > 0.5 * attention.total()
    };
    let in_capitals = |word: Range<usize>| (word.clone(), translation.text[word].to_uppercase());
    words(&translation.text)
        .filter(is_shouted)
        .map(in_capitals)
        .collect()
}
