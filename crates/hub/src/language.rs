//! Languages, by code or by English name.

use std::fmt;

use neroli_text::languages::KnownLanguage;
use serde::{Serialize, Serializer};

const MAX_CODE_BYTES: usize = 35;

/// A language, perhaps with a script or a region. It is displayed and serialised as its code.
///
/// ```
/// use neroli_hub::Language;
///
/// assert_eq!("PT_br".parse::<Language>()?.code(), "pt-BR");
/// assert_eq!("german".parse::<Language>()?, "deu".parse()?);
/// assert_eq!("zh-TW".parse::<Language>()?.name(), "Traditional Chinese");
/// # Ok::<(), neroli_hub::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Language(String);

impl Language {
    /// Its BCP 47 code, such as `de`, `pt-BR` or `zh-Hans`.
    pub fn code(&self) -> &str {
        &self.0
    }

    /// Its English name, or its code if the name is not known.
    pub fn name(&self) -> &str {
        let row = KnownLanguage::find(&self.0).or_else(|| KnownLanguage::find(self.base()));
        row.and_then(|row| row.names().next()).unwrap_or(&self.0)
    }

    /// The language that pivots go through.
    pub fn english() -> Self {
        Self("en".to_owned())
    }

    /// Any well-formed code, since a registry may add languages that the table lacks.
    pub(crate) fn from_code(code: &str) -> Option<Self> {
        let lower = code.to_ascii_lowercase();
        let parts: Vec<&str> = lower.split(['-', '_']).collect();
        let (&base, subtags) = parts.split_first()?;
        let is_base =
            (2..=3).contains(&base.len()) && base.bytes().all(|byte| byte.is_ascii_lowercase());
        let is_subtag = |tag: &&str| {
            (2..=8).contains(&tag.len()) && tag.bytes().all(|b| b.is_ascii_alphanumeric())
        };
        if code.len() > MAX_CODE_BYTES || !is_base || !subtags.iter().all(is_subtag) {
            return None;
        }
        let mut code = KnownLanguage::find(base)
            .map_or(base, |known| known.code())
            .to_owned();
        if code.starts_with("zh-") {
            let traditional = subtags
                .first()
                .is_some_and(|tag| ["hant", "tw", "hk", "mo"].contains(tag));
            return Some(Self(if traditional {
                "zh-Hant".to_owned()
            } else {
                code
            }));
        }
        for tag in subtags {
            let capitals = match tag.len() {
                2 => 2,
                4 => 1,
                _ => 0,
            };
            code = format!(
                "{code}-{}{}",
                tag[..capitals].to_ascii_uppercase(),
                &tag[capitals..]
            );
        }
        Some(Self(code))
    }

    /// A code that is spelt as the table shows it.
    pub(crate) fn from_own_code(code: &str) -> Self {
        Self(code.to_owned())
    }

    /// The languages that are filed under this one's code, as well as itself.
    pub(crate) fn members(&self) -> impl Iterator<Item = Self> + use<> {
        let codes: &[&str] = if self.base() == "hbs" {
            &["bs", "hr", "sr"]
        } else {
            &[]
        };
        codes.iter().map(|code| Self::from_own_code(code))
    }

    /// Whether a model for this language serves `other`.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        self.is_like(other) || self.members().any(|member| member.is_like(other))
    }

    /// Whether the two differ at most in a region or a variant, or in a script that only one of them states.
    pub fn is_like(&self, other: &Self) -> bool {
        self.base() == other.base()
            && self
                .script()
                .zip(other.script())
                .is_none_or(|(one, other)| one == other)
    }

    /// Its code without a script or a region: `zh` for `zh-Hant`.
    pub fn base(&self) -> &str {
        self.0.split('-').next().unwrap_or_default()
    }

    fn script(&self) -> Option<&str> {
        self.0.split('-').find(|tag| tag.len() == 4)
    }
}

impl fmt::Display for Language {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0)
    }
}

impl Serialize for Language {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0)
    }
}
