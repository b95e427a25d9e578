//! The entries of a PO file.

use std::ops::Range;

use crate::error::DocumentError;
use crate::inline;
use crate::po::entries::{self, Field, Flags};

/// Its texts are decoded, and its ranges are bytes of the file.
#[derive(Clone, Debug)]
pub struct GettextEntry {
    pub context: Option<String>,
    /// Its `msgid`, and any `msgid_plural`.
    pub ids: Vec<String>,
    /// Its `msgstr`s.
    pub forms: Vec<String>,
    pub is_fuzzy: bool,
    pub is_header: bool,
    /// The comments before its first keyword.
    pub comments: Range<usize>,
    /// From its first `msgstr` to its end.
    pub translation: Range<usize>,
}

/// Obsolete entries, which are comments, are not among them.
pub fn gettext_entries(file: &str) -> Result<Vec<GettextEntry>, DocumentError> {
    let decode = |field: &Field| {
        inline::segment(file, field.inlines.iter().copied())
            .0
            .text()
            .to_owned()
    };
    let mut found = Vec::new();
    entries::for_each(file, |entry| {
        let first_keyword = entry.context.as_ref().unwrap_or(&entry.id).keyword;
        found.push(GettextEntry {
            context: entry.context.as_ref().map(decode),
            ids: [&entry.id]
                .into_iter()
                .chain(&entry.plural)
                .map(decode)
                .collect(),
            forms: entry.forms.iter().map(decode).collect(),
            is_fuzzy: matches!(entry.flags, Flags::Fuzzy),
            is_header: entry.is_header(),
            comments: entry.start..first_keyword,
            translation: entry.translation(),
        });
    })?;
    Ok(found)
}
