//! Language codes as documents write them.

use neroli_text::languages::KnownLanguage;

/// A BCP 47 tag.
pub(crate) struct LanguageTag(String);

impl LanguageTag {
    /// Reads a code such as `pt` or `zh_hant`. Anything else is refused, so a tag never needs escaping.
    pub fn new(code: &str) -> Option<Self> {
        let mut subtags = Vec::new();
        for subtag in code.split(['-', '_']) {
            if subtag.is_empty() || !subtag.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
                return None;
            }
            let mut subtag = subtag.to_ascii_lowercase();
            match subtag.len() {
                _ if subtags.is_empty() => {}
                2 => subtag.make_ascii_uppercase(),
                4 => subtag[..1].make_ascii_uppercase(),
                _ => {}
            }
            subtags.push(subtag);
        }
        Some(Self(subtags.join("-")))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether both name one language, whatever their regions and scripts.
    pub fn has_language_of(&self, other: &Self) -> bool {
        self.language() == other.language()
    }

    fn language(&self) -> &str {
        let code = self.0.split('-').next().unwrap_or_default();
        KnownLanguage::find(code).map_or(code, |known| known.code())
    }

    pub fn is_right_to_left(&self) -> bool {
        const SCRIPTS: [&str; 6] = ["Adlm", "Arab", "Hebr", "Nkoo", "Syrc", "Thaa"];
        const LANGUAGES: [&str; 11] = ["ar", "ckb", "dv", "fa", "he", "iw", "ps", "sd", "ug", "ur", "yi"];
        let mut subtags = self.0.split('-');
        let language = subtags.next().unwrap_or_default();
        match subtags.next() {
            Some(script) if script.len() == 4 => SCRIPTS.contains(&script),
            _ => LANGUAGES.contains(&language),
        }
    }
}
