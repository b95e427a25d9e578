//! Tells which of two languages a text is in, by their scripts and their commonest words.

use icu_properties::CodePointMapData;
use icu_properties::props::Script;

use super::KnownLanguage;
use crate::characters::{is_word_character, words};

/// A line a language: its codes, then its words after `|`. They are model-written. A language whose script is its own
/// needs only enough of them to show that script.
const TABLE: &str = include_str!("common_words.txt");

/// No word in the table has more bytes.
const LONGEST_WORD: usize = 24;
/// This many letters of a script weigh as much as a word.
const LETTERS_PER_WORD: usize = 3;

/// What shows that a text is in a language.
#[derive(Clone, Debug)]
pub struct Traits {
    /// Sorted.
    words: Vec<&'static str>,
    scripts: Vec<Script>,
}

/// The words of a text that only the source language has, those that only the target has, and all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Evidence {
    pub source: usize,
    pub target: usize,
    words: usize,
}

/// The commonest words of the language with exactly this code, with spaces between them.
pub fn common_words(code: &str) -> Option<&'static str> {
    let mut lines = TABLE.lines().filter_map(|line| line.split_once('|'));
    lines
        .find(|(codes, _)| codes.split(' ').any(|own| own == code))
        .map(|(_, words)| words)
}

impl Traits {
    /// For a code such as `pt` or `pt-BR`, if the table has its language.
    pub fn of(code: &str) -> Option<Self> {
        let known =
            KnownLanguage::find(code.to_ascii_lowercase().split(['-', '_']).next()?)?.code();
        let listed = common_words(known.split('-').next()?)?;
        let mut traits = Self {
            words: listed.split(' ').collect(),
            scripts: Vec::new(),
        };
        traits.words.sort_unstable();
        for own in listed
            .chars()
            .filter(|letter| letter.is_alphabetic())
            .map(script)
        {
            if !traits.scripts.contains(&own) {
                traits.scripts.push(own);
            }
        }
        Some(traits)
    }

    /// Whether `letter` is of a script of this language's other than Latin, which all languages borrow names from.
    pub fn has_own_letter(&self, letter: char) -> bool {
        script(letter) != Script::Latin && self.scripts.contains(&script(letter))
    }

    /// Whether a word in lower case is one of the commonest, which are articles, prepositions and the like.
    pub fn has(&self, word: &str) -> bool {
        self.words.binary_search(&word).is_ok()
    }
}

impl Evidence {
    pub fn new(text: &str, source: &Traits, target: &Traits) -> Self {
        let (mut evidence, mut lower) = (Self::default(), String::new());
        for range in words(text) {
            let word = &text[range.clone()];
            if !word.starts_with(char::is_alphabetic) {
                continue;
            }
            evidence.words += 1;
            // The parts of a name, an address or a code are no evidence.
            let is_name = evidence.words > 1 && word.starts_with(char::is_uppercase);
            let is_joined = text[..range.start].ends_with(['.', '/', '_', '-', '@', '\'', '’'])
                || text[range.end..]
                    .strip_prefix(['.', '/', '_', '@'])
                    .is_some_and(|rest| rest.starts_with(is_word_character));
            if word.len() <= LONGEST_WORD && !is_joined {
                lower.clear();
                lower.extend(word.chars().flat_map(char::to_lowercase));
                let (in_source, in_target) = (source.has(&lower), target.has(&lower));
                evidence.source += usize::from(in_source && !in_target);
                evidence.target += usize::from(in_target && !in_source && !is_name);
            }
        }
        if source.scripts != target.scripts {
            // Latin letters turn up in names and terms everywhere, so only their words count.
            let only_in = |own: &Traits, other: &Traits| {
                let scripts = text
                    .chars()
                    .filter(|letter| letter.is_alphabetic())
                    .map(script);
                let is_own =
                    |found: &Script| own.scripts.contains(found) && !other.scripts.contains(found);
                scripts
                    .filter(|&found| found != Script::Latin)
                    .filter(is_own)
                    .count()
                    .div_ceil(LETTERS_PER_WORD)
            };
            evidence.source += only_in(source, target);
            evidence.target += only_in(target, source);
        }
        evidence
    }

    /// Whether the text is surely in the target language. Names such as "Rio de Janeiro e Bahia" must not be enough.
    pub fn is_target(self) -> bool {
        self.target >= 2 && self.target >= 8 * self.source && 8 * self.target >= self.words
    }

    /// The same for a whole file, in which labels and tables have few of the commonest words.
    pub fn is_target_with_labels(self) -> bool {
        self.target >= 2 && self.target >= 8 * self.source && 16 * self.target >= self.words
    }

    /// Whether the text is clearly in the source language.
    pub fn is_source(self) -> bool {
        self.source >= 2 && self.source > 2 * self.target
    }
}

impl std::ops::AddAssign for Evidence {
    fn add_assign(&mut self, other: Self) {
        self.source += other.source;
        self.target += other.target;
        self.words += other.words;
    }
}

fn script(letter: char) -> Script {
    CodePointMapData::<Script>::new().get(letter)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_target(text: &str, source: &str, target: &str) -> bool {
        Evidence::new(
            text,
            &Traits::of(source).unwrap(),
            &Traits::of(target).unwrap(),
        )
        .is_target()
    }

    #[test]
    fn a_sentence_in_the_target_language_is_recognised() {
        assert!(is_target("Ela disse que não vem hoje.", "en", "pt-BR"));
        assert!(is_target("She said that she is not coming.", "pt", "en"));
        assert!(is_target("She said that she is not coming.", "ru", "en"));
        assert!(is_target("Она купила новый iPhone.", "en", "ru"));
        assert!(is_target("今天天气很好。", "en", "zh-Hans"));
    }

    #[test]
    fn names_addresses_and_quotations_do_not_make_one() {
        assert!(!is_target(
            "We flew from Rio de Janeiro to Foz de Iguaçu.",
            "en",
            "pt"
        ));
        assert!(!is_target(
            "Visit www.loja.com/para/voce/de today",
            "en",
            "pt"
        ));
        assert!(!is_target(
            "Ela leu The Lord of the Rings em casa.",
            "pt",
            "en"
        ));
        assert!(!is_target("The word спасибо means thanks.", "en", "ru"));
        assert!(!is_target("東京大学", "ja", "zh"));
    }

    #[test]
    fn every_line_of_the_table_is_of_a_known_language() {
        for (codes, listed) in TABLE.lines().map(|line| line.split_once('|').unwrap()) {
            assert!(
                Traits::of(codes.split(' ').next().unwrap()).is_some(),
                "{codes}"
            );
            assert!(
                listed.split(' ').all(|word| word.len() <= LONGEST_WORD),
                "{codes}"
            );
        }
    }
}
