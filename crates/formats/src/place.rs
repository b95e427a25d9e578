//! Where a text stands in its file, as a person would look for it.

use std::fmt;

/// A longer name is cut, since each sentence under it repeats it.
const LONGEST_NAME: usize = 60;

/// Where a sentence starts in its source file. `Display` gives it in English.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// A line, counted from 1.
    Line(usize),
    /// What the format has in place of lines, such as `slide 3, notes` or `row 2, column 5`.
    Named(String),
}

impl Place {
    /// A heading, a key or a sheet's name as a place has it: on one line, in quotation marks, and cut if it is long.
    pub fn quote(name: &str) -> String {
        let name = name.trim();
        let start: String = name.chars().take(LONGEST_NAME).collect();
        let rest = if start.len() < name.len() { "…" } else { "" };
        format!("“{}{rest}”", start.replace(char::is_whitespace, " "))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(number) => write!(formatter, "line {number}"),
            Self::Named(name) => formatter.write_str(name),
        }
    }
}
