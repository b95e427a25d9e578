//! Settings as a record spells them, such as `beam 4, raw`.

use std::collections::BTreeMap;
use std::fmt;

use neroli::Format;

const SEPARATOR: &str = ", ";

/// An option that changes what is written. Records list them in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Setting {
    Glossary,
    Memory,
    BeamSize,
    Raw,
    NoShortlist,
    TargetToken,
    Split,
    Format,
    Encoding,
    Columns,
    SkippedKeys,
    /// No record spells it, but a translation of a kind of file that is usually copied implies it.
    Include,
}

impl Setting {
    const SPELT: [Self; 11] = [
        Self::Glossary,
        Self::Memory,
        Self::BeamSize,
        Self::Raw,
        Self::NoShortlist,
        Self::TargetToken,
        Self::Split,
        Self::Format,
        Self::Encoding,
        Self::Columns,
        Self::SkippedKeys,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Glossary => "glossary",
            Self::Memory => "memory",
            Self::BeamSize => "beam",
            Self::Raw => "raw",
            Self::NoShortlist => "no shortlist",
            Self::TargetToken => "target token",
            Self::Split => "split",
            Self::Format => "format",
            Self::Encoding => "encoding",
            Self::Columns => "columns",
            Self::SkippedKeys => "skipped keys",
            Self::Include => "include",
        }
    }

    /// The others only change which passages the source has, and an update sees that by itself.
    fn changes_wording(self) -> bool {
        !matches!(self, Self::Encoding | Self::Columns)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fingerprint(BTreeMap<Setting, String>);

impl Fingerprint {
    pub fn parse(text: &str) -> Self {
        let mut values = BTreeMap::new();
        for part in text.split(SEPARATOR) {
            for setting in Setting::SPELT {
                if let Some(value) = part.strip_prefix(setting.name()) {
                    values.insert(setting, value.trim_start().to_owned());
                }
            }
        }
        Self(values)
    }

    pub fn set(&mut self, setting: Setting, value: impl ToString) {
        let value = value.to_string();
        let parts: Vec<&str> = value.split(',').map(str::trim).collect();
        self.0.insert(setting, parts.join(","));
    }

    pub fn format(&self) -> Option<Format> {
        self.0.get(&Setting::Format)?.parse().ok()
    }

    /// The settings that this has and `newer` lacks.
    pub fn dropped_by(&self, newer: &Self) -> Vec<Setting> {
        self.0
            .keys()
            .copied()
            .filter(|setting| !newer.0.contains_key(setting))
            .collect()
    }

    /// Whether a passage is translated the same under both.
    pub fn has_wording_of(&self, other: &Self) -> bool {
        let mut settings = Setting::SPELT
            .iter()
            .filter(|setting| setting.changes_wording());
        settings.all(|setting| self.0.get(setting) == other.0.get(setting))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        for (setting, value) in &self.0 {
            parts.push(format!("{} {value}", setting.name()).trim_end().to_owned());
        }
        formatter.write_str(&parts.join(SEPARATOR))
    }
}
