//! CSV and TSV. Each cell with prose is a segment, and separators, quoting and all other cells stay.

mod columns;

use neroli_text::table::{
    Cell, OpenQuote, RowLengths, TwoSeparators, declared_separator, guess_separator, rows,
};
use neroli_text::{Segment, TranslatedSegment, start_of_text};

use crate::draft::Draft;
use crate::error::DocumentError;
use crate::hints::Hints;
use crate::reader::{FormatReader, Parsed, count_lines, count_signs};
use crate::slots::{DocumentWriter, Spelling};

/// A spreadsheet runs a cell that starts with one of these.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];
/// What programs write for a value, or for the lack of one.
const VALUES: [&str; 8] = ["true", "false", "null", "nil", "nan", "na", "n/a", "inf"];

#[derive(Clone, Debug)]
struct TableWriter {
    separator: char,
    /// One for each segment.
    is_quoted: Vec<bool>,
}

pub(crate) struct TableReader {
    /// Without one, it is found in the text.
    separator: Option<u8>,
}

pub(crate) const CSV: TableReader = TableReader { separator: None };
pub(crate) const TSV: TableReader = TableReader {
    separator: Some(b'\t'),
};

impl FormatReader for TableReader {
    fn read(&self, source: &str, hints: Hints) -> Result<Parsed, DocumentError> {
        let (separator, start) = find_separator(source, self.separator)?;
        let sound_rows = rows(source, start, separator).map_while(Result::ok);
        // A quotation mark that is left open may be why a column is missing, so that is reported first.
        let choice = columns::choose(source, sound_rows, hints.columns);
        let mut segments = Vec::new();
        let mut writer = TableWriter {
            separator: separator.into(),
            is_quoted: Vec::new(),
        };
        for (index, row) in rows(source, start, separator).enumerate() {
            let row = row.map_err(|open| never_closed(source, open))?;
            let Ok(choice) = &choice else { continue };
            if index < choice.first_row {
                continue;
            }
            for (column, cell) in row.iter().enumerate() {
                let is_chosen = choice.columns.is_empty() || choice.columns.contains(&column);
                if is_chosen && is_prose(&source[cell.text.clone()]) {
                    segments.push(segment(source, cell));
                    writer.is_quoted.push(cell.is_quoted);
                }
            }
        }
        choice.map_err(|cause| DocumentError { line: 1, cause })?;
        Ok(Parsed::new(segments, writer))
    }

    fn count_parts(&self, source: &str) -> usize {
        count_lines(source) + count_signs(source, b",;\t|") + count_signs(source, b"\"") / 2
    }
}

/// What separates the cells, and the offset at which the rows start.
pub(crate) fn find_separator(
    source: &str,
    given: Option<u8>,
) -> Result<(u8, usize), DocumentError> {
    let start = start_of_text(source);
    if let Some(declared) = declared_separator(&source[start..]) {
        return Ok((declared.separator, start + declared.len));
    }
    let separator = match given {
        Some(separator) => separator,
        None => guess_separator(&source[start..], RowLengths::Alike).map_err(ambiguous)?,
    };
    Ok((separator, start))
}

/// Files with tabs often have no quoting at all, so there a quotation mark matters only at the start.
pub(crate) fn needs_quotes(text: &str, separator: char) -> bool {
    let has_quote = if separator == '\t' {
        text.trim_start().starts_with('"')
    } else {
        text.contains('"')
    };
    has_quote || text.contains([separator, '\n', '\r'])
}

pub(crate) fn never_closed(source: &str, OpenQuote(offset): OpenQuote) -> DocumentError {
    let cause = "a quoted cell does not end; close it, and double the quotation marks inside it";
    DocumentError::at(source, offset, cause)
}

fn ambiguous(TwoSeparators(one, other): TwoSeparators) -> DocumentError {
    let [one, other] = [one, other].map(char::from);
    let cause = format!(
        "either {one:?} or {other:?} may separate the cells; say which in a first line, as in sep={other}"
    );
    DocumentError { line: 1, cause }
}

/// Formulas, codes, dates and values are none.
fn is_prose(cell: &str) -> bool {
    let text = cell.trim();
    let is_one_word = !text.contains(char::is_whitespace);
    let calls_function = text
        .split_once('(')
        .is_some_and(|(name, _)| !name.contains(char::is_whitespace));
    let is_formula = text.starts_with('=')
        || (text.starts_with(FORMULA_STARTS) && (is_one_word || calls_function));
    let is_code = is_one_word
        && text.is_ascii()
        && (text.starts_with('#') || text.contains(char::is_numeric));
    let is_value = VALUES.iter().any(|value| text.eq_ignore_ascii_case(value));
    text.contains(char::is_alphabetic) && !is_formula && !is_code && !is_value
}

fn segment(source: &str, cell: &Cell) -> Segment {
    let (mut segment, mut at) = (Segment::default(), cell.text.start);
    while let Some(len) = source[at..cell.text.end]
        .find("\"\"")
        .filter(|_| cell.is_quoted)
    {
        segment.push_text(&source[at..at + len], at);
        segment.push_decoded('"', at + len..at + len + 2);
        at += len + 2;
    }
    segment.push_text(&source[at..cell.text.end], at);
    segment.shrink_to_fit();
    segment
}

impl DocumentWriter for TableWriter {
    fn spell(
        &self,
        index: usize,
        _source: &str,
        segment: &Segment,
        translated: &TranslatedSegment,
    ) -> Spelling<'_> {
        let before = segment.text();
        let text = &translated.text;
        let was_quoted = self.is_quoted[index];
        let first = |text: &str| text.trim_start().chars().next();
        let adds_quotes = !was_quoted && text != before && needs_quotes(text, self.separator);
        let quote = if adds_quotes { "\"" } else { "" };
        let mut draft = Draft::default();
        draft.spelt(0, quote);
        if text.trim_start().starts_with(FORMULA_STARTS) && first(text) != first(before) {
            draft.spelt(0, "'");
        }
        for character in text.chars() {
            match character {
                '"' if was_quoted || adds_quotes => draft.spelt(1, "\"\""),
                _ => draft.plain(character),
            }
        }
        draft.spelt(0, quote);
        Spelling::Draft(draft)
    }
}
