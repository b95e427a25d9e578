//! What is known of each cell: its source, the machine's text, and a person's.

use std::collections::HashSet;

use neroli_formats::Format;
use neroli_formats::contents::Table;

use super::grid::{Cells, cell, cells_of, is_empty, match_columns, match_rows, width};
use crate::merge::outcome::{Note, UpdateError};
use crate::merge::record::{Passage, SetAside, quote, text_of};

/// What a spreadsheet may have saved the output with.
const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];

#[derive(Default)]
pub(super) struct KnownTable {
    /// These three have the same rows.
    pub sources: Vec<Cells>,
    pub machine: Vec<Cells>,
    pub texts: Vec<Cells>,
    /// One for each row.
    pub additions: Vec<Additions>,
    /// What is set aside, each with its row.
    pub set_aside: Vec<(usize, SetAside)>,
    /// The rows that the last output had and its source had not.
    earlier_rows: HashSet<Cells>,
    separator: u8,
}

/// What a person has added to a row.
#[derive(Clone, Default)]
pub(super) struct Additions {
    /// Its cells in columns that the source does not have.
    pub cells: Cells,
    /// The rows that follow it, with the source's columns and then the added ones.
    pub rows: Vec<Cells>,
}

impl KnownTable {
    /// From a record, whose passages are rows or, in version 1, cells.
    pub fn recorded(passages: &[Passage], format: Format) -> Self {
        let joined = |text: fn(&Passage) -> &str| passages.iter().map(text).collect::<String>();
        let Ok(source) = Table::read(&joined(|passage| &passage.source), format) else {
            return Self::default();
        };
        let sources = cells_of(&source);
        let read = |text: &str| {
            Table::read_with(text, Some(source.separator))
                .map(|table| cells_of(&table))
                .ok()
        };
        let in_shape = |text: String| read(&text).filter(|rows| rows.len() == sources.len());

        let machine = in_shape(joined(|passage| {
            passage.machine_text().unwrap_or(&passage.source)
        }));
        let machine = machine.unwrap_or_else(|| sources.clone());
        let whole_rows = in_shape(joined(|passage| {
            if passage.markup {
                &passage.source
            } else {
                passage.text()
            }
        }));
        let mut texts = whole_rows
            .clone()
            .filter(|_| !passages.iter().any(|it| it.joined))
            .unwrap_or_else(|| machine.clone());
        texts
            .iter_mut()
            .zip(&sources)
            .for_each(|(row, source)| row.truncate(source.len()));

        let added = passages
            .iter()
            .filter(|passage| passage.markup && passage.corrected);
        let mut earlier_rows: HashSet<Cells> = added
            .filter_map(|passage| read(passage.text()))
            .flatten()
            .collect();
        // A copy of one of the source's rows cannot be told from that row.
        for row in whole_rows.iter().flatten() {
            earlier_rows.remove(row);
        }
        let additions = vec![Additions::default(); sources.len()];
        let set_aside = set_aside_by_row(passages, &source);
        Self {
            sources,
            machine,
            texts,
            additions,
            set_aside,
            earlier_rows,
            separator: source.separator,
        }
    }

    /// A translation that has just been made.
    pub fn fresh(sources: Vec<Cells>, machine: Vec<Cells>, separator: u8) -> Self {
        let additions = vec![Additions::default(); sources.len()];
        Self {
            sources,
            texts: machine.clone(),
            machine,
            additions,
            separator,
            ..Self::default()
        }
    }

    /// The same as [`take_corrections`](Self::take_corrections), for the output that was last seen.
    pub fn take_recorded_corrections(
        &mut self,
        passages: &[Passage],
    ) -> Result<Vec<Note>, UpdateError> {
        self.take_corrections(&text_of(passages))
    }

