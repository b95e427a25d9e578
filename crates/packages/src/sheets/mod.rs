//! Reads the cells, formulas and rules of Excel and of OpenDocument into a `Workbook`.

pub(crate) mod excel;
pub(crate) mod open_document;

use std::ops::Range;

use neroli_formats::cells::is_prose;

use crate::paragraph::{Dialect, Paragraph};
use crate::reading::Reading;
use crate::workbook::facts::{Facts, TextId, Value};
use crate::workbook::formula::{self, Literal};
use crate::workbook::tokens::Home;
use crate::workbook::{Follower, LONGEST_NAME};

impl Reading<'_> {
    fn facts(&mut self) -> &mut Facts {
        &mut self.findings.workbook.facts
    }

    fn follow(&mut self, follower: Follower) {
        self.findings
            .workbook
            .followers
            .push((self.index, follower));
    }

    /// For an attribute at this `place` that must equal a cell.
    fn follow_name(&mut self, text: String, place: Range<usize>) -> TextId {
        let id = self.facts().text(&text);
        self.facts().texts[id as usize].is_compared = true;
        self.follow(Follower::Name { text, place });
        id
    }

    /// What the formula at this `place` may give. Its literals are translated where they may be.
    fn add_formula(&mut self, place: Range<usize>, home: Home) -> Value {
        let (value, literals) = formula::read(self.source, place, home, self.facts());
        for literal in literals {
            self.add_literal(literal, LONGEST_NAME);
        }
        value
    }

    fn add_literal(&mut self, Literal { id, text, place }: Literal, longest: usize) {
        let mut paragraph = Paragraph::of_value(place, Dialect::Literal);
        (paragraph.text, paragraph.longest) = (Some(id), longest);
        // One letter is a code, or a picture in a font of symbols.
        let is_word = text.matches(char::is_alphabetic).nth(1).is_some()
            && is_prose(&text)
            && !text.contains('"');
        let is_wanted =
            is_word && self.columns.is_empty() && !self.facts().texts[id as usize].is_kept;
        if !(is_wanted && self.add(paragraph)) {
            self.facts().texts[id as usize].stays_somewhere = true;
        }
    }

    /// Adds the `paragraph` of a cell with this text, if there is one to translate, and says whether there was.
    fn add_cell(&mut self, id: TextId, paragraph: Option<Paragraph>) -> bool {
        let is_added = paragraph.is_some_and(|mut own| {
            own.text = Some(id);
            self.add(own)
        });
        self.facts().texts[id as usize].stays_somewhere |= !is_added;
        is_added
    }
}
