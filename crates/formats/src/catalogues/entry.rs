//! What each kind of file is read into.

use std::ops::Range;

use neroli_text::ATOM;

use crate::keyed::{Message, PluralItem, Review};
use crate::language::LanguageTag;
use crate::message::{CATEGORIES, Value};

/// Each message has a copy of the keys around it, so longer ones are shortened.
const LONGEST_PARENT_KEY: usize = 200;

#[derive(Default)]
pub(crate) struct Catalogue {
    pub entries: Vec<Entry>,
    pub language: Option<DeclaredLanguage>,
    /// What has no place in a translated file.
    pub unwanted: Vec<Range<usize>>,
    /// Whether its libraries take a form `zero` for 0 in every language.
    pub knows_zero: bool,
}

pub(crate) struct DeclaredLanguage {
    pub source: Range<usize>,
    pub spell: fn(&LanguageTag) -> String,
}

pub(crate) struct Entry {
    /// With those of all that it lies in.
    pub key: String,
    pub value: Value,
    /// The value with all that says how to read it, so that it can be moved to another version of the file.
    pub whole_value: Range<usize>,
    pub plural: Option<PluralItem>,
    pub review: Option<Review>,
}

impl Entry {
    pub(crate) fn new(key: String, value: Value) -> Self {
        Self {
            key,
            whole_value: value.source.clone(),
            value,
            plural: None,
            review: None,
        }
    }

    /// With its text decoded.
    pub(crate) fn into_message(self, file: &str) -> Message {
        let segment = &self.value.text;
        let mut text = String::new();
        for (at, character) in segment.text().char_indices() {
            match character {
                ATOM => text += &file[segment.origins().range(at..at + ATOM.len_utf8())],
                _ => text.push(character),
            }
        }
        Message {
            key: self.key,
            text,
            place: self.whole_value,
            review: self.review,
            plural: self.plural,
        }
    }

    /// Makes it a plural's form, if its key ends with a category, as the bytes before `keyword_end` do.
    pub(crate) fn with_plural(
        mut self,
        source: &str,
        keyword_end: usize,
        whole: Range<usize>,
        comma: &str,
    ) -> Self {
        let is_last = |name: &&str| {
            self.key
                .strip_suffix(*name)
                .is_some_and(|group| group.ends_with(['_', '.']))
        };
        if let Some(category) = CATEGORIES
            .into_iter()
            .find(is_last)
            .filter(|it| source[..keyword_end].ends_with(it))
        {
            let group = self.key[..self.key.len() - category.len()].to_owned();
            self.plural = Some(PluralItem {
                is_ordinal: group.contains("ordinal"),
                group,
                category,
                keyword: keyword_end - category.len()..keyword_end,
                separator: format!("{comma}{}", line_break_before(source, whole.start)),
                whole,
            });
        }
        self
    }
}

/// The line end and the indent before `at`, or just the spaces if it does not start its line.
pub(crate) fn line_break_before(source: &str, at: usize) -> &str {
    let before = source[..at].trim_end_matches([' ', '\t']);
    let before = before
        .strip_suffix("\r\n")
        .or(before.strip_suffix(['\n', '\r']))
        .unwrap_or(before);
    &source[before.len()..at]
}

/// The key of something inside `parent`.
pub(crate) fn child_key(parent: &str, own: &str) -> String {
    if parent.is_empty() {
        own.to_owned()
    } else {
        format!("{parent}.{own}")
    }
}

/// `key`, fit to be a parent.
pub(crate) fn shortened(key: String) -> String {
    if key.len() <= LONGEST_PARENT_KEY {
        return key;
    }
    // Records of updates hold these keys, so the hash must be the same in every release.
    let hash = key.bytes().fold(0_u64, |hash, byte| {
        hash.wrapping_mul(1_000_003).wrapping_add(byte.into())
    });
    format!(
        "{}…{hash:x}",
        &key[..key.floor_char_boundary(LONGEST_PARENT_KEY / 2)]
    )
}