    /// Gives each cell its text in the `output`, however that is sorted, separated and quoted.
    pub fn take_corrections(&mut self, output: &str) -> Result<Vec<Note>, UpdateError> {
        if self.sources.is_empty() {
            return Ok(Vec::new());
        }
        let found = self.read_output(output)?;
        let columns = match_columns(&self.texts, &found);
        let own_rows: Vec<usize> = (0..self.texts.len())
            .filter(|&row| !is_empty(&self.texts[row]))
            .collect();
        let is_own =
            |(cell, column): (&String, &Option<usize>)| column.is_some() && !cell.trim().is_empty();
        let has_own_cells = |row: &Cells| row.iter().zip(&columns.predecessors).any(is_own);
        let is_candidate =
            |row: &usize| has_own_cells(&found[*row]) && !self.earlier_rows.contains(&found[*row]);
        let found_rows: Vec<usize> = (0..found.len()).filter(is_candidate).collect();
        let rows = match_rows(
            &own_rows
                .iter()
                .map(|&row| &self.texts[row])
                .collect::<Vec<_>>(),
            &found_rows
                .iter()
                .map(|&row| &found[row])
                .collect::<Vec<_>>(),
            &columns,
        );

        let missing_rows: Vec<usize> = unmatched(&rows.successors)
            .map(|index| own_rows[index])
            .collect();
        let missing_column =
            unmatched(&columns.successors).find_map(|column| first_text(&self.texts, column));
        let added_columns: Vec<usize> = unmatched(&columns.predecessors)
            .filter(|&column| first_text(&found, column).is_some())
            .collect();
        let mut notes = Vec::new();
        if let Some(&row) = missing_rows.first() {
            let added = unmatched(&rows.predecessors)
                .next()
                .map(|index| found[found_rows[index]].join(", "));
            notes.push(put_back(
                missing_rows.len(),
                &self.texts[row].join(", "),
                added.as_deref(),
            )?);
        }
        if let Some(header) = missing_column {
            let added = added_columns
                .first()
                .and_then(|&column| first_text(&found, column));
            notes.push(put_back(own_rows.len(), header, added)?);
        }
        if rows.has_moves() || columns.has_moves() {
            notes.push(Note::Reordered);
        }

        let mut own_row_of = vec![None; found.len()];
        rows.pairs()
            .for_each(|(own, other)| own_row_of[found_rows[other]] = Some(own_rows[own]));
        let mut last_row = 0;
        for (cells, own_row) in found
            .iter()
            .zip(own_row_of)
            .filter(|(cells, _)| !is_empty(cells))
        {
            let added_cells = added_columns
                .iter()
                .map(|&column| cell(cells, column).to_owned());
            if let Some(row) = own_row {
                self.correct_row(row, cells, &columns.successors);
                self.additions[row].cells = added_cells.collect();
                last_row = row;
            } else {
                let in_own_order = columns
                    .successors
                    .iter()
                    .map(|column| column.map_or("", |it| cell(cells, it)));
                self.additions[last_row]
                    .rows
                    .push(in_own_order.map(str::to_owned).chain(added_cells).collect());
            }
        }
        Ok(notes)
    }

    fn correct_row(&mut self, row: usize, found: &[String], columns: &[Option<usize>]) {
        for (column, found_column) in columns
            .iter()
            .enumerate()
            .take(found.len().max(self.texts[row].len()))
        {
            let Some(text) = found_column.map(|found_column| cell(found, found_column)) else {
                continue;
            };
            if text == cell(&self.texts[row], column) {
                continue;
            }
            let texts = &mut self.texts[row];
            texts.resize(texts.len().max(column + 1), String::new());
            text.clone_into(&mut texts[column]);
            let first = self
                .set_aside
                .partition_point(|(own_row, _)| *own_row < row);
            let own = self.set_aside[first..]
                .iter_mut()
                .take_while(|(own_row, _)| *own_row == row);
            own.for_each(|(_, correction)| correction.settled = true);
        }
    }

    /// With the separator that gives the most cells that are known.
    fn read_output(&self, output: &str) -> Result<Vec<Cells>, UpdateError> {
        let known: HashSet<&str> = self.texts.iter().flatten().map(String::as_str).collect();
        let own_width = width(&self.texts);
        let fit = |rows: &[Cells]| {
            let known_cells = rows
                .iter()
                .flatten()
                .filter(|cell| !cell.is_empty() && known.contains(cell.as_str()));
            (
                known_cells.count(),
                rows.iter().filter(|row| row.len() == own_width).count(),
            )
        };
        let read =
            |separator| Table::read_with(output, Some(separator)).map(|table| cells_of(&table));
        let mut best = read(self.separator);
        // A table of one column has no separator to change.
        for other in SEPARATORS
            .into_iter()
            .filter(|&other| other != self.separator && own_width > 1)
        {
            if let Ok(rows) = read(other)
                && fit(&rows) > best.as_deref().map_or((0, 0), fit)
            {
                best = Ok(rows);
            }
        }
        best.map_err(UpdateError::Output)
    }
}

fn unmatched(partners: &[Option<usize>]) -> impl Iterator<Item = usize> {
    (0..partners.len()).filter(|&index| partners[index].is_none())
}

fn first_text(rows: &[Cells], column: usize) -> Option<&str> {
    rows.iter()
        .map(|row| cell(row, column))
        .find(|text| !text.trim().is_empty())
}

/// What is missing is put back, unless something new may stand for it.
fn put_back(count: usize, missing: &str, added: Option<&str>) -> Result<Note, UpdateError> {
    match added {
        Some(added) => Err(UpdateError::Doubtful {
            missing: quote(missing),
            added: quote(added),
        }),
        None => Ok(Note::PutBack {
            count,
            first: quote(missing),
        }),
    }
}

fn set_aside_by_row(passages: &[Passage], source: &Table) -> Vec<(usize, SetAside)> {
    let mut all = Vec::new();
    let mut offset = 0;
    for passage in passages {
        let row = source.rows.partition_point(|row| row.place.end < offset);
        all.extend(
            passage
                .set_aside
                .iter()
                .map(|correction| (row, decoded(correction))),
        );
        offset += passage.source.len();
    }
    all
}

/// Version 1 has a cell as the file spelt it, and without its column.
fn decoded(correction: &SetAside) -> SetAside {
    if correction.key.is_some() || correction.source.is_empty() {
        return correction.clone();
    }
    let spelt = &correction.correction;
    let inside = spelt
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    let inside = inside
        .filter(|_| !correction.source.starts_with('"'))
        .unwrap_or(spelt);
    let source = correction.source.replace("\"\"", "\"");
    SetAside {
        key: Some(String::new()),
        source,
        correction: inside.replace("\"\"", "\""),
        ..correction.clone()
    }
}
