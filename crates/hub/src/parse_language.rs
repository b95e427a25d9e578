//! Reads a language as people type it.

use std::str::FromStr;

use neroli_text::languages::KnownLanguage;
use serde::{Deserialize, Deserializer};

use crate::{Error, Language};

/// Countries' codes that are often typed for their languages'.
const COUNTRIES: [(&str, &str); 6] = [
    ("cn", "zh"),
    ("cz", "cs"),
    ("dk", "da"),
    ("gr", "el"),
    ("jp", "ja"),
    ("ua", "uk"),
];

impl FromStr for Language {
    type Err = Error;

    fn from_str(given: &str) -> Result<Self, Error> {
        let unknown = |suggestion| Error::UnknownLanguage {
            given: given.chars().take(64).collect(),
            suggestion,
        };
        let lower = given
            .trim()
            .chars()
            .take(64)
            .collect::<String>()
            .to_lowercase();
        if let Some((_, meant)) = COUNTRIES.iter().find(|(country, _)| *country == lower) {
            return Err(unknown(Self::from_code(meant)));
        }
        // A locale's encoding, as in `de_DE.UTF-8`, says nothing of the language.
        if let Some(language) = lower.split('.').next().and_then(Self::from_code) {
            return Ok(language);
        }
        let letters = |name: &str| {
            name.to_lowercase()
                .replace(|c: char| !c.is_alphabetic(), "")
        };
        let wanted = letters(&lower);
        let distance = |row: &KnownLanguage| {
            row.names()
                .map(|name| strsim::osa_distance(&letters(name), &wanted))
                .min()
        };
        match KnownLanguage::all()
            .filter_map(|row| Some((distance(&row)?, Self::from_own_code(row.code()))))
            .min()
        {
            Some((0, language)) => Ok(language),
            nearest => Err(unknown(
                nearest
                    .filter(|(edits, _)| edits * 3 <= wanted.len())
                    .map(|(_, meant)| meant),
            )),
        }
    }
}

impl<'de> Deserialize<'de> for Language {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        Self::from_code(&text).map_or_else(|| text.parse().map_err(serde::de::Error::custom), Ok)
    }
}
