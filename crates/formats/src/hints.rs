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
    /// What the caller says of a page's tags.
    pub tags: Option<&'a TagRules>,
}

/// How to take the tags of a text, as DeepL's clients say it. All but `ignored` concern XML alone.
#[derive(Clone, Debug, Default)]
pub struct TagRules {
    /// Whether the tags have no meaning but what these rules give them. Otherwise they are HTML's.
    pub is_xml: bool,
    /// Elements whose content stays as it is.
    pub ignored: Vec<String>,
    /// Elements that always start a new sentence.
    pub splitting: Vec<String>,
    /// Elements that are always part of a sentence.
    pub non_splitting: Vec<String>,
    /// Whether the children of an element without text of its own are sentences apart.
    pub detects_outline: bool,
    /// Whether a line end ends a sentence.
    pub keeps_lines: bool,
}

/// What a page of Markdown must know of its site, for links to its headings to keep working.
#[derive(Clone, Debug, Default)]
pub struct Site {
    /// What follows the `#` in the links of all pages, by the letters of the headings that they may lead to.
    pub(crate) fragments: HashMap<String, BTreeSet<String>>,
    /// Whether a heading's id must be given as `{#id}`. Hugo drops HTML, while GitHub shows those braces.
    pub needs_heading_ids: bool,
}
