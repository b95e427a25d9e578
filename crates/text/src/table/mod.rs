//! Tables with separators, as spreadsheets save them. Documents and glossaries both come in them.

mod cells;
mod separator;

pub use cells::{Cell, OpenQuote, rows};
pub use separator::{
    DeclaredSeparator, RowLengths, TwoSeparators, declared_separator, guess_separator,
};
