//! What is known of a model without loading it.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::Language;
use crate::transfer::Package;

/// A model that is installed, or that the registry offers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ModelInfo {
    /// Its folder's path within the models folder, such as `de-en-base`.
    pub name: String,
    /// The languages that it reads: nearly always one.
    pub sources: Vec<Language>,
    /// The language that it writes.
    pub target: Language,
    /// Such as `tiny`, `base-memory` or `base`.
    pub architecture: Option<String>,
    /// How far its publisher has released it, if the publisher says.
    pub status: Option<Status>,
    /// In bytes: of its files once installed, and before that of its weights.
    pub size: Option<u64>,
    /// Its folder, if it is installed.
    pub path: Option<PathBuf>,
    pub(crate) package: Option<Package>,
    /// Tells apart the versions that a hub installed under one name.
    pub(crate) revision: Option<String>,
}

impl ModelInfo {
    /// Whether it translates from `language`, in any region. A model for `hbs` reads Bosnian, Croatian and Serbian.
    pub fn reads(&self, language: &Language) -> bool {
        self.sources.iter().any(|source| source.covers(language))
    }

    pub(crate) fn has_languages_of(&self, other: &Self) -> bool {
        self.sources == other.sources && self.target == other.target
    }
}

/// An installed model, and what its registry offers in its place.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Update {
    /// The model that is out of date.
    pub installed: ModelInfo,
    /// Its successor, which may have another name.
    pub replacement: ModelInfo,
}

/// How far Mozilla has released a model. Where a pair has several, the first in this order is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// Firefox ships it everywhere.
    Release,
    /// Firefox ships it on desktops.
    Desktop,
    /// Firefox ships it on Android.
    Android,
    /// Only Firefox Nightly ships it.
    Nightly,
    /// Firefox does not ship it.
    #[serde(other)]
    Unreleased,
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Release => "release",
            Self::Desktop => "desktop",
            Self::Android => "android",
            Self::Nightly => "nightly",
            Self::Unreleased => "unreleased",
        })
    }
}
