//! From the bytes of a CSV or TSV file to its rows.

use super::error::{Cause, GlossaryError, Place};
use crate::punctuation::is_space;

/// How many rows decide the separator.
const SAMPLE: usize = 1000;
/// A line added after the file, which is a row of its own unless a quotation mark is left open.
const END: &str = "\0";

pub(super) struct Row {
    pub(super) place: Place,
    pub(super) cells: Vec<String>,
}

impl Row {
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// The cells that are not empty, with their columns.
    pub(super) fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells.iter().map(String::as_str).enumerate().filter(|(_, cell)| !cell.is_empty())
    }
}

/// The rows that are not empty, with their cells trimmed.
pub(super) fn rows(file: &[u8]) -> Result<Vec<Row>, GlossaryError> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(file);
    let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
    if let Some(at) = text.find(|c| c == '\0' || (is_malformed && c == char::REPLACEMENT_CHARACTER)) {
        return Err(Place::Line(1 + text[..at].matches('\n').count()).error(Cause::Encoding));
    }
    text.extend(["\n", END]);
    let (separator, body) = match text.trim_start_matches('"').as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator, ..] if separator.is_ascii() && *separator != b'\n' => {
            (*separator, text.trim_start_matches(|c| c != '\n'))
        }
        _ => (guess_separator(&text), text.as_str()),
    };
    let mut rows: Vec<Row> = read(body, separator).collect();
    if let Some(last) = rows.pop().filter(|last| last.cells != [END]) {
        return Err(last.place.error(Cause::OpenQuote));
    }
    Ok(rows)
}

fn guess_separator(text: &str) -> u8 {
    let split_rows = |separator| read(text, separator).take(SAMPLE).filter(|row| row.cells.len() > 1).count();
    // Terms may hold commas but hardly tabs, so one row with a tab settles it, unless it is a stray in a full CSV.
    let tabbed = read(text, b'\t').take(SAMPLE).filter(|row| row.filled().count() > 1).count();
    let rows = read(text, b'\t').take(SAMPLE).filter(|row| row.cells != [END]).count();
    if tabbed > 0 && !(2 * tabbed < rows && split_rows(b',').max(split_rows(b';')) >= rows) {
        return b'\t';
    }
    // Of equals, the last wins.
    [b',', b';', b'\t'].into_iter().max_by_key(|&separator| split_rows(separator)).unwrap_or(b',')
}

fn read(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    // Reading cannot fail: the text is valid, in memory and may have rows of any length.
    let rows = reader.into_records().map_while(Result::ok).map(|record| {
        let (line, byte) = record.position().map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
        // A record's position lies before the blank lines that lead up to it.
        let blank_lines = text.bytes().skip(byte).take_while(|&byte| byte == b'\n').count();
        Row { place: Place::Line(line + blank_lines), cells: record.iter().map(trim).collect() }
    });
    rows.filter(|row| row.filled().next().is_some())
}

fn trim(cell: &str) -> String {
    let trimmed = cell.trim_matches(is_space);
    // The reader takes a quotation mark after padding for text.
    match trimmed.strip_prefix('"').and_then(|inside| inside.strip_suffix('"')) {
        Some(inside) if cell.starts_with(is_space) => inside.trim().replace("\"\"", "\""),
        _ => trimmed.to_owned(),
    }
}
