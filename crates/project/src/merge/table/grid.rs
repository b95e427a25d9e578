//! A table's decoded cells, and how to find its rows and columns in another version.

use std::collections::HashSet;

use neroli_formats::contents::Table;

use crate::merge::matching::{Item, Matching};
use crate::merge::spelling::plain;
use crate::merge::words::{Words, hash};

/// How many columns may serve to tell rows apart.
const MOST_ID_COLUMNS: usize = 4;

pub(super) type Cells = Vec<String>;

pub(super) fn cells_of(table: &Table) -> Vec<Cells> {
    table
        .rows
        .iter()
        .map(|row| row.cells.iter().map(|cell| plain(&cell.text)).collect())
        .collect()
}

/// A short row has empty cells at its end.
pub(super) fn cell(row: &[String], column: usize) -> &str {
    row.get(column).map_or("", String::as_str)
}

pub(super) fn width(rows: &[Cells]) -> usize {
    rows.iter().map(Vec::len).max().unwrap_or(0)
}

pub(super) fn is_empty(row: &[String]) -> bool {
    row.iter().all(|cell| cell.trim().is_empty())
}

/// Columns are known by their values, in any order.
pub(super) fn match_columns(old: &[Cells], new: &[Cells]) -> Matching {
    Matching::find(&column_items(old), &column_items(new))
}

fn column_items(rows: &[Cells]) -> Vec<Item> {
    let mut columns: Vec<Vec<&str>> = vec![Vec::new(); width(rows)];
    for row in rows {
        columns
            .iter_mut()
            .zip(row)
            .for_each(|(column, cell)| column.push(cell));
    }
    let item = |mut cells: Vec<&str>| {
        let header = hash(cells.first());
        cells.sort_unstable();
        Item {
            text: hash(&cells),
            marks: vec![header],
            words: Words::of(&cells.join(" ")),
            surroundings: [None; 2],
        }
    };
    columns.into_iter().map(item).collect()
}

/// Rows are known by their cells in the paired `columns`, or by one cell that no other row has, such as an id.
pub(super) fn match_rows(old: &[&Cells], new: &[&Cells], columns: &Matching) -> Matching {
    let pairs: Vec<(usize, usize)> = columns.pairs().collect();
    let is_distinct = |&place: &usize| {
        let mut seen = HashSet::new();
        let filled = old
            .iter()
            .filter_map(|row| row.get(pairs[place].0))
            .filter(|cell| !cell.is_empty());
        filled.into_iter().all(|cell| seen.insert(cell))
    };
    let id_places: Vec<usize> = (0..pairs.len())
        .filter(is_distinct)
        .take(MOST_ID_COLUMNS)
        .collect();
    let items = |rows: &[&Cells], own_columns: Vec<usize>| -> Vec<Item> {
        let mut places = vec![None; own_columns.iter().max().map_or(0, |last| last + 1)];
        own_columns
            .iter()
            .enumerate()
            .for_each(|(place, &column)| places[column] = Some(place));
        let item = |row: &&Cells| {
            let filled = row.iter().zip(&places).filter(|(cell, _)| !cell.is_empty());
            let mut cells: Vec<(usize, &str)> = filled
                .filter_map(|(cell, place)| Some(((*place)?, &**cell)))
                .collect();
            cells.sort_unstable();
            let text = hash(&cells);
            let ids = id_places
                .iter()
                .map(|&place| hash(cell(row, own_columns[place])));
            let words: Vec<&str> = cells.iter().map(|(_, cell)| *cell).collect();
            Item {
                text,
                marks: [text].into_iter().chain(ids).collect(),
                words: Words::of(&words.join(" ")),
                surroundings: [None; 2],
            }
        };
        rows.iter().map(item).collect()
    };
    let (old_columns, new_columns) = pairs.iter().copied().unzip();
    Matching::find(&items(old, old_columns), &items(new, new_columns))
}
