//! From the bytes of a CSV or TSV file to its rows.

use super::error::{Cause, GlossaryError, LineOrEntry};
use crate::characters::without_byte_order_mark;
use crate::encoding::Encoding;
use crate::punctuation::is_space;
use crate::table::{RowLengths, declared_separator, guess_separator};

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
    let decoded = Encoding::default()
        .decode(file)
        .map_err(|error| LineOrEntry::Line(error.line).error(Cause::Encoding))?;
    let mut text = without_byte_order_mark(&decoded)
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    drop(decoded);
    // UTF-16 without its mark passes for UTF-8, but is full of these.
    if let Some(at) = text.find('\0') {
        return Err(line_at(&text, at).error(Cause::Encoding));
    }
    if starts_as_xml(&text) {
        return Err(LineOrEntry::Line(1).error(Cause::Xml));
    }
    let (separator, start) = match declared_separator(&text) {
        Some(declared) => (declared.separator, declared.len),
        None => (find_separator(&text)?, 0),
    };
    text.extend(["\n", END]);
    let body = &text[start..];
    let mut rows: Vec<Row> = read(body, separator).collect();
    if let Some(last) = rows.pop().filter(|last| last.cells != [END]) {
        return Err(last.place.error(Cause::OpenQuote));
    }
    Ok(rows)
}

/// Whether it is a file of terms or of sentences in XML. A table may start with `<b>`, so a tag alone does not tell.
pub fn starts_as_xml(text: &str) -> bool {
    let starts = [
        "<?xml",
        "<!DOCTYPE",
        "<!--",
        "<tmx",
        "<xliff",
        "<martif",
        "<tbx",
    ];
    let text = without_byte_order_mark(text).trim_start();
    starts.iter().any(|start| text.starts_with(start))
}

fn find_separator(text: &str) -> Result<u8, GlossaryError> {
    guess_separator(text, RowLengths::Ragged).map_err(|_| {
        let first_sign = text.find([',', ';']).unwrap_or(0);
        line_at(text, first_sign).error(Cause::TwoSeparators)
    })
}

fn line_at(text: &str, offset: usize) -> LineOrEntry {
    LineOrEntry::Line(1 + text[..offset].matches('\n').count())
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
