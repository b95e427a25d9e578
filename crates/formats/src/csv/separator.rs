//! Finds what separates the cells of a CSV file.

use std::collections::HashMap;

use super::cells::{Cell, rows};

/// How many rows decide.
const SAMPLE: usize = 200;
/// The first is the one that a single column is taken to have.
const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];

/// The separator that a first line such as `sep=;` names, and where the rows start.
pub(super) fn declared(source: &str, start: usize) -> Option<(u8, usize)> {
    let line = source[start..].split(['\n', '\r']).next()?;
    match line.trim_matches('"').as_bytes() {
        [name @ .., b'=', separator] if name.eq_ignore_ascii_case(b"sep") && *separator != b'"' => {
            Some((*separator, start + line.len()))
        }
        _ => None,
    }
}

/// The error has two signs that fit equally well.
pub(super) fn guess(source: &str, start: usize) -> Result<u8, [u8; 2]> {
    let mut ranked = SEPARATORS.map(|separator| (fit(source, start, separator), separator));
    ranked.sort_by_key(|&(fit, _)| std::cmp::Reverse(fit));
    match ranked {
        [(None, _), ..] => Ok(SEPARATORS[0]),
        [(best, one), (second, other), ..] if best == second => Err([one, other]),
        [(_, separator), ..] => Ok(separator),
    }
}

/// How many rows have the same number of cells, and how many separators do not look like punctuation. It is `None`
/// unless it divides at least half of the rows.
fn fit(source: &str, start: usize, separator: u8) -> Option<(usize, usize)> {
    let is_filled =
        |row: &Vec<Cell>| row.len() > 1 || !source[row[0].text.clone()].trim().is_empty();
    let (mut widths, mut count, mut tight) = (HashMap::new(), 0, 0);
    for row in rows(source, start, separator)
        .map_while(Result::ok)
        .filter(is_filled)
        .take(SAMPLE)
    {
        count += 1;
        if row.len() > 1 {
            *widths.entry(row.len()).or_insert(0) += 1;
        }
        for pair in row.windows(2) {
            let (before, after) = (&source[pair[0].text.clone()], &source[pair[1].text.clone()]);
            let is_decimal = separator == b','
                && before.ends_with(char::is_numeric)
                && after.starts_with(char::is_numeric);
            tight += usize::from(
                pair[0].is_quoted || pair[1].is_quoted || !(after.starts_with(' ') || is_decimal),
            );
        }
    }
    // Signs that are all followed by a space may be the punctuation of a single column, so they yield to any others.
    let most_alike = widths
        .values()
        .copied()
        .max()
        .filter(|_| 2 * widths.values().sum::<usize>() >= count)?;
    Some((
        if tight > 0 {
            most_alike
        } else {
            usize::from(separator == SEPARATORS[0])
        },
        tight,
    ))
}
