//! The cells that a table's rows leave out. The parser makes each, so a few bytes could ask for any amount of memory.

use crate::error::DocumentError;
use crate::prose::{Line, lines};

const MOST_MISSING_CELLS: usize = 250_000;

/// Each line that may be a row of a table, with at least the number of cells that it lacks.
pub(super) fn missing_cells(source: &str) -> impl Iterator<Item = (Line<'_>, usize)> {
    let mut columns = 0;
    lines(source).filter_map(move |line| {
        if line.text.is_empty() && is_blank(source, line) {
            columns = 0;
        } else if line.text.contains('|')
            && line.text.bytes().all(|byte| b"|-:> \t".contains(&byte))
        {
            columns = columns.max(
                line.text
                    .split('|')
                    .filter(|cell| cell.contains('-'))
                    .count(),
            );
        }
        if columns == 0 {
            return None;
        }
        let bars = line.text.matches('|').count() - line.text.matches("\\|").count();
        Some((line, columns.saturating_sub(bars.max(1))))
    })
}

/// Whether an empty line has only spaces and tabs, and none of the padding that Markdown takes for text.
fn is_blank(source: &str, line: Line) -> bool {
    source[..line.start]
        .trim_end_matches([' ', '\t'])
        .ends_with(['\n', '\r'])
}

pub(super) fn check(source: &str) -> Result<(), DocumentError> {
    let mut total = 0;
    for (line, cells) in missing_cells(source) {
        total += cells;
        if total > MOST_MISSING_CELLS {
            return Err(line.error(format!(
                "the rows of tables lack more than {MOST_MISSING_CELLS} cells; give each row a `|` for every column, \
                 and end each table with a blank line"
            )));
        }
    }
    Ok(())
}
