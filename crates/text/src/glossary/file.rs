//! From the bytes of a CSV or TSV file to its rows.

use super::error::{Cause, GlossaryError, LineOrEntry};
use crate::punctuation::is_space;

/// How many rows decide the separator.
const SAMPLE: usize = 1000;
/// A line added after the file, which is a row of its own unless a quotation mark is left open.
const END: &str = "\0";

pub(super) struct Row {
    pub(super) place: LineOrEntry,
    pub(super) cells: Vec<String>,
}

impl Row {
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// The cells that are not empty, with their columns.
    pub(super) fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells
            .iter()
            .map(String::as_str)
            .enumerate()
            .filter(|(_, cell)| !cell.is_empty())
    }
}

/// The rows that are not empty, with their cells trimmed.
pub(super) fn rows(file: &[u8]) -> Result<Vec<Row>, GlossaryError> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(file);
    let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
    if let Some(at) = text.find(|c| c == '\0' || (is_malformed && c == char::REPLACEMENT_CHARACTER))
    {
        return Err(LineOrEntry::Line(1 + text[..at].matches('\n').count()).error(Cause::Encoding));
    }
    text.extend(["\n", END]);
    let (separator, body) = match text.trim_start_matches('"').as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator, ..]
            if separator.is_ascii() && *separator != b'\n' =>
        {
            (*separator, text.trim_start_matches(|c| c != '\n'))
        }
        _ => (guess_separator(&text)?, text.as_str()),
    };
    let mut rows: Vec<Row> = read(body, separator).collect();
    if let Some(last) = rows.pop().filter(|last| last.cells != [END]) {
        return Err(last.place.error(Cause::OpenQuote));
    }
    Ok(rows)
}

fn guess_separator(text: &str) -> Result<u8, GlossaryError> {
    let split_rows = |separator| {
        read(text, separator)
            .take(SAMPLE)
            .filter(|row| row.cells.len() > 1)
            .count()
    };
    // Terms may hold commas but hardly tabs, so one row with a tab settles it, unless it is a stray in a full CSV.
    let tabbed = read(text, b'\t')
        .take(SAMPLE)
        .filter(|row| row.filled().count() > 1)
        .count();
    let rows = read(text, b'\t')
        .take(SAMPLE)
        .filter(|row| row.cells != [END])
        .count();
    if tabbed > 0 && !(2 * tabbed < rows && split_rows(b',').max(split_rows(b';')) >= rows) {
        return Ok(b'\t');
    }
    let [commas, semicolons, tabs] = [b',', b';', b'\t'].map(split_rows);
    if tabs >= commas.max(semicolons) {
        Ok(b'\t')
    } else if commas == semicolons {
        comma_or_semicolon(text)
    } else {
        Ok(if commas > semicolons { b',' } else { b';' })
    }
}

/// Chooses between two signs that divide equally many rows.
fn comma_or_semicolon(text: &str) -> Result<u8, GlossaryError> {
    // A separator stands before a quoted cell or after one. A sign within a term has a space after it.
    let touches_quotes =
        |sign: char| text.contains(&format!("{sign}\"")) || text.contains(&format!("\"{sign}"));
    let lacks_a_space = |sign: char| {
        text.split(sign)
            .skip(1)
            .any(|after| !after.starts_with([' ', '\u{A0}']))
    };
    for evidence in [
        [',', ';'].map(touches_quotes),
        [',', ';'].map(lacks_a_space),
    ] {
        match evidence {
            [true, false] => return Ok(b','),
            [false, true] => return Ok(b';'),
            _ => {}
        }
    }
    let before = text.split([',', ';']).next().unwrap_or_default();
    Err(LineOrEntry::Line(1 + before.matches('\n').count()).error(Cause::TwoSeparators))
}

fn read(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    // Reading cannot fail: the text is valid, in memory and may have rows of any length.
    let rows = reader.into_records().map_while(Result::ok).map(|record| {
        let (line, byte) = record
            .position()
            .map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
        // A record's position lies before the blank lines that lead up to it.
        let blank_lines = text
            .bytes()
            .skip(byte)
            .take_while(|&byte| byte == b'\n')
            .count();
        Row {
            place: LineOrEntry::Line(line + blank_lines),
            cells: record.iter().map(trim).collect(),
        }
    });
    rows.filter(|row| row.filled().next().is_some())
}

fn trim(cell: &str) -> String {
    let trimmed = cell.trim_matches(is_space);
    // The reader takes a quotation mark after padding for text.
    match trimmed
        .strip_prefix('"')
        .and_then(|inside| inside.strip_suffix('"'))
    {
        Some(inside) if cell.starts_with(is_space) => inside.trim().replace("\"\"", "\""),
        _ => trimmed.to_owned(),
    }
}
