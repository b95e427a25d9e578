//! Why a glossary was refused.

use super::{MAX_TERM_CHARACTERS, MAX_TERMS, MAX_TRANSLATION_CHARACTERS};

/// Why a glossary was refused. Its message gives the line or entry, the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[error("{place}: {cause}")]
pub struct GlossaryError {
    place: LineOrEntry,
    cause: Cause,
}

/// A line of a file or an entry of a list, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum LineOrEntry {
    #[error("line {0}")]
    Line(usize),
    #[error("entry {0}")]
    Entry(usize),
}

impl LineOrEntry {
    pub(super) fn error(self, cause: Cause) -> GlossaryError {
        GlossaryError { place: self, cause }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Cause {
    #[error(
        "this is not UTF-8 text, nor UTF-16 with a byte order mark; save the file as \"CSV UTF-8\""
    )]
    Encoding,
    #[error("this is XML, such as TBX or TMX, and here a table is needed; export it as CSV")]
    Xml,
    #[error("a quotation mark is never closed; close it, or double it inside a quoted cell")]
    OpenQuote,
    #[error(
        "there is an extra column, {0:?}; quote cells that contain the separator, or add a header row that names \
         every column, such as source,target,notes"
    )]
    ExtraColumn(String),
    #[error(
        "either the comma or the semicolon could separate the columns; add a header row, such as source,target or \
         source;target"
    )]
    TwoSeparators,
    #[error(
        "the header names more than two languages; keep two, or name their columns source and target"
    )]
    ManyLanguages,
    #[error("the translation {0:?} has no term; fill in the term or remove the translation")]
    NoTerm(String),
    #[error("{term:?} has a different translation at {first}; keep one of the two")]
    Conflict { term: String, first: LineOrEntry },
    #[error("the term is longer than {MAX_TERM_CHARACTERS} characters; shorten it")]
    LongTerm,
    #[error(
        "the translation is longer than {MAX_TRANSLATION_CHARACTERS} characters; shorten it, or use a translation memory"
    )]
    LongTranslation,
    #[error("there are more than {MAX_TERMS} terms; keep those that the text needs")]
    ManyTerms,
}
