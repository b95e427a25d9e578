//! What is kept from one update to the next. Users store it, so a field's name and meaning can never change.

use std::collections::HashSet;
use std::ops::Not;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub set_aside: Vec<SetAside>,
    /// In order. Except in PO, their translations make up the output as it was last seen.
    pub passages: Vec<Passage>,
}

/// A paragraph or a message, or the markup between two.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Passage {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub markup: bool,
    pub source: String,
    /// As the output spells it, unless that is the same as the source.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub translation: Option<String>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub corrected: bool,
    /// Whether a correction runs into it from the passage before, whose translation then has the text of both.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub joined: bool,
}

/// A correction whose source has changed or gone. It returns to the output if its source does.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SetAside {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    pub source: String,
    pub correction: String,
}

impl Passage {
    pub(super) fn text(&self) -> &str {
        self.translation.as_deref().unwrap_or(&self.source)
    }

    pub(super) fn set_text(&mut self, text: String) {
        self.translation = Some(text).filter(|text| *text != self.source);
    }

    pub(super) fn set_aside(&self) -> SetAside {
        SetAside { key: self.key.clone(), source: self.source.clone(), correction: self.text().to_owned() }
    }
}

impl Record {
    /// Whether it tells of other sources, or of other corrections that are set aside. The rest can be found again.
    pub fn has_news_for(&self, earlier: &Self) -> bool {
        fn sources(record: &Record) -> impl Iterator<Item = (&Option<String>, &String)> {
            record.passages.iter().map(|passage| (&passage.key, &passage.source))
        }
        self.set_aside != earlier.set_aside || !sources(self).eq(sources(earlier))
    }

    pub(super) fn take_back_restored(&mut self) {
        let corrections = self.passages.iter().filter(|passage| passage.corrected);
        let in_use: HashSet<SetAside> = corrections.map(Passage::set_aside).collect();
        self.set_aside.retain(|one| !in_use.contains(one));
    }

    /// Gives back those that it did not have yet.
    pub(super) fn add_set_aside(&mut self, mut more: Vec<SetAside>) -> Vec<SetAside> {
        let mut known: HashSet<SetAside> = self.set_aside.iter().cloned().collect();
        more.retain(|one| known.insert(one.clone()));
        self.set_aside.extend(more.iter().cloned());
        more
    }
}
