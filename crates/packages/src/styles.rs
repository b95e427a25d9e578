//! What a document's styles say about text: which looks alike, and which is code.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

/// Styles may inherit in a circle.
const MOST_ANCESTORS: usize = 16;
#[rustfmt::skip]
const MONOSPACED_FONTS: [&str; 9] = [
    "courier", "consolas", "menlo", "monaco", "lucida console", "inconsolata", "source code", "fira code", "cascadia",
];
#[rustfmt::skip]
const CODE_STYLES: [&str; 14] = [
    "sourcecode", "sourcetext", "verbatim", "htmlcode", "htmlpreformatted", "htmlkeyboard", "inlinecode", "macro",
    // Translators mark text with these.
    "donottranslate", "donttranslate", "notranslat", "untranslat", "twwinexternal", "twwininternal",
];

/// What a style, or the formatting of a run, sets. What it leaves open is inherited.
#[derive(Clone, Copy, Default)]
pub(super) struct Traits {
    /// The style's name says that it is for code, or not to be translated.
    pub is_code: bool,
    pub is_monospaced: Option<bool>,
    pub is_raised: Option<bool>,
    pub is_hidden: Option<bool>,
}

impl Traits {
    pub fn over(self, inherited: Self) -> Self {
        Self {
            is_code: self.is_code || inherited.is_code,
            is_monospaced: self.is_monospaced.or(inherited.is_monospaced),
            is_raised: self.is_raised.or(inherited.is_raised),
            is_hidden: self.is_hidden.or(inherited.is_hidden),
        }
    }
}

/// A hash of the formatting that a reader sees. Text with the same look is one stretch, however it was cut up.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Look(u64);

impl Look {
    pub fn add(&mut self, formatting: impl Hash) {
        let mut hasher = DefaultHasher::new();
        (self.0, formatting).hash(&mut hasher);
        self.0 = hasher.finish();
    }
}

pub(super) struct Style {
    pub parent: String,
    pub traits: Traits,
    pub look: Look,
}

/// Styles by the names that text refers to them with.
#[derive(Default)]
pub(super) struct Styles<'a> {
    pub own: HashMap<String, Style>,
    /// Those of the whole document, if these are a part's.
    pub shared: Option<&'a Styles<'a>>,
    /// Whether text that names no language inherits one.
    pub has_default_language: bool,
}

impl Styles<'_> {
    pub fn get(&self, name: &str) -> Option<&Style> {
        self.own.get(name).or_else(|| self.shared?.get(name))
    }

    pub fn traits(&self, name: &str) -> Traits {
        let line = std::iter::successors(self.get(name), |style| self.get(&style.parent))
            .take(MOST_ANCESTORS);
        line.fold(Traits::default(), |traits, style| traits.over(style.traits))
    }
}

/// It is `None` if no font is named.
pub(super) fn is_monospaced(font: &str) -> Option<bool> {
    let font = font.to_lowercase();
    let says_mono = font
        .split(|character: char| !character.is_alphabetic())
        .any(|word| word == "mono");
    (!font.is_empty())
        .then(|| says_mono || MONOSPACED_FONTS.iter().any(|name| font.starts_with(name)))
}

pub(super) fn names_code(style: &str) -> bool {
    let letters: String = style
        .chars()
        .filter(char::is_ascii_alphabetic)
        .collect::<String>()
        .to_lowercase();
    let is_plain_code = matches!(
        letters.strip_prefix("code"),
        Some("" | "char" | "block" | "listing" | "sample")
    );
    is_plain_code || CODE_STYLES.iter().any(|name| letters.starts_with(name))
}
