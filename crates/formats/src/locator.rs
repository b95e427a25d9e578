//! Finds the place of an offset in a text file.

use std::ops::Range;

use crate::Format;
use crate::contents::{Table, gettext_entries, messages};
use crate::error::DocumentError;
use crate::place::Place;
use crate::prose::lines;
use crate::subtitles::{Dialect, cue_times};
use crate::xml_catalogues::unit_keys;

/// Some bytes of a file, and what its format calls them.
type Named = (Range<usize>, String);

/// The places of one file. It reads the file once more, so make one only when places are wanted.
pub struct Locator {
    /// Where the text of each line starts, if it has any, and the line's number.
    lines: Vec<(usize, usize)>,
    /// In order.
    named: Vec<Named>,
}

impl Locator {
    /// A file that breaks the rules of its format still has lines.
    pub fn new(source: &str, format: Format) -> Self {
        let mut named = name_parts(source, format).unwrap_or_default();
        named.sort_by_key(|(range, _)| range.start);
        let lines = lines(source)
            .filter(|line| !line.text.is_empty())
            .map(|line| (line.start, line.number))
            .collect();
        Self { lines, named }
    }

    /// The cue, the cell or the message that has this byte, or else its line.
    pub fn place(&self, offset: usize) -> Place {
        let begun = self
            .named
            .partition_point(|(range, _)| range.start <= offset);
        if let Some((range, name)) = self.named[..begun].last()
            && range.contains(&offset)
        {
            return Place::Named(name.clone());
        }
        let begun = self.lines.partition_point(|&(start, _)| start <= offset);
        Place::Line(self.lines[..begun].last().map_or(1, |&(_, number)| number))
    }
}

fn name_parts(source: &str, format: Format) -> Result<Vec<Named>, DocumentError> {
    match format {
        Format::Srt => name_cues(source, Dialect::Srt),
        Format::Vtt => name_cues(source, Dialect::WebVtt),
        Format::Po => name_entries(source),
        Format::Xliff => {
            let units = unit_keys(source)?.into_iter();
            Ok(units.map(|(unit, key)| name_key(unit, &key)).collect())
        }
        Format::Qt => {
            let all = crate::xml_catalogues::qt_keys(source)?.into_iter();
            Ok(all.map(|(message, key)| name_key(message, &key)).collect())
        }
        _ if format.has_keys() => {
            let all = messages(source, format)?.into_iter();
            Ok(all.map(|one| name_key(one.place, &one.key)).collect())
        }
        _ if format.has_columns() => name_cells(source, format),
        _ => Ok(Vec::new()),
    }
}

fn name_key(range: Range<usize>, key: &str) -> Named {
    (range, format!("key {}", Place::quote(key)))
}

fn name_cues(source: &str, dialect: Dialect) -> Result<Vec<Named>, DocumentError> {
    let mut named = Vec::new();
    for (number, (range, start_ms)) in (1..).zip(cue_times(source, dialect)?) {
        let seconds = start_ms / 1000;
        let minutes = seconds / 60;
        let time = format!("{}:{:02}:{:02}", minutes / 60, minutes % 60, seconds % 60);
        named.push((range, format!("cue {number} at {time}")));
    }
    Ok(named)
}

/// An entry keeps its number when translations are filled in, which it does not do with its line.
fn name_entries(source: &str) -> Result<Vec<Named>, DocumentError> {
    let entries = gettext_entries(source)?;
    let mut named = Vec::new();
    for (number, entry) in (1..).zip(entries.iter().filter(|entry| !entry.is_header)) {
        let name = match &entry.context {
            Some(context) => format!("entry {number}, {}", Place::quote(context)),
            None => format!("entry {number}"),
        };
        named.push((entry.comments.start..entry.translation.end, name));
    }
    Ok(named)
}

fn name_cells(source: &str, format: Format) -> Result<Vec<Named>, DocumentError> {
    let mut named = Vec::new();
    for (row, content) in (1..).zip(Table::read(source, format)?.rows) {
        for (column, cell) in (1..).zip(content.cells) {
            if cell.text.contains(char::is_alphabetic) {
                named.push((cell.place, format!("row {row}, column {column}")));
            }
        }
    }
    Ok(named)
}
