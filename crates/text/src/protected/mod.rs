//! Finds the spans of a text that must survive translation.

use std::ops::Range;

/// A span that must survive translation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Protected {
    /// Where it lies in the text, in bytes.
    pub range: Range<usize>,
    /// What must survive of it.
    pub kind: Kind,
}

/// How a span is kept safe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Always hidden from the model: addresses, paths, code, placeholders and laughter.
    Literal,
    /// Hidden too, but with no place in the grammar: emoji, emoticons, bullets and arrows.
    Ornament,
    /// Usually copied well, so hidden only if it does not come back letter for letter: codes, versions and symbols.
    Name,
    /// A number with a currency sign. Its digits and sign must come back, though separators may change.
    Amount,
    /// Any other number of three or more digits, unless it is a time or round. Its digits must come back.
    Number,
}

/// The spans of `text` that must survive translation: sorted, disjoint, not empty and each within one line.
pub fn find_protected(_text: &str) -> Vec<Protected> {
    Vec::new()
}
