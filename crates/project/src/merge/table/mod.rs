//! Updates a table cell by cell. So a reviewer may sort it, and a spreadsheet may save it with other separators.

mod grid;
mod known;
mod write;

use neroli_formats::Format;
use neroli_formats::contents::Table;
use neroli_text::Segment;

use self::grid::{Cells, cell, cells_of, is_empty, match_columns, match_rows, width};
use self::known::{Additions, KnownTable};
use super::fate::Fate;
use super::matching::Matching;
use super::outcome::{Earlier, Merged, Note, Redo, Task, UpdateError};
use super::pool::{Need, Pool};
use super::record::{Passage, SetAside};

/// The key of a cell's correction. A column may be renamed or moved, so it is the same for all.
const CELL: &str = "";

pub(super) struct TablePlan {
    source: String,
    table: Table,
    sources: Vec<Cells>,
    /// The cells that have prose or a correction, in order. All others are copied.
    cells: Vec<PlannedCell>,
    /// One for each row.
    additions: Vec<Additions>,
    pool: Pool,
    notes: Vec<Note>,
    /// Whether the source has the cells that it had.
    is_source_unchanged: bool,
}

struct PlannedCell {
    row: usize,
    column: usize,
    passage: Passage,
    fate: Fate,
}

/// The index of a row among the record's passages, where markup lies before and after each.
fn home(row: usize) -> usize {
    2 * row + 1
}

pub(super) fn plan(
    source: &str,
    format: Format,
    segments: &[Segment],
    earlier: &Earlier,
    pool: Pool,
) -> Result<(TablePlan, Vec<Task>), UpdateError> {
    let mut known = KnownTable::recorded(earlier.passages(), format);
    let notes = match &earlier.output {
        _ if earlier.redo == Redo::Everything => Vec::new(),
        Some(output) => known.take_corrections(output)?,
        None => known.take_recorded_corrections(earlier.passages())?,
    };
    let table = Table::read(source, format)?;
    let sources = cells_of(&table);
    let prose: Vec<(usize, usize)> = segments
        .iter()
        .map(|segment| cell_at(&table, segment.extent().start))
        .collect();
    let columns = match_columns(&known.sources, &sources);
    let rows = match_rows(
        &Vec::from_iter(&known.sources),
        &Vec::from_iter(&sources),
        &columns,
    );
    let mut plan = TablePlan {
        source: source.to_owned(),
        additions: vec![Additions::default(); sources.len()],
        is_source_unchanged: known.sources == sources,
        cells: Vec::new(),
        table,
        sources,
        pool,
        notes,
    };
    let places = rows.places();
    for (row, correction) in std::mem::take(&mut known.set_aside) {
        plan.pool.add_earlier(
            correction,
            home(places.get(row).copied().unwrap_or(plan.sources.len())),
        );
    }
    if earlier.redo == Redo::Everything {
        plan.cells = prose
            .iter()
            .map(|&(row, column)| plan.new_cell(row, column))
            .collect();
    } else {
        plan.carry_additions(&known, &rows, &columns);
        plan.carry_cells(&known, &rows, &columns, &prose, earlier.redo);
    }
    let task = |place: &(usize, usize)| match plan
        .cells
        .binary_search_by_key(place, |it| (it.row, it.column))
    {
        Ok(index) if !plan.cells[index].fate.needs_machine() => Task::Skip,
        _ => Task::Translate,
    };
    let tasks = prose.iter().map(task).collect();
    Ok((plan, tasks))
}

/// The source and the text of each cell that a person has corrected.
pub(super) fn corrections(recorded: &[Passage], output: &str, format: Format) -> Vec<[String; 2]> {
    let mut known = KnownTable::recorded(recorded, format);
    let mut found = Vec::new();
    if known.take_corrections(output).is_ok() {
        for ((sources, machine), texts) in
            known.sources.iter().zip(&known.machine).zip(&known.texts)
        {
            for (column, source) in sources.iter().enumerate() {
                let text = cell(texts, column);
                if text != cell(machine, column) && source.contains(char::is_alphabetic) {
                    found.push([source.clone(), text.to_owned()]);
                }
            }
        }
    }
    found
}

