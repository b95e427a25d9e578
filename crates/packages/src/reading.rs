//! What the readers of one package's parts share, and what they find.

use std::collections::BTreeSet;

use neroli_formats::language::LanguageTag;
use neroli_formats::xml::Element;
use neroli_text::Segment;

use super::paragraph::{Clues, Dialect, Paragraph, Tally};
use super::styles::Styles;
use super::workbook::Workbook;
use crate::edits::Edits;

/// The languages of a translation, if the target is known.
pub(super) struct Languages {
    pub source: Option<LanguageTag>,
    pub target: LanguageTag,
}

impl Languages {
    /// Whether paragraphs must now run from right to left, if they must turn at all.
    pub fn turns_right_to_left(&self) -> Option<bool> {
        let was_right_to_left = self
            .source
            .as_ref()
            .is_some_and(LanguageTag::is_right_to_left);
        Some(self.target.is_right_to_left())
            .filter(|&is_right_to_left| is_right_to_left != was_right_to_left)
    }
}

/// What concerns the package as a whole.
#[derive(Default)]
pub(super) struct Findings {
    pub segments: Vec<Segment>,
    pub tally: Tally,
    pub workbook: Workbook,
    pub warnings: BTreeSet<String>,
    /// Segments, marks and leaves, which memory grows with.
    pub pieces: usize,
}

/// The reading of one part.
pub(super) struct Reading<'a> {
    pub source: &'a str,
    /// Its index in the archive.
    pub index: usize,
    pub languages: Option<&'a Languages>,
    pub styles: &'a Styles<'a>,
    pub clues: &'a Clues,
    /// If there are any, only the cells of these columns are translated.
    pub columns: &'a [String],
    pub most_pieces: usize,
    pub findings: &'a mut Findings,
    /// One for each segment that this part added.
    pub paragraphs: Vec<Paragraph>,
    pub edits: Edits,
    /// Where the paragraph starts that was last read along with the one before it.
    pub paragraph_read_early: Option<usize>,
}

impl Reading<'_> {
    /// Says whether it has anything to translate.
    pub fn add(&mut self, mut paragraph: Paragraph) -> bool {
        if !self.columns.is_empty() && paragraph.text.is_none() {
            return false;
        }
        let findings = &mut *self.findings;
        if findings.pieces + paragraph.leaves.len() > self.most_pieces {
            findings.pieces = self.most_pieces + 1;
            return false;
        }
        let Some(segment) = paragraph.segment(self.source, self.clues, &mut findings.tally) else {
            return false;
        };
        findings.pieces += 1 + paragraph.leaves.len();
        findings.segments.push(segment);
        self.paragraphs.push(paragraph);
        true
    }

    /// Adds the text of an element that has no markup inside.
    pub fn add_content(&mut self, element: Element, dialect: Dialect) {
        if !element.has_children() {
            self.add(Paragraph::of_value(element.content(), dialect));
        }
    }

    /// Adds an attribute's value, whose translation may have at most `longest` characters.
    pub fn add_attribute(&mut self, element: Element, name: &str, longest: usize) {
        if let Some(attribute) = element.attribute(name) {
            let mut value = Paragraph::of_value(attribute.source, Dialect::Attribute);
            value.longest = longest;
            self.add(value);
        }
    }

    pub fn warn(&mut self, warning: &str) {
        self.findings.warnings.insert(warning.to_owned());
    }
}
