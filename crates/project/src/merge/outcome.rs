//! What goes into a merge, and what comes out of it.

use std::fmt;

use neroli_formats::DocumentError;

use super::record::{Passage, Record, SetAside};

/// What the last run left.
#[derive(Clone, Default)]
pub struct Earlier {
    pub record: Option<Record>,
    /// As it is now. A blank one counts as missing, and is made again from the record.
    pub output: Option<String>,
    pub redo: Redo,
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

pub struct Updated {
    pub text: String,
    /// It has the languages and settings of the earlier record, or none. The caller sets them.
    pub record: Record,
    /// Whether the record must be written even if the output, the languages and the settings stay as they are.
    pub is_record_due: bool,
    /// The corrections that this update took out of the output, without the sentences around them. The record holds
    /// their whole passages.
    pub set_aside: Vec<SetAside>,
    pub notes: Vec<Note>,
}

/// Something that the user should hear about the output. `Display` gives a sentence for a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// There was no record, and this many passages were taken for a person's.
    Adopted(usize),
    /// The output lacked this many passages, of which the first is quoted.
    PutBack { count: usize, first: String },
    /// There was no record, and this many passages have no source, of which the first is quoted.
    Extra { count: usize, first: String },
    /// Passages had been moved.
    Reordered,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum UpdateError {
    #[error(transparent)]
    Source(#[from] DocumentError),
    #[error("{0}")]
    Output(DocumentError),
    #[error(
        "it has no record, and its passages cannot be paired with those of its source; \
         update it once from the source that it was made from, or remove it"
    )]
    Unrecorded,
    #[error(
        "it lacks the passage {missing} and has the new text {added}, and it is not clear whether one replaces the \
         other; if so, give the new text that passage's place, and if not, put the passage back"
    )]
    Doubtful { missing: String, added: String },
}

/// What is to be done with one segment.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Task {
    Translate,
    /// It is written as it is, and then replaced by a text that is known.
    Skip,
    /// The same, but it must count as changed, since markup such as a heading's anchor depends on that.
    SkipAsChanged,
}

/// What each way of merging gives.
#[derive(Default)]
pub(super) struct Merged {
    pub text: String,
    /// The last is markup.
    pub passages: Vec<Passage>,
    pub set_aside: Vec<SetAside>,
    pub notes: Vec<Note>,
}

impl Earlier {
    pub(super) fn passages(&self) -> &[Passage] {
        self.record.as_ref().map_or(&[], |record| &record.passages)
    }

    /// An output that has no record.
    pub(super) fn output_to_adopt(&self) -> Option<&str> {
        self.output.as_deref().filter(|_| self.record.is_none())
    }
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Adopted(count) => write!(
                formatter,
                "it had no record, so {count} of its passages are kept as corrections; check that they are up to date"
            ),
            Self::PutBack { count: 1, first } => {
                write!(
                    formatter,
                    "it lacked the passage {first}, which the source has, so that is put back"
                )
            }
            Self::PutBack { count, first } => {
                write!(
                    formatter,
                    "it lacked {count} passages that the source has, from {first} on, so they are put back"
                )
            }
            Self::Extra { count, first } => write!(
                formatter,
                "the source has nothing like {count} of its passages, from {first} on; remove those that are out of date"
            ),
            Self::Reordered => {
                write!(
                    formatter,
                    "its passages had been moved, and now have the source's order, with their corrections"
                )
            }
        }
    }
}