fn cell_at(table: &Table, offset: usize) -> (usize, usize) {
    let row = table.rows.partition_point(|row| row.place.end <= offset);
    (
        row,
        table.rows[row]
            .cells
            .partition_point(|cell| cell.place.end <= offset),
    )
}

/// A recorded cell as a passage.
fn known_cell(known: &KnownTable, row: usize, column: usize) -> Passage {
    let source = cell(&known.sources[row], column).to_owned();
    let mut passage = Passage {
        key: Some(CELL.to_owned()),
        source,
        ..Passage::default()
    };
    passage.set_text(cell(&known.machine[row], column).to_owned());
    let has_machine_text = passage.translation.is_some();
    passage.correct(cell(&known.texts[row], column).to_owned());
    passage.machine.take_if(|_| !has_machine_text);
    passage
}

impl TablePlan {
    fn new_cell(&self, row: usize, column: usize) -> PlannedCell {
        let passage = Passage {
            source: cell(&self.sources[row], column).to_owned(),
            ..Passage::default()
        };
        PlannedCell {
            row,
            column,
            passage,
            fate: Fate::Translate,
        }
    }

    /// A cell whose source is the same keeps its text. The others exchange corrections through the pool.
    fn carry_cells(
        &mut self,
        known: &KnownTable,
        rows: &Matching,
        columns: &Matching,
        prose: &[(usize, usize)],
        redo: Redo,
    ) {
        let is_unchanged = |old: (usize, usize), new: (usize, usize)| {
            cell(&known.sources[old.0], old.1) == cell(&self.sources[new.0], new.1)
        };
        let places = rows.places();
        for (row, texts) in known.texts.iter().enumerate() {
            for column in (0..texts.len())
                .filter(|&column| texts[column] != cell(&known.machine[row], column))
            {
                let successor =
                    rows.successors[row].zip(columns.successors.get(column).copied().flatten());
                if !successor.is_some_and(|successor| is_unchanged((row, column), successor)) {
                    self.pool.add(
                        known_cell(known, row, column).to_set_aside(),
                        home(places[row]),
                    );
                }
            }
        }
        let mut changed = Vec::new();
        let mut cells = Vec::new();
        for (row, sources) in self.sources.iter().enumerate() {
            // A person may have filled a cell after the end of a short row.
            let known_len = rows.predecessors[row].map_or(0, |old| known.texts[old].len());
            for column in 0..sources.len().max(known_len).min(columns.predecessors.len()) {
                let mut planned = self.new_cell(row, column);
                let is_prose = prose.binary_search(&(row, column)).is_ok();
                let predecessor = rows.predecessors[row].zip(columns.predecessors[column]);
                match predecessor.filter(|&old| is_unchanged(old, (row, column))) {
                    Some((old_row, old_column)) => {
                        let old = known_cell(known, old_row, old_column);
                        if !is_prose && !old.corrected {
                            continue;
                        }
                        planned.fate = Fate::of_unchanged(&mut planned.passage, &old, redo, None);
                    }
                    None => changed.push(cells.len()),
                }
                cells.push(planned);
            }
        }
        let need = |&index: &usize| {
            let PlannedCell { row, passage, .. } = &cells[index];
            Need {
                home: home(*row),
                key: Some(CELL),
                source: &passage.source,
                is_markup: false,
                after: None,
            }
        };
        let claims = self
            .pool
            .claim(&changed.iter().map(need).collect::<Vec<_>>());
        for (index, claim) in changed.into_iter().zip(claims) {
            cells[index].fate = Fate::of_claim(&mut cells[index].passage, claim);
        }
        self.cells = cells;
    }

