//! Finds the columns that were asked for.

use std::collections::HashMap;

/// A header may have this many rows above it, such as a title.
pub(super) const HEADER_WITHIN: usize = 20;
const MOST_CHOSEN: usize = 256;

pub(super) struct Choice {
    /// Counted from 0. With none, all are chosen.
    pub columns: Vec<usize>,
    /// A header that named the columns stays as it is, as do the rows above it.
    pub first_row: usize,
}

/// Each of `wanted` is a header's text in any letter case, or else a number from 1. The error is the cause.
///
/// `top` has the first rows that are not empty, each with its index.
pub(super) fn choose(top: &[(usize, Vec<String>)], wanted: &[String]) -> Result<Choice, String> {
    if wanted.len() > MOST_CHOSEN {
        return Err(format!(
            "more than {MOST_CHOSEN} columns were chosen; choose none to translate all"
        ));
    }
    if wanted.is_empty() {
        return Ok(Choice {
            columns: Vec::new(),
            first_row: 0,
        });
    }
    let width = top
        .iter()
        .map(|(_, row)| row.len())
        .max()
        .ok_or("the file has no rows, so no column can be chosen")?;
    let number = |name: &String| {
        name.trim()
            .parse::<usize>()
            .ok()
            .filter(|it| (1..=width).contains(it))
            .map(|it| it - 1)
    };
    if let Some(columns) = wanted.iter().map(number).collect() {
        return Ok(Choice {
            columns,
            first_row: 0,
        });
    }
    let by_name = |row: &[String]| -> HashMap<String, usize> {
        row.iter()
            .enumerate()
            .rev()
            .map(|(column, cell)| (cell.to_lowercase(), column))
            .collect()
    };
    let find = |names: &HashMap<String, usize>, name: &String| {
        names
            .get(&name.trim().to_lowercase())
            .copied()
            .or(number(name))
    };
    for (index, row) in top {
        let names = by_name(row);
        if let Some(columns) = wanted.iter().map(|name| find(&names, name)).collect() {
            return Ok(Choice {
                columns,
                first_row: index + 1,
            });
        }
    }
    let header = top
        .iter()
        .map(|(_, row)| &row[..])
        .find(|row| row.len() == width)
        .unwrap_or_default();
    let names = by_name(header);
    let missing = wanted
        .iter()
        .find(|name| find(&names, name).is_none())
        .map_or("", String::as_str);
    let header = header.join(", ");
    let header = &header[..header.floor_char_boundary(200)];
    Err(format!(
        "there is no column {missing:?}; give a number from 1 to {width}, or a name from the header: {header}"
    ))
}
