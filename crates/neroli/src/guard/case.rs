//! Tells words in capitals, which models translate badly, from acronyms. The vocabulary serves as the dictionary.

use std::ops::Range;

use super::rewrite::Edit;
use crate::model::Lexicon;
use crate::translation::Translation;
use neroli_text::{SOFT_HYPHEN, words};

/// Which of a sentence's words are shouted.
#[derive(Clone, Debug, Default)]
pub(super) struct Shouting {
    /// Each such word, and its normal spelling.
    pub words: Vec<Edit>,
    /// Whether the whole sentence is in capitals.
    pub is_total: bool,
}

/// How well the vocabulary knows a spelling: by its number of tokens, and then by the rank of the first.
pub(super) fn cost(word: &str, vocabulary: &Lexicon) -> (usize, u32) {
    let ids = vocabulary.encode(word).ids;
    let unknown = ids
        .iter()
        .filter(|&&id| id == vocabulary.unknown_id())
        .count();
    (ids.len() + 4 * unknown, ids.first().copied().unwrap_or(0))
}

pub(super) fn capitalize(word: &str) -> String {
    let mut characters = word.chars();
    characters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(characters)
        .collect()
}

struct Capitals {
    range: Range<usize>,
    letters: usize,
    normal: String,
    /// Whether it is an ordinary word in lower case.
    is_common: bool,
    /// Whether it would hardly be an acronym, even alone.
    is_surely_word: bool,
    is_known_acronym: bool,
}

impl Capitals {
    fn new(text: &str, range: Range<usize>, vocabulary: &Lexicon) -> Self {
        let word = text[range.clone()].replace(SOFT_HYPHEN, "");
        let (lower, letters) = (word.to_lowercase(), word.chars().count());
        let title = capitalize(&lower);
        let [as_is, in_lower, in_title] =
            [&word, &lower, &title].map(|spelling| cost(spelling, vocabulary));
        // `FREE` and `AIDS` are both pieces, but `free` is far more frequent than either, and `aids` is not.
        let is_common =
            in_lower.0 == 1 && (as_is.0 > 1 || in_lower.1 < as_is.1 / 4 || letters == 1);
        let is_known_acronym = as_is.0 == 1 && !is_common;
        let is_wordlike =
            letters >= 5 && in_lower.0.min(in_title.0) <= letters.div_ceil(3).min(as_is.0 - 1);
        let is_surely_word = (is_common && letters >= 4)
            || (letters >= 6 && is_wordlike)
            || (letters >= 2 && !word.is_ascii() && is_common);
        let normal = if in_lower.0 < in_title.0
            || (in_lower.0 == in_title.0 && (in_lower.0 > 1 || in_lower.1 < in_title.1))
        {
            lower
        } else {
            title
        };
        Self {
            range,
            letters,
            normal,
            is_common: is_common || is_wordlike,
            is_surely_word,
            is_known_acronym,
        }
    }
}

/// `free` holds the words of `text` that lie outside its atoms.
pub(super) fn find_shouting(text: &str, free: &[Range<usize>], vocabulary: &Lexicon) -> Shouting {
    let is_capitals = |word: &Range<usize>| {
        !text[word.clone()].contains(char::is_lowercase)
            && text[word.clone()].contains(char::is_uppercase)
    };
    if !free.iter().any(|word| word.len() > 1 && is_capitals(word)) {
        return Shouting::default();
    }
    let lettered: Vec<_> = free
        .iter()
        .filter(|&word| text[word.clone()].starts_with(char::is_alphabetic))
        .cloned()
        .collect();
    let is_total = lettered.iter().all(is_capitals);
    let mut shouted = Vec::new();
    for run in lettered
        .split(|word| !is_capitals(word))
        .filter(|run| !run.is_empty())
    {
        let run: Vec<_> = run
            .iter()
            .map(|word| Capitals::new(text, word.clone(), vocabulary))
            .collect();
        let common = run
            .iter()
            .filter(|word| word.is_common && word.letters > 1)
            .count();
        let is_plain_phrase = common == run.iter().filter(|word| word.letters > 1).count()
            && (common > 1 || is_total);
        if (is_plain_phrase && common > 0)
            || run.iter().any(|word| word.is_surely_word)
            || (is_total && common > 1)
        {
            // A lone letter beside lower case is more likely a name, as in `plan B`, or the word `I`.
            let is_lowered = |word: &Capitals| {
                if is_total {
                    !word.is_known_acronym
                } else {
                    word.is_common && word.letters > 1
                }
            };
            shouted.extend(
                run.into_iter()
                    .filter(is_lowered)
                    .map(|word| (word.range, word.normal)),
            );
        }
    }
    if let Some((_, first)) = shouted
        .first_mut()
        .filter(|(range, _)| !text[..range.start].contains(char::is_alphanumeric))
    {
        *first = Some(capitalize(first))
            .filter(|title| cost(title, vocabulary).0 <= cost(first, vocabulary).0 + 1)
            .unwrap_or(first.clone());
    }
    Shouting {
        is_total: is_total && !shouted.is_empty(),
        words: shouted,
    }
}

/// Puts back in capitals the words that came from `shouted` parts of the source, or all of them.
pub(super) fn shout(translation: &Translation, shouted: Option<&[Range<usize>]>) -> Vec<Edit> {
    let is_shouted = |word: &Range<usize>| {
        shouted.is_none_or(|shouted| {
            let attention = translation.attention(word);
            shouted
                .iter()
                .map(|source| attention.share(source))
                .sum::<f32>()
                > 0.5 * attention.total()
        })
    };
    words(&translation.text)
        .filter(is_shouted)
        .map(|word| (word.clone(), translation.text[word].to_uppercase()))
        .collect()
}
