//! What a format may know about a document beyond its bytes.

use std::collections::{BTreeSet, HashMap};

/// How to read a document. The default knows nothing, and reads plain text as one segment.
#[derive(Clone, Copy, Default)]
pub struct Hints<'a> {
    /// The language to translate from. Elements of a page that declare another are left alone.
    pub language: Option<&'a str>,
    /// The language to translate into, whose plural forms messages get.
    pub target_language: Option<&'a str>,
    /// Whether a line of plain text that has a plural or a select of ICU is read as a message.
    pub reads_messages: bool,
    /// What the other pages of a site need of this one.
    pub site: Option<&'a Site>,
    /// Whether each line of plain text is a segment of its own.
    pub divides_lines: bool,
    /// Whether fenced code in plain text is left alone.
    pub skips_fences: bool,
    /// Whether plain text is wrapped to a width, as e-mail is.
    pub is_wrapped: bool,
    /// Whether a word is a common one of the language. It tells `well-known` from `trans-port` at the end of a line.
    pub is_common_word: Option<&'a dyn Fn(&str) -> bool>,
    /// The columns of a table to translate, by their headers or their numbers. With none, all are.
    pub columns: &'a [String],
    /// Whether a page is known to be well-formed XML, in which any element may end itself.
    pub is_xml: bool,
}

/// What a page of Markdown must know of its site, for links to its headings to keep working.
#[derive(Clone, Debug, Default)]
pub struct Site {
    /// What follows the `#` in the links of all pages, by the letters of the headings that they may lead to.
    pub(crate) fragments: HashMap<String, BTreeSet<String>>,
    /// Whether a heading's id must be given as `{#id}`. Hugo drops HTML, while GitHub shows those braces.
    pub needs_heading_ids: bool,
}
