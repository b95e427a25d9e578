//! CSV and TSV. Each cell with prose is a segment, and separators, quoting and all other cells stay.

use std::borrow::Cow;
use std::ops::Range;

use neroli_text::table::{
    Cell, OpenQuote, RowLengths, TwoSeparators, declared_separator, guess_separator, rows,
};
use neroli_text::tags::escape_in_text;
use neroli_text::{Edge, Piece, Segment, TranslatedSegment, start_of_text};

use crate::cells::{CellMarkup, FORMULA_STARTS, Markup, Survey};
use crate::draft::Draft;
use crate::error::DocumentError;
use crate::hints::Hints;
use crate::message::copy;
use crate::reader::{FormatReader, Parsed, count_lines, count_signs};
use crate::slots::{DocumentWriter, Spelling};

#[derive(Clone, Debug)]
struct TableWriter {
    separator: char,
    /// One for each segment.
    cells: Vec<CellSyntax>,
}

#[derive(Clone, Copy, Debug)]
struct CellSyntax {
    is_quoted: bool,
    is_html: bool,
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
        let mut survey = Survey::default();
        for (index, row) in rows(source, start, separator).enumerate() {
            let row = row.map_err(|open| never_closed(source, open))?;
            for (column, cell) in row.iter().enumerate() {
                survey.add(
                    index,
                    column,
                    &source[cell.text.clone()].replace("\"\"", "\""),
                );
            }
        }
        let selection = survey
            .select(hints.columns)
            .map_err(|cause| DocumentError { line: 1, cause })?;
        let mut segments = Vec::new();
        let mut writer = TableWriter {
            separator: separator.into(),
            cells: Vec::new(),
        };
        for (index, row) in rows(source, start, separator).flatten().enumerate() {
            for (column, cell) in row.iter().enumerate() {
                if selection.takes(index, column, &source[cell.text.clone()]) {
                    let decoded = decode(source, cell);
                    let CellMarkup { parts, is_html } = CellMarkup::find(decoded.text());
                    segments.push(with_markup(decoded, &parts));
                    writer.cells.push(CellSyntax {
                        is_quoted: cell.is_quoted,
                        is_html,
                    });
                }
            }
        }
        Ok(Parsed::new(segments, writer))
    }

    fn count_parts(&self, source: &str) -> usize {
        count_lines(source) + count_signs(source, b",;\t|<&*") + count_signs(source, b"\"") / 2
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

fn decode(source: &str, cell: &Cell) -> Segment {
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

fn with_markup(decoded: Segment, parts: &[(Markup, Range<usize>)]) -> Segment {
    if parts.is_empty() {
        return decoded;
    }
    let (mut segment, mut done) = (Segment::default(), 0);
    for (markup, place) in parts {
        copy(&decoded, done..place.start, &mut segment);
        let origin = decoded.origins().range(place.clone());
        match *markup {
            Markup::Open => _ = segment.open(origin),
            Markup::Close => segment.close(origin),
            Markup::Atom => segment.push_atom(origin),
            Markup::Break => segment.push_decoded('\n', origin),
            Markup::Character(character) => segment.push_decoded(character, origin),
        }
        done = place.end;
    }
    copy(&decoded, done..decoded.text().len(), &mut segment);
    segment.shrink_to_fit();
    segment
}

impl CellSyntax {
    /// Gives `write` each character and each tag of the new cell, with its length in the translation. They have no
    /// escapes of the table's yet.
    fn each_part(
        self,
        source: &str,
        segment: &Segment,
        translated: &TranslatedSegment,
        mut write: impl FnMut(usize, &str),
    ) {
        let unquoted = |range: Range<usize>| match &source[range] {
            spelt if self.is_quoted && spelt.contains('"') => {
                Cow::Owned(spelt.replace("\"\"", "\""))
            }
            spelt => Cow::Borrowed(spelt),
        };
        for piece in translated.pieces.iter() {
            match piece {
                Piece::Edge(Edge::Open(mark)) => {
                    write(0, &unquoted(segment.marks()[mark].opening.clone()))
                }
                Piece::Edge(Edge::Close(mark)) => {
                    write(0, &unquoted(segment.marks()[mark].closing.clone()))
                }
                Piece::Text { text } => {
                    for new in translated.text[text].chars() {
                        let escape = escape_in_text(new).filter(|_| self.is_html);
                        write(
                            new.len_utf8(),
                            escape.unwrap_or(new.encode_utf8(&mut [0; 4])),
                        );
                    }
                }
                Piece::Copy { original, .. } => {
                    for (offset, own) in segment.text()[original.clone()].char_indices() {
                        let start = original.start + offset;
                        write(
                            own.len_utf8(),
                            &unquoted(segment.origins().range(start..start + own.len_utf8())),
                        );
                    }
                }
            }
        }
    }
}

impl DocumentWriter for TableWriter {
    fn spell(
        &self,
        index: usize,
        source: &str,
        segment: &Segment,
        translated: &TranslatedSegment,
    ) -> Spelling<'_> {
        let (cell, before) = (self.cells[index], &source[segment.extent()]);
        let mut text = String::new();
        cell.each_part(source, segment, translated, |_, part| text += part);
        let first = |text: &str| text.trim_start().chars().next();
        let adds_quotes = !cell.is_quoted && text != before && needs_quotes(&text, self.separator);
        let quote = if adds_quotes { "\"" } else { "" };
        let mut draft = Draft::default();
        draft.spelt(0, quote);
        if text.trim_start().starts_with(FORMULA_STARTS) && first(&text) != first(before) {
            draft.spelt(0, "'");
        }
        let doubles_quotes = cell.is_quoted || adds_quotes;
        cell.each_part(source, segment, translated, |len, part| {
            match part.parse() {
                _ if doubles_quotes && part.contains('"') => {
                    draft.spelt(len, &part.replace('"', "\"\""))
                }
                Ok(same) if part.len() == len => draft.plain(same),
                _ => draft.spelt(len, part),
            }
        });
        draft.spelt(0, quote);
        Spelling::Draft(draft)
    }
}
