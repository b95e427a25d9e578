//! Languages, by code or by English name.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Error;

/// A line a language: its codes, then its names after `|`. The first of each is the one shown.
const TABLE: &str = include_str!("table.txt");

/// Countries' codes that are often typed for their languages'.
const COUNTRIES: [(&str, &str); 6] =
    [("cn", "zh"), ("cz", "cs"), ("dk", "da"), ("gr", "el"), ("jp", "ja"), ("ua", "uk")];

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

struct Row {
    codes: &'static str,
    names: &'static str,
}

impl Row {
    fn all() -> impl Iterator<Item = Self> {
        TABLE.lines().filter_map(|line| line.split_once('|')).map(|(codes, names)| Self { codes, names })
    }

    fn find(code: &str) -> Option<Self> {
        Self::all().find(|row| row.codes.split(' ').any(|known| known == code))
    }

    fn language(&self) -> Language {
        Language(self.codes.split(' ').next().unwrap_or_default().to_owned())
    }
}

impl Language {
    /// Its BCP 47 code, such as `de`, `pt-BR` or `zh-Hans`.
    pub fn code(&self) -> &str {
        &self.0
    }

    /// Its English name, or its code if the name is not known.
    pub fn name(&self) -> &str {
        let row = Row::find(&self.0).or_else(|| Row::find(self.base()));
        row.and_then(|row| row.names.split('|').next()).unwrap_or(&self.0)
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
        let is_base = (2..=3).contains(&base.len()) && base.bytes().all(|byte| byte.is_ascii_lowercase());
        let is_subtag = |tag: &&str| (2..=8).contains(&tag.len()) && tag.bytes().all(|b| b.is_ascii_alphanumeric());
        if code.len() > MAX_CODE_BYTES || !is_base || !subtags.iter().all(is_subtag) {
            return None;
        }
        let Self(mut code) = Row::find(base).map_or_else(|| Self(base.to_owned()), |row| row.language());
        if code.starts_with("zh-") {
            let traditional = subtags.first().is_some_and(|tag| ["hant", "tw", "hk", "mo"].contains(tag));
            return Some(Self(if traditional { "zh-Hant".to_owned() } else { code }));
        }
        for tag in subtags {
            let capitals = match tag.len() {
                2 => 2,
                4 => 1,
                _ => 0,
            };
            code = format!("{code}-{}{}", tag[..capitals].to_ascii_uppercase(), &tag[capitals..]);
        }
        Some(Self(code))
    }

    /// Whether it is in the table, which tells a folder named `de-en` from one named `my-old`.
    pub(crate) fn is_known(&self) -> bool {
        Row::find(self.base()).is_some()
    }

    /// Whether the two differ at most in a region or a variant, or in a script that only one of them states.
    pub fn is_like(&self, other: &Self) -> bool {
        self.base() == other.base() && self.script().zip(other.script()).is_none_or(|(one, other)| one == other)
    }

    fn base(&self) -> &str {
        self.0.split('-').next().unwrap_or_default()
    }

    fn script(&self) -> Option<&str> {
        self.0.split('-').find(|tag| tag.len() == 4)
    }
}

impl FromStr for Language {
    type Err = Error;

    fn from_str(given: &str) -> Result<Self, Error> {
        let unknown = |suggestion| Error::UnknownLanguage { given: given.chars().take(64).collect(), suggestion };
        let lower = given.trim().chars().take(64).collect::<String>().to_lowercase();
        if let Some((_, meant)) = COUNTRIES.iter().find(|(country, _)| *country == lower) {
            return Err(unknown(Self::from_code(meant)));
        }
        // A locale's encoding, as in `de_DE.UTF-8`, says nothing of the language.
        if let Some(language) = lower.split('.').next().and_then(Self::from_code) {
            return Ok(language);
        }
        let letters = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
        let wanted = letters(&lower);
        let distance = |row: &Row| row.names.split('|').map(|name| strsim::osa_distance(&letters(name), &wanted)).min();
        match Row::all().filter_map(|row| Some((distance(&row)?, row.language()))).min() {
            Some((0, language)) => Ok(language),
            nearest => Err(unknown(nearest.filter(|(edits, _)| edits * 3 <= wanted.len()).map(|(_, meant)| meant))),
        }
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

impl<'de> Deserialize<'de> for Language {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        Self::from_code(&text).map_or_else(|| text.parse().map_err(serde::de::Error::custom), Ok)
    }
}
