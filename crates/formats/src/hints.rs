//! What a format may know about a document beyond its bytes.

use std::collections::{BTreeSet, HashMap};

/// How to read a document. Each format looks only at the parts that concern it. The default knows nothing, and reads
/// plain text as one segment.
#[derive(Clone, Copy, Default)]
pub struct Hints<'a> {
    /// For every format.
    pub languages: Languages<'a>,
    /// For plain text.
    pub plain_text: PlainTextRules<'a>,
    /// For HTML and XML.
    pub tags: Option<&'a TagRules>,
    /// For Markdown: what the other pages of a site need of this one.
    pub site: Option<&'a Site>,
    /// For tables: the columns to translate, by their headers or their numbers. With none, all are.
    pub columns: &'a [String],
    /// For messages: the keys whose values stay.
    pub skipped_keys: &'a [String],
    /// For Markdown: old addresses, sorted, each with its new one.
    pub moved_links: &'a [(String, String)],
}

impl<'a> Hints<'a> {
    /// Hints that know only the languages.
    pub fn between(source: Option<&'a str>, target: Option<&'a str>) -> Self {
        Self {
            languages: Languages { source, target },
            ..Self::default()
        }
    }

    /// The same, but plain text that would be one segment gets one for each line.
    pub fn line_by_line(mut self) -> Self {
        if self.plain_text.line_ends == LineEnds::InsideSegment {
            self.plain_text.line_ends = LineEnds::BetweenSegments;
        }
        self
    }
}

/// The languages of a translation, as far as they are known.
#[derive(Clone, Copy, Debug, Default)]
pub struct Languages<'a> {
    /// Elements of a page that declare another language are left alone.
    pub source: Option<&'a str>,
    /// Messages get its plural forms.
    pub target: Option<&'a str>,
}

/// What to recognise in text that has no markup.
#[derive(Clone, Copy, Default)]
pub struct PlainTextRules<'a> {
    /// What the end of a line means.
    pub line_ends: LineEnds,
    /// Whether fenced code is left alone.
    pub skips_fences: bool,
    /// Whether a line that has a plural or a select of ICU is read as a message.
    pub reads_messages: bool,
    /// Whether a word is a common one of the language. It tells `well-known` from `trans-port` at the end of a line.
    pub is_common_word: Option<&'a dyn Fn(&str) -> bool>,
}

/// What the end of a line of plain text means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LineEnds {
    /// It stays in the segment, and the sentence splitter decides.
    #[default]
    InsideSegment,
    /// Each line is a segment of its own.
    BetweenSegments,
    /// The text is wrapped to a width, as e-mail is, so each paragraph is a segment.
    Wrapped,
}

/// How to take the tags of a text. All but `ignored` concern XML alone, since HTML's tags have their own meanings.
#[derive(Clone, Debug)]
pub struct TagRules {
    /// Elements whose content stays as it is.
    pub ignored: Vec<String>,
    /// Elements that always start a new sentence.
    pub splitting: Vec<String>,
    /// Elements that are always part of a sentence.
    pub non_splitting: Vec<String>,
    /// Whether the children of an element without text of its own are sentences apart. By default they are.
    pub detects_outline: bool,
    /// Whether a line end ends a sentence.
    pub keeps_lines: bool,
}

impl Default for TagRules {
    fn default() -> Self {
        Self {
            ignored: Vec::new(),
            splitting: Vec::new(),
            non_splitting: Vec::new(),
            detects_outline: true,
            keeps_lines: false,
        }
    }
}

/// What a page of Markdown must know of its site, for links to its headings to keep working.
#[derive(Clone, Debug, Default)]
pub struct Site {
    /// What follows the `#` in the links of all pages, by the letters of the headings that they may lead to.
    pub(crate) fragments: HashMap<String, BTreeSet<String>>,
    /// Whether a heading's id must be given as `{#id}`. Hugo drops HTML, while GitHub shows those braces.
    pub needs_heading_ids: bool,
    /// Whether Sphinx builds it, which finds a heading only by a label above it.
    pub is_myst: bool,
}
