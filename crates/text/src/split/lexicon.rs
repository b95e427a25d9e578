//! Looks up what a word before or after a full stop says about it.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use super::languages::{LANGUAGES, ORDINAL_DOT_CODES};
use crate::punctuation::{is_line_end, is_space};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// An abbreviation that leads into what follows, and so never ends a sentence: "Dr."
    Leading,
    /// An abbreviation that may also end a sentence: "etc."
    Trailing,
    /// An abbreviation only before a number: "No."
    Numeric,
    /// A word that has a capital only when it starts a sentence: "The"
    Starter,
}

/// A set of the entries of `LANGUAGES`, by index, and of `ANY_LANGUAGE`.
type LanguageSet = u32;
const ANY_LANGUAGE: LanguageSet = 1 << LANGUAGES.len();

/// For each word and role, the languages where the word has that role.
static BUILT_IN: LazyLock<HashMap<&str, [LanguageSet; 4]>> = LazyLock::new(|| {
    let mut words = HashMap::<_, [LanguageSet; 4]>::with_capacity(1700);
    for (index, language) in LANGUAGES.iter().enumerate() {
        for (role, list) in [
            (Role::Leading, language.leading),
            (Role::Trailing, language.trailing),
            (Role::Numeric, language.numeric),
            (Role::Starter, language.starters),
        ] {
            for entry in list.split_ascii_whitespace() {
                let (word, shared) = entry
                    .strip_suffix('*')
                    .map_or((entry, ANY_LANGUAGE), |word| (word, 0));
                words.entry(word).or_default()[role as usize] |= 1 << index | shared;
            }
        }
    }
    words
});

#[derive(Clone, Debug)]
pub(super) struct Lexicon {
    language: LanguageSet,
    /// Whether "3." is how the language writes "third".
    pub has_ordinal_dots: bool,
    added: Arc<HashMap<String, Role>>,
}

impl Lexicon {
    pub fn new(language: Option<&str>) -> Self {
        let code = language
            .and_then(|tag| tag.split(['-', '_']).next())
            .unwrap_or_default();
        let is_among = |codes: &str| {
            codes
                .split(' ')
                .any(|known| known.eq_ignore_ascii_case(code))
        };
        let index = LANGUAGES
            .iter()
            .position(|language| is_among(language.codes));
        Self {
            language: index.map_or(ANY_LANGUAGE, |index| 1 << index),
            has_ordinal_dots: is_among(ORDINAL_DOT_CODES),
            added: Arc::default(),
        }
    }

    pub fn add_prefixes(&mut self, moses_prefix_file: &str) {
        let added = Arc::make_mut(&mut self.added);
        for line in moses_prefix_file.split(is_line_end) {
            let (prefix, comment) = line.split_once('#').unwrap_or((line, ""));
            let prefix = prefix.trim_matches(is_space).trim_end_matches('.');
            if prefix.is_empty() {
                continue;
            }
            if comment.starts_with("NUMERIC_ONLY#") {
                added.entry(prefix.to_owned()).or_insert(Role::Numeric);
            } else {
                added.insert(prefix.to_owned(), Role::Leading);
            }
        }
    }

    /// Whether `word`, in exactly this case, has the role.
    pub fn has(&self, word: &str, role: Role) -> bool {
        self.added.get(word) == Some(&role)
            || BUILT_IN
                .get(word)
                .is_some_and(|languages| languages[role as usize] & self.language != 0)
    }

    /// The kind of abbreviation that `word` is. One in capitals counts only `among_capitals`: elsewhere it is more
    /// likely an acronym.
    pub fn abbreviation(&self, word: &str, among_capitals: bool) -> Option<Role> {
        let role_of = |word: &str| {
            [Role::Leading, Role::Trailing, Role::Numeric]
                .into_iter()
                .find(|&role| self.has(word, role))
        };
        role_of(word).or_else(|| {
            let (first, rest) =
                word.split_at(word.chars().next().filter(|c| c.is_uppercase())?.len_utf8());
            if rest.is_empty() || (!among_capitals && rest.chars().all(char::is_uppercase)) {
                return None;
            }
            role_of(&word.to_lowercase())
                .or_else(|| role_of(&format!("{first}{}", rest.to_lowercase())))
        })
    }
}
