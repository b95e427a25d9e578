//! Which cells of a table hold prose, and the markup inside them. CSV and workbooks share these rules.

mod codes;
mod columns;
mod markup;

use std::collections::HashMap;

use self::codes::Census;
pub use self::codes::is_prose;
pub(crate) use self::codes::{FORMULA_STARTS, may_be_code};
use self::columns::{Choice, HEADER_WITHIN};
pub use self::markup::{CellMarkup, Markup};

/// Learns of all cells of a table, row by row.
#[derive(Default)]
pub struct Survey {
    /// The first rows that are not empty, each with its index.
    top: Vec<(usize, Vec<String>)>,
    columns: HashMap<usize, Census>,
}

/// The cells that are translated.
pub struct Selection {
    choice: Choice,
    columns: HashMap<usize, Census>,
}

impl Survey {
    /// Both indices count from 0.
    pub fn add(&mut self, row: usize, column: usize, text: &str) {
        /// A workbook has no more.
        const MOST_COLUMNS: usize = 16_384;
        let text = text.trim();
        if text.contains(char::is_alphabetic) {
            self.columns.entry(column).or_default().add(text);
        }
        let is_new = self.top.last().is_none_or(|last| last.0 != row);
        if is_new && !text.is_empty() && self.top.len() < HEADER_WITHIN {
            self.top.push((row, Vec::new()));
        }
        if let Some((_, cells)) = self
            .top
            .last_mut()
            .filter(|last| last.0 == row && column < MOST_COLUMNS)
        {
            cells.resize(cells.len().max(column + 1), String::new());
            text.clone_into(&mut cells[column]);
        }
    }

    /// Each of the `wanted` columns is a header's text in any letter case, or a number from 1. With none, all are
    /// wanted but those of codes. The error is the cause.
    pub fn select(self, wanted: &[String]) -> Result<Selection, String> {
        Ok(Selection {
            choice: columns::choose(&self.top, wanted)?,
            columns: self.columns,
        })
    }

    /// Whether the table has this column.
    pub fn has_column(&self, name: &String) -> bool {
        columns::choose(&self.top, std::slice::from_ref(name)).is_ok()
    }
}

impl Selection {
    pub fn takes(&self, row: usize, column: usize, text: &str) -> bool {
        let is_wanted = if self.choice.columns.is_empty() {
            !(may_be_code(text.trim())
                && self.columns.get(&column).is_some_and(Census::is_of_codes))
        } else {
            row >= self.choice.first_row && self.choice.columns.contains(&column)
        };
        is_wanted && is_prose(text)
    }
}
