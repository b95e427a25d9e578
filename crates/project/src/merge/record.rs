//! What is kept from one update to the next. Users store it, so a field's name and meaning can never change.

use std::fmt;
use std::ops::Not;

use serde::{Deserialize, Serialize};

/// How much of a text a message quotes, in characters.
const LONGEST_QUOTE: usize = 100;

/// What is kept beside a text file from one update to the next.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    pub from: Option<String>,
    pub to: Option<String>,
    /// The options that change what the model writes.
    pub settings: String,
    /// In order. Except in PO, their texts make up the output as it was last seen.
    pub(super) passages: Vec<Passage>,
}

/// A paragraph, a message or a table's row, or some of the markup between two.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Passage {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub markup: bool,
    #[serde(default)]
    pub source: String,
    /// As the output spells it, unless that is the same as the source.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub translation: Option<String>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub corrected: bool,
    /// What Neroli wrote before it was corrected, if that is known. It shows which sentences are a person's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub machine: Option<String>,
    /// Whether a correction runs into it from the passage before, whose translation then has the text of both.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub joined: bool,
    /// Whether it is a plural's form that only the output has.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub added: bool,
    /// In XLIFF, whether a reviewer has approved it. In PO, whether it is not fuzzy.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub approved: bool,
    /// In PO, the whole entry if a person has worked on it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    /// The corrections that once stood here. Each has a line of its own in the file, so that Git can merge them.
    #[serde(skip)]
    pub set_aside: Vec<SetAside>,
    /// The passage as Neroli wrote it, if a person has edited it since. The file has the two on lines of their own.
    #[serde(skip)]
    pub written: Option<Box<Passage>>,
}

/// A correction whose source has changed or gone. It returns to the output if its source does.
///
/// `Display` gives a sentence for a warning.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SetAside {
    /// A message's key. It is empty for a table's cell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// It is empty for text that a person added.
    pub source: String,
    pub correction: String,
    /// Whether a person has dealt with it, as by correcting the passage that replaced it.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub settled: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(super) markup: bool,
    /// The sign before a value or an attribute, whose escapes are not those of prose.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) after: Option<char>,
    /// This and the next two are as in a passage.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) machine: Option<String>,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(super) approved: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) entry: Option<String>,
}

impl Record {
    /// The source's paragraphs, messages or rows.
    pub fn sources(&self) -> impl Iterator<Item = &str> {
        self.passages
            .iter()
            .filter(|passage| !passage.markup)
            .map(|passage| passage.source.as_str())
    }

    pub fn set_aside(&self) -> impl Iterator<Item = &SetAside> {
        self.passages.iter().flat_map(|passage| &passage.set_aside)
    }

    /// Marks all that is set aside as dealt with.
    pub fn settle(&mut self) {
        self.passages.iter_mut().for_each(Passage::settle);
    }
}

impl Passage {
    pub fn markup(source: String) -> Self {
        Self {
            markup: true,
            source,
            ..Self::default()
        }
    }

    pub fn text(&self) -> &str {
        self.translation.as_deref().unwrap_or(&self.source)
    }

    /// What Neroli wrote here, if that is known.
    pub fn machine_text(&self) -> Option<&str> {
        if self.corrected || self.joined {
            self.machine.as_deref()
        } else {
            Some(self.text())
        }
    }

    pub fn set_text(&mut self, text: String) {
        self.translation = Some(text).filter(|text| *text != self.source);
    }

    /// Takes the text that a person has left in its place.
    pub fn correct(&mut self, text: String) {
        if text == self.text() {
            return;
        }
        if !self.corrected {
            self.machine = Some(self.text().to_owned());
        }
        self.corrected = self.machine.as_ref() != Some(&text);
        self.machine.take_if(|_| !self.corrected);
        self.set_text(text);
        self.settle();
    }

    pub fn settle(&mut self) {
        self.set_aside.iter_mut().for_each(|one| one.settled = true);
    }

    /// Takes the translation of another passage, with all that is known of it.
    pub fn keep(&mut self, old: &Self) {
        self.set_text(old.text().to_owned());
        self.corrected = old.corrected;
        self.machine.clone_from(&old.machine);
        self.joined = old.joined;
        self.approved = old.approved;
    }

    /// Takes back a correction that was made for this very source.
    pub fn restore(&mut self, correction: &SetAside) {
        self.set_text(correction.correction.clone());
        self.corrected = true;
        self.machine.clone_from(&correction.machine);
        self.approved = correction.approved;
    }

    pub fn to_set_aside(&self) -> SetAside {
        SetAside {
            key: self.key.clone(),
            source: self.source.clone(),
            correction: self.text().to_owned(),
            markup: self.markup,
            machine: self.machine.clone(),
            approved: self.approved,
            entry: self.entry.clone(),
            ..SetAside::default()
        }
    }
}

impl SetAside {
    /// Text that a person added, and that no source stands for.
    pub(super) fn addition(text: &str) -> Self {
        Self {
            correction: text.to_owned(),
            ..Self::default()
        }
    }
}

impl fmt::Display for SetAside {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "the correction {}", quote(&self.correction))?;
        if let Some(key) = self.key.as_ref().filter(|key| !key.is_empty()) {
            write!(formatter, " of {key:?}")?;
        }
        let cause = if self.source.is_empty() {
            "has no source"
        } else {
            "was for a source that has changed"
        };
        write!(formatter, " {cause}, and is left out")
    }
}

/// The start of a text, in quotation marks and on one line.
pub(super) fn quote(text: &str) -> String {
    let text = text.trim();
    let start: String = text.chars().take(LONGEST_QUOTE).collect();
    let rest = if start.len() < text.len() { "…" } else { "" };
    format!("{:?}", start + rest)
}

/// The texts of the passages, which make up an output.
pub(super) fn text_of(passages: &[Passage]) -> String {
    passages.iter().map(Passage::text).collect()
}

pub(super) fn source_of(passages: &[Passage]) -> String {
    passages
        .iter()
        .map(|passage| passage.source.as_str())
        .collect()
}
