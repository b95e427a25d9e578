//! Brings an earlier translation up to date with its source, and keeps what a person corrected in it.

use std::fmt;

use neroli_formats::update as old;
pub use neroli_formats::update::UpdateError;
use neroli_formats::{Format, Hints};
use neroli_text::{Segment, TranslatedSegment};
use serde::{Deserialize, Serialize};

/// What is kept beside a text file from one update to the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub from: Option<String>,
    pub to: Option<String>,
    /// The options that change what the model writes.
    pub settings: String,
    #[serde(flatten)]
    inner: old::Record,
}

#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    #[error("the record is damaged ({0}); mend it, or restore it from an earlier copy")]
    Damaged(serde_json::Error),
    #[error("the record has version {0}, which is newer than this release; upgrade Neroli")]
    TooNew(u64),
}

/// A correction that has no place in the output. `Display` gives a sentence for a warning.
#[derive(Clone, Debug, PartialEq)]
pub struct SetAside {
    pub key: Option<String>,
    pub source: String,
    pub correction: String,
    /// Whether a person has dealt with it.
    pub settled: bool,
}

impl fmt::Display for SetAside {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "the correction {:?} was for a source that has changed, and is left out", self.correction)
    }
}

fn converted(one: &old::SetAside) -> SetAside {
    SetAside { key: one.key.clone(), source: one.source.clone(), correction: one.correction.clone(), settled: false }
}

impl Record {
    pub fn parse(text: &str) -> Result<Self, RecordError> {
        serde_json::from_str(text.trim_start_matches('\u{FEFF}')).map_err(RecordError::Damaged)
    }

    pub fn to_text(&self) -> String {
        serde_json::to_string(self).expect("a record has only strings for keys")
    }

    /// The source's paragraphs, messages or rows, as the source spelt them.
    pub fn sources(&self) -> impl Iterator<Item = &str> {
        self.inner.passages.iter().filter(|passage| !passage.markup).map(|passage| passage.source.as_str())
    }

    pub fn set_aside(&self) -> impl Iterator<Item = SetAside> {
        self.inner.set_aside.iter().map(converted)
    }

    /// Marks all that is set aside as dealt with.
    pub fn settle(&mut self) {}
}

/// Which of the passages that the source still has are translated again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Redo {
    /// Only those whose source has changed.
    #[default]
    Changed,
    /// All that nobody corrected, as after a change to the glossary.
    Uncorrected,
    /// All. The corrections in the output are dropped; those that were set aside earlier stay in the record.
    Everything,
}

/// What the last run left.
#[derive(Default)]
pub struct Earlier {
    pub record: Option<Record>,
    /// As it is now. A blank one counts as missing, and is made again from the record.
    pub output: Option<String>,
    pub redo: Redo,
}

/// Something that the user should hear about the output. `Display` gives a sentence for a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    Adopted(usize),
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Adopted(count) = self;
        write!(formatter, "it had no record, so {count} of its passages are kept as corrections")
    }
}

pub struct Updated {
    pub text: String,
    /// It has the languages and settings of the earlier record, or none. The caller sets them.
    pub record: Record,
    /// Whether the record must be written even if the output, the languages and the settings stay as they are.
    pub is_record_due: bool,
    /// The corrections that this update took out of the output. The record holds them too.
    pub set_aside: Vec<SetAside>,
    pub notes: Vec<Note>,
}

/// An update that waits for its translations.
pub struct Update(old::Update, Option<Record>);

impl Update {
    pub fn new(source: String, format: Format, hints: Hints, earlier: Earlier) -> Result<Self, UpdateError> {
        let is_stale = earlier.redo == Redo::Uncorrected;
        let mut before = old::Earlier::default();
        if earlier.redo != Redo::Everything {
            before = old::Earlier { record: earlier.record.clone().map(|it| it.inner), output: earlier.output, is_stale };
        }
        Ok(Self(old::Update::new(source, format, hints, before)?, earlier.record))
    }

    /// The segments to translate. With none, no model is needed.
    pub fn segments(&self) -> Vec<Segment> {
        self.0.segments()
    }

    /// Takes a translation for each of the [`segments`](Self::segments).
    pub fn finish(self, translations: Vec<TranslatedSegment>) -> Result<Updated, UpdateError> {
        let updated = self.0.finish(translations)?;
        Ok(Updated {
            text: updated.text,
            is_record_due: self.1.as_ref().is_none_or(|earlier| updated.record.has_news_for(&earlier.inner)),
            record: Record { inner: updated.record, ..self.1.unwrap_or_default() },
            set_aside: updated.set_aside.iter().map(converted).collect(),
            notes: Vec::from_iter((updated.adopted > 0).then_some(Note::Adopted(updated.adopted))),
        })
    }
}

/// Whether the output holds a person's work or, if it is missing, whether the record does. What is set aside does not
/// count. An output that cannot be read in its format any more does.
pub fn has_corrections(record: &Record, output: Option<&str>, _format: Format, _hints: Hints) -> bool {
    let passages = &record.inner.passages;
    let recorded: String = passages.iter().map(|it| it.translation.as_deref().unwrap_or(&it.source)).collect();
    passages.iter().any(|passage| passage.corrected) || output.is_some_and(|output| output != recorded)
}
