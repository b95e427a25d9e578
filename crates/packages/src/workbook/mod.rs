//! A workbook must compute what it did. So text that a result depends on is data.
//!
//! `excel` and `open_document` read cells, formulas and rules into `facts`. `formula` follows the texts through one
//! formula, and `trace` through the whole workbook. A text that is only shown is translated. One that is compared with
//! others is translated too, in cells and formulas alike, if `settle` finds that the same texts are then the same, and
//! no others. Any other text that is used stays.

mod area;
pub(crate) mod excel;
mod facts;
mod formula;
mod functions;
pub(crate) mod open_document;
mod settle;
mod tokens;
mod trace;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use neroli_formats::cells::{Selection, Survey, is_prose};

use self::excel::SharedString;
pub(crate) use self::facts::TextId;
use self::facts::{Facts, Value};
use self::formula::Literal;
use self::tokens::Home;
use crate::edits::Edits;
use crate::paragraph::{Dialect, Paragraph};
use crate::reading::Reading;

/// Excel repairs a file in which a literal, a message or a column's name is longer.
const LONGEST_NAME: usize = 255;

/// What is known of a workbook. It stays empty for any other package.
#[derive(Default)]
pub(crate) struct Workbook {
    facts: Facts,
    /// The sheet that each part belongs to, by its index in the archive.
    sheets: HashMap<usize, u32>,
    shared_strings: Vec<SharedString>,
    /// Each with the index of its part.
    followers: Vec<(usize, Follower)>,
    /// Which of the columns that were asked for some sheet has.
    found_columns: HashSet<String>,
}

/// Markup that must change if a text does.
enum Follower {
    /// An attribute that names a cell by its text.
    Name { text: String, place: Range<usize> },
    /// What a formula gave when it was last computed.
    Result {
        formula: u32,
        text: String,
        places: Vec<Range<usize>>,
        /// What to remove if the new result is not known.
        whole: Vec<Range<usize>>,
    },
    /// A cell that is to keep a string which other cells have translated.
    Unshared {
        string: usize,
        kind: Range<usize>,
        value: Range<usize>,
        prefix: Box<str>,
    },
    /// Has Excel compute all formulas when it opens the file.
    Recalculation(Edits),
}

impl Workbook {
    pub fn count_followers(&self) -> usize {
        self.followers.len()
    }

    /// The first of the `wanted` columns that no sheet has.
    pub fn missing_column<'a>(&self, wanted: &'a [String]) -> Option<&'a String> {
        wanted
            .iter()
            .find(|&name| !self.found_columns.contains(name))
    }

    /// The cells of one sheet that are translated. There are none if it has none of the `wanted` columns.
    fn select(&mut self, survey: Survey, wanted: &[String]) -> Option<Selection> {
        let own = Vec::from_iter(
            wanted
                .iter()
                .filter(|name| survey.has_column(name))
                .cloned(),
        );
        if own.is_empty() && !wanted.is_empty() {
            return None;
        }
        let selection = survey.select(&own).ok()?;
        self.found_columns.extend(own);
        Some(selection)
    }
}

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
