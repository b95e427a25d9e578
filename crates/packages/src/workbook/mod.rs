//! A workbook must compute what it did. So text that a result depends on is data.
//!
//! `crate::sheets` reads cells, formulas and rules into `facts`. `formula` follows the texts through one
//! formula, and `trace` through the whole workbook. A text that is only shown is translated. One that is compared with
//! others is translated too, in cells and formulas alike, if `settle` finds that the same texts are then the same, and
//! no others. Any other text that is used stays.

pub(crate) mod area;
pub(crate) mod facts;
pub(crate) mod formula;
mod functions;
mod indirect;
mod settle;
pub(crate) mod tokens;
mod trace;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use neroli_formats::cells::{Selection, Survey};

use self::facts::Facts;
pub(crate) use self::facts::TextId;
use crate::edits::Edits;

/// Excel repairs a file in which a literal, a message or a column's name is longer.
pub(crate) const LONGEST_NAME: usize = 255;

/// What is known of a workbook. It stays empty for any other package.
#[derive(Default)]
pub(crate) struct Workbook {
    pub facts: Facts,
    /// The sheet that each part belongs to, by its index in the archive.
    pub sheets: HashMap<usize, u32>,
    pub shared_strings: Vec<SharedString>,
    /// Each with the index of its part.
    pub followers: Vec<(usize, Follower)>,
    /// Which of the columns that were asked for some sheet has.
    found_columns: HashSet<String>,
}

/// Markup that must change if a text does.
pub(crate) enum Follower {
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
    pub fn select(&mut self, survey: Survey, wanted: &[String]) -> Option<Selection> {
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

pub(crate) struct SharedString {
    pub text: String,
    pub id: TextId,
    /// Its markup, if it has formatting of its own.
    pub runs: Option<String>,
    /// Whether any cell that shows it is translated.
    pub is_translated: bool,
}
