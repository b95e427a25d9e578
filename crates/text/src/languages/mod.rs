//! The known languages, and the pairs of them that models' names state.

mod evidence;
mod pair;

pub use evidence::{Evidence, Traits, common_words};
pub use pair::{joined_pair, separated_pair};

/// A line a language: its codes, then its names after `|`. The first of each is the one shown.
const TABLE: &str = include_str!("table.txt");

pub struct KnownLanguage {
    codes: &'static str,
    names: &'static str,
}

impl KnownLanguage {
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE
            .lines()
            .filter_map(|line| line.split_once('|'))
            .map(|(codes, names)| Self { codes, names })
    }

    pub fn find(code: &str) -> Option<Self> {
        Self::all().find(|language| language.codes().any(|known| known == code))
    }

    pub fn codes(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.codes.split(' ')
    }

    pub fn code(&self) -> &'static str {
        self.codes.split(' ').next().unwrap_or_default()
    }

    /// In English.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.names.split('|')
    }
}
