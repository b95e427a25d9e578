//! Language codes as documents write them.

use neroli_text::languages::KnownLanguage;

/// Where each language is most used, by CLDR's likely subtags. Office's own default for Arabic is Saudi Arabia.
const REGIONS: &str = "af-ZA ar-SA az-AZ be-BY bg-BG bn-BD bs-BA ca-ES cs-CZ cy-GB da-DK de-DE el-GR en-US es-ES et-EE \
    eu-ES fa-IR fi-FI fr-FR ga-IE gl-ES gu-IN he-IL hi-IN hr-HR hu-HU hy-AM id-ID is-IS it-IT ja-JP ka-GE kk-KZ kn-IN \
    ko-KR lt-LT lv-LV mk-MK ml-IN mr-IN ms-MY mt-MT nb-NO nl-NL nn-NO no-NO pl-PL pt-BR ro-RO ru-RU sk-SK sl-SI sq-AL \
    sr-RS sv-SE sw-KE ta-IN te-IN th-TH tr-TR uk-UA ur-PK vi-VN zh-CN";

/// Office programs keep a language and a font for each of these.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScriptClass {
    Western,
    EastAsian,
    /// Written from right to left, or with letters that change their shapes.
    Complex,
}

/// A BCP 47 tag.
pub struct LanguageTag(String);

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

    /// Spell checkers need a region, so the likeliest stands in for none.
    pub fn language_and_region(&self) -> (&str, Option<&str>) {
        let language = self.language();
        let own = self.0.split('-').skip(1).find(|subtag| subtag.len() == 2);
        let likeliest = REGIONS
            .split(' ')
            .find_map(|tag| tag.strip_prefix(language)?.strip_prefix('-'));
        (
            language,
            own.or(self.0.contains("-Hant").then_some("TW"))
                .or(likeliest),
        )
    }

    /// Such as `pt-BR`.
    pub fn with_region(&self) -> String {
        match self.language_and_region() {
            (language, Some(region)) => format!("{language}-{region}"),
            (language, None) => language.to_owned(),
        }
    }

    pub fn script_class(&self) -> ScriptClass {
        match self.language() {
            "ja" | "ko" | "zh" => ScriptClass::EastAsian,
            "bn" | "gu" | "hi" | "km" | "kn" | "lo" | "ml" | "mr" | "my" | "ne" | "pa" | "si"
            | "ta" | "te" | "th" => ScriptClass::Complex,
            _ if self.is_right_to_left() => ScriptClass::Complex,
            _ => ScriptClass::Western,
        }
    }

    pub fn is_right_to_left(&self) -> bool {
        const SCRIPTS: [&str; 6] = ["Adlm", "Arab", "Hebr", "Nkoo", "Syrc", "Thaa"];
        const LANGUAGES: [&str; 11] = [
            "ar", "ckb", "dv", "fa", "he", "iw", "ps", "sd", "ug", "ur", "yi",
        ];
        let mut subtags = self.0.split('-');
        let language = subtags.next().unwrap_or_default();
        match subtags.next() {
            Some(script) if script.len() == 4 => SCRIPTS.contains(&script),
            _ => LANGUAGES.contains(&language),
        }
    }
}
