//! Writes a table with the source's separators and quoting, and a passage of the record for each row.

use neroli_formats::contents::{Row, Table, line_end};

use super::grid::{is_empty, width};
use super::known::KnownTable;
use crate::merge::record::Passage;
use crate::merge::spelling::{plain, with_line_end};

/// The `rendered` file has the rows of the `source`, and gives the spelling of the cells that stay as they are in it.
pub(super) fn write(
    source: &str,
    source_table: &Table,
    rendered: &str,
    table: &Table,
    known: &KnownTable,
) -> (String, Vec<Passage>) {
    let own_width = width(&known.sources);
    let added_width = known
        .additions
        .iter()
        .map(|added| added.cells.len())
        .max()
        .unwrap_or(0);
    let line_end = line_end(rendered);
    let separator = char::from(table.separator).to_string();
    let start_of = |table: &Table, file: &str, row: usize| {
        table.rows.get(row).map_or(file.len(), |it| it.place.start)
    };
    let mut text = rendered[..start_of(table, rendered, 0)].to_owned();
    let mut passages = vec![Passage::markup(plain(&text))];
    for (index, (row, source_row)) in table.rows.iter().zip(&source_table.rows).enumerate() {
        let additions = &known.additions[index];
        let mut cells = known.texts[index].clone();
        if added_width > 0 && !is_empty(&cells) {
            cells.resize(own_width, String::new());
            cells.extend(additions.cells.iter().cloned());
            cells.resize(own_width + added_width, String::new());
        }
        let spelt = spell_row(rendered, table, row, &cells);
        let mut passage = Passage {
            source: plain(&source[source_row.place.clone()]),
            ..Passage::default()
        };
        passage.set_text(plain(&spell_row(
            rendered,
            table,
            row,
            &known.machine[index],
        )));
        passage.correct(plain(&spelt));
        text += &spelt;

        let mut after = String::new();
        for cells in &additions.rows {
            after += line_end;
            after += &cells
                .iter()
                .map(|cell| table.spell(cell, false))
                .collect::<Vec<_>>()
                .join(&separator);
        }
        after += &rendered[row.place.end..start_of(table, rendered, index + 1)];
        let mut markup = Passage::markup(plain(
            &source[source_row.place.end..start_of(source_table, source, index + 1)],
        ));
        markup.correct(plain(&after));
        text += &after;
        passages.extend([passage, markup]);
    }
    (text, passages)
}

/// The `row` of the `file`, with these `cells`.
fn spell_row(file: &str, table: &Table, row: &Row, cells: &[String]) -> String {
    let mut text = String::new();
    let mut done = row.place.start;
    for (column, wanted) in cells.iter().enumerate() {
        match row.cells.get(column) {
            Some(cell) if plain(&cell.text) == *wanted => {}
            Some(cell) => {
                text += &file[done..cell.place.start];
                // A spreadsheet ends the lines within a cell in another way than its rows.
                text += &table.spell(&with_line_end(wanted, line_end(&cell.text)), cell.is_quoted);
                done = cell.place.end;
            }
            None => {
                text += &file[done..row.place.end];
                text.push(table.separator.into());
                text += &table.spell(wanted, false);
                done = row.place.end;
            }
        }
    }
    text + &file[done..row.place.end]
}
