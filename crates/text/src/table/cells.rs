//! The cells of a table with separators, as spans of its source.

use std::ops::Range;

pub struct Cell {
    /// Without its quotation marks.
    pub text: Range<usize>,
    pub is_quoted: bool,
}

/// A quotation mark at this offset opens a cell, but none ends it.
pub struct OpenQuote(pub usize);

/// The rows from `start` on. An error is the last item.
pub fn rows(
    source: &str,
    start: usize,
    separator: u8,
) -> impl Iterator<Item = Result<Vec<Cell>, OpenQuote>> {
    let bytes = source.as_bytes();
    let mut at = start;
    std::iter::from_fn(move || {
        bytes.get(at)?;
        let mut row = Vec::new();
        loop {
            let Ok((cell, end)) = cell(bytes, at, separator) else {
                let error = OpenQuote(at);
                at = bytes.len();
                return Some(Err(error));
            };
            row.push(cell);
            at = end + 1;
            if bytes[end..].starts_with(b"\r\n") {
                at += 1;
            }
            if bytes.get(end) != Some(&separator) {
                return Some(Ok(row));
            }
        }
    })
}

/// The cell at `start`, and the offset of what ends it.
fn cell(bytes: &[u8], start: usize, separator: u8) -> Result<(Cell, usize), OpenQuote> {
    let ends_cell = |at: usize| {
        bytes
            .get(at)
            .is_none_or(|&byte| byte == separator || byte == b'\n' || byte == b'\r')
    };
    let after_spaces = |from: usize| {
        from + bytes[from..]
            .iter()
            .take_while(|&&byte| byte == b' ')
            .count()
    };
    let opening = after_spaces(start);
    let bare_end = (start..).find(|&at| ends_cell(at)).unwrap_or(start);
    if bytes.get(opening) == Some(&b'"') {
        let closing = closing_quote(bytes, opening + 1);
        if let Some(closing) = closing.filter(|&closing| ends_cell(after_spaces(closing + 1))) {
            return Ok((
                Cell {
                    text: opening + 1..closing,
                    is_quoted: true,
                },
                after_spaces(closing + 1),
            ));
        }
        // A cell may start with a quotation. Files with tabs often have no quoting at all.
        if separator != b'\t' && closing.is_none_or(|closing| closing > bare_end) {
            return Err(OpenQuote(opening));
        }
    }
    Ok((
        Cell {
            text: start..bare_end,
            is_quoted: false,
        },
        bare_end,
    ))
}

/// The first quotation mark from `at` on that is not doubled.
fn closing_quote(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += bytes[at..].iter().position(|&byte| byte == b'"')?;
        if bytes.get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        at += 2;
    }
}
