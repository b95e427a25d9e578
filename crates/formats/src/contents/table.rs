//! The cells of a CSV or TSV file.

use std::ops::Range;

use neroli_text::table;

use crate::error::DocumentError;
use crate::{Format, csv};

#[derive(Clone, Debug)]
pub struct Table {
    pub separator: u8,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug)]
pub struct Row {
    /// Without its line end.
    pub place: Range<usize>,
    /// At least one.
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug)]
pub struct Cell {
    /// Decoded.
    pub text: String,
    /// With its quotation marks.
    pub place: Range<usize>,
    pub is_quoted: bool,
}

impl Table {
    /// Finds the separator as a translation does.
    pub fn read(file: &str, format: Format) -> Result<Self, DocumentError> {
        Self::read_with(file, (format == Format::Tsv).then_some(b'\t'))
    }

    /// With the `separator`, unless a first line such as `sep=;` names another.
    pub fn read_with(file: &str, separator: Option<u8>) -> Result<Self, DocumentError> {
        let (separator, start) = csv::find_separator(file, separator)?;
        let mut rows = Vec::new();
        for row in table::rows(file, start, separator) {
            let cells: Vec<Cell> = row
                .map_err(|open| csv::never_closed(file, open))?
                .iter()
                .map(|it| cell(file, it))
                .collect();
            if let (Some(first), Some(last)) = (cells.first(), cells.last()) {
                rows.push(Row {
                    place: first.place.start..last.place.end,
                    cells,
                });
            }
        }
        // What is left of the line that names the separator.
        if file[..start].contains('=') && !rows.is_empty() {
            rows.remove(0);
        }
        Ok(Self { separator, rows })
    }

    /// How to write `text` as a cell of this table. It gets quotation marks if it needs them, or `is_quoted`.
    pub fn spell(&self, text: &str, is_quoted: bool) -> String {
        if is_quoted || csv::needs_quotes(text, self.separator.into()) {
            format!("\"{}\"", text.replace('"', "\"\""))
        } else {
            text.to_owned()
        }
    }
}

fn cell(file: &str, cell: &table::Cell) -> Cell {
    let spelt = &file[cell.text.clone()];
    if cell.is_quoted {
        Cell {
            text: spelt.replace("\"\"", "\""),
            place: cell.text.start - 1..cell.text.end + 1,
            is_quoted: true,
        }
    } else {
        Cell {
            text: spelt.to_owned(),
            place: cell.text.clone(),
            is_quoted: false,
        }
    }
}
