//! What a format with keys tells of a file that is translated already.

use std::ops::Range;

/// One text under its key. In XLIFF, it is a unit's target.
#[derive(Clone, Debug)]
pub struct Message {
    /// With the keys of all that it lies in. One that repeats gets `#2`, `#3` and so on.
    pub key: String,
    /// Decoded.
    pub text: String,
    /// The value with all that says how to read it, so that it can be moved to another version of the file.
    pub place: Range<usize>,
    pub review: Option<Review>,
    pub(crate) plural: Option<PluralItem>,
}

impl Message {
    pub fn is_plural_form(&self) -> bool {
        self.plural.is_some()
    }
}

/// Where a reviewer writes in a unit of XLIFF 1.2, outside its target.
#[derive(Clone, Debug)]
pub struct Review {
    pub is_approved: bool,
    /// The unit's attribute `approved` with the space before it, or the empty place where it would go.
    pub approval: Range<usize>,
    /// Its notes and its other translations.
    pub remarks: Vec<Range<usize>>,
}

/// An entry that is one form of a plural.
#[derive(Clone, Debug)]
pub(crate) struct PluralItem {
    /// What all the forms' keys share.
    pub group: String,
    pub category: &'static str,
    pub is_ordinal: bool,
    /// Where the category is spelt.
    pub keyword: Range<usize>,
    /// The entry, with its key.
    pub whole: Range<usize>,
    /// What goes between a new entry and this one.
    pub separator: String,
}