    /// A person's rows follow the row that they followed. A person's cells go with their row, or else are set aside.
    fn carry_additions(&mut self, known: &KnownTable, rows: &Matching, columns: &Matching) {
        let old_width = width(&known.sources);
        let has_same_columns = columns
            .successors
            .iter()
            .copied()
            .eq((0..width(&self.sources)).map(Some));
        for ((row, added), place) in known.additions.iter().enumerate().zip(rows.places()) {
            let mut homeless: Vec<&Cells> = Vec::new();
            match rows.successors[row] {
                Some(successor) => self.additions[successor].cells.clone_from(&added.cells),
                None => homeless.push(&added.cells),
            }
            let before = rows.successors[row].unwrap_or(place.saturating_sub(1));
            match self.additions.get_mut(before) {
                Some(additions) if has_same_columns => {
                    additions.rows.extend(added.rows.iter().cloned())
                }
                Some(additions) if columns.successors.iter().all(Option::is_some) => {
                    for cells in &added.rows {
                        let moved = columns
                            .predecessors
                            .iter()
                            .map(|old| old.map_or("", |old| cell(cells, old)));
                        additions.rows.push(
                            moved
                                .map(str::to_owned)
                                .chain(cells[old_width..].to_vec())
                                .collect(),
                        );
                    }
                }
                _ => homeless.extend(&added.rows),
            }
            for cells in homeless.into_iter().filter(|cells| !is_empty(cells)) {
                self.pool
                    .add(SetAside::addition(&cells.join(", ")), home(place));
            }
        }
    }

    pub fn finish(mut self, rendered: &str, earlier: &Earlier) -> Result<Merged, UpdateError> {
        let rendered_table = Table::read_with(rendered, Some(self.table.separator))?;
        let mut new = KnownTable::fresh(
            self.sources,
            cells_of(&rendered_table),
            self.table.separator,
        );
        new.additions = self.additions;
        let has_translated = self
            .cells
            .iter()
            .any(|planned| planned.fate.needs_machine());
        for PlannedCell {
            row,
            column,
            mut passage,
            fate,
        } in self.cells
        {
            let Some((machine, texts)) = new.machine.get_mut(row).zip(new.texts.get_mut(row))
            else {
                continue;
            };
            fate.complete(
                &mut passage,
                cell(machine, column).to_owned(),
                &mut self.pool,
            );
            if let Some(own) = machine.get_mut(column) {
                passage
                    .machine_text()
                    .unwrap_or(&passage.source)
                    .clone_into(own);
            }
            if column < texts.len() || !passage.text().is_empty() {
                texts.resize(texts.len().max(column + 1), String::new());
                passage.text().clone_into(&mut texts[column]);
            }
        }
        if let Some(output) = earlier.output_to_adopt() {
            let notes = new.take_corrections(output).map_err(|error| match error {
                UpdateError::Doubtful { .. } => UpdateError::Unrecorded,
                other => other,
            })?;
            let has_added_rows = new.additions.iter().any(|added| !added.rows.is_empty());
            if has_added_rows || notes.iter().any(|note| *note != Note::Reordered) {
                return Err(UpdateError::Unrecorded);
            }
        }
        let (text, mut passages) =
            write::write(&self.source, &self.table, rendered, &rendered_table, &new);
        let set_aside = self.pool.set_aside(&mut passages);
        // With nothing to change, a person's order and separators stay.
        let is_whole = self.notes.iter().all(|note| *note == Note::Reordered);
        let stays =
            earlier.record.is_none() || (self.is_source_unchanged && !has_translated && is_whole);
        Ok(match earlier.output.as_ref().filter(|_| stays) {
            Some(output) => Merged {
                text: output.clone(),
                passages,
                set_aside,
                notes: Vec::new(),
            },
            None => Merged {
                text,
                passages,
                set_aside,
                notes: self.notes,
            },
        })
    }
}
