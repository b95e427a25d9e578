//! Finds what separates the cells of a table.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::cells::{Cell, OpenQuote, rows};

/// What a first line such as `sep=;` says.
pub struct DeclaredSeparator {
    pub separator: u8,
    /// The length of that line, without its end.
    pub len: usize,
}

pub fn declared_separator(text: &str) -> Option<DeclaredSeparator> {
    let line = text.split(['\n', '\r']).next()?;
    let (name, value) = line.trim_start_matches('"').split_once('=')?;
    let (&separator, rest) = value.as_bytes().split_first()?;
    // A spreadsheet that saves such a file again quotes the line, or fills it up with empty cells.
    let is_padding = |&byte: &u8| b"\" ,;\t".contains(&byte) || byte == separator;
    let is_declaration =
        name.eq_ignore_ascii_case("sep") && separator != b'"' && rest.iter().all(is_padding);
    is_declaration.then_some(DeclaredSeparator {
        separator,
        len: line.len(),
    })
}

/// What is known of a table's rows before it is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowLengths {
    /// Most have the same number of cells, which may be one: a column of sentences, with their commas.
    Alike,
    /// Any may have a single cell, as a glossary's term without a translation does.
    Ragged,
}

/// Two signs fit equally well.
#[derive(Clone, Copy, Debug)]
pub struct TwoSeparators(pub u8, pub u8);

/// Reads the first rows with each sign that may be the separator, and takes the one that fits best.
pub fn guess_separator(text: &str, lengths: RowLengths) -> Result<u8, TwoSeparators> {
    match lengths {
        RowLengths::Alike => {
            const SAMPLE: usize = 200;
            let trials = [b',', b';', b'\t', b'|'].map(|sign| Trial::new(text, sign, SAMPLE));
            Ok(best(&trials, Trial::fit_as_grid)?.unwrap_or(b','))
        }
        RowLengths::Ragged => {
            const SAMPLE: usize = 1000;
            let [tab, comma, semicolon] =
                [b'\t', b',', b';'].map(|sign| Trial::new(text, sign, SAMPLE));
            // Terms may hold commas but hardly tabs, so one tab settles it, unless it is a stray in a full CSV.
            let most_divided = comma.divided.max(semicolon.divided);
            let is_stray = 2 * tab.with_two_values < tab.rows && most_divided >= tab.rows;
            if (tab.with_two_values > 0 && !is_stray) || tab.divided >= most_divided.max(1) {
                return Ok(b'\t');
            }
            Ok(best(&[comma, semicolon], Trial::fit_as_list)?.unwrap_or(b'\t'))
        }
    }
}

/// The sign with the highest `fit`, if any fits at all.
fn best<Fit: Ord + Copy>(
    trials: &[Trial],
    fit: fn(&Trial) -> Option<Fit>,
) -> Result<Option<u8>, TwoSeparators> {
    let mut ranked: Vec<_> = trials
        .iter()
        .filter_map(|trial| Some((fit(trial)?, trial.sign)))
        .collect();
    ranked.sort_by_key(|&(fit, _)| Reverse(fit));
    match ranked[..] {
        [] => Ok(None),
        [(first, one), (second, other), ..] if first == second => Err(TwoSeparators(one, other)),
        [(_, sign), ..] => Ok(Some(sign)),
    }
}

/// How the first rows look if one sign is taken for the separator. Blank lines do not count.
#[derive(Default)]
struct Trial {
    sign: u8,
    rows: usize,
    /// The rows with several cells, and those with several that are not empty.
    divided: usize,
    with_two_values: usize,
    /// How many of the divided rows have each number of cells.
    widths: HashMap<usize, usize>,
    /// The signs that do not look like punctuation, which has a space after it or lies in a number.
    tight: usize,
    /// Whether the sign stands before or after a quoted cell.
    touches_quotes: bool,
}

impl Trial {
    fn new(text: &str, sign: u8, sample: usize) -> Self {
        let mut trial = Self {
            sign,
            ..Self::default()
        };
        for row in rows(text, 0, sign) {
            match row {
                _ if trial.rows == sample => break,
                Ok(row) => trial.add(text, &row),
                Err(OpenQuote(at)) => {
                    trial.touches_quotes |= text[..at].ends_with(char::from(sign))
                }
            }
        }
        trial
    }

    fn add(&mut self, text: &str, row: &[Cell]) {
        let content = |cell: &Cell| &text[cell.text.clone()];
        let values = row
            .iter()
            .filter(|cell| !content(cell).trim().is_empty())
            .count();
        if row.len() == 1 {
            self.rows += values;
            return;
        }
        self.rows += 1;
        self.divided += 1;
        self.with_two_values += usize::from(values > 1);
        *self.widths.entry(row.len()).or_default() += 1;
        for (before, after) in row.iter().zip(&row[1..]) {
            let is_quoted = before.is_quoted || after.is_quoted;
            let is_decimal = self.sign == b','
                && content(before).ends_with(char::is_numeric)
                && content(after).starts_with(char::is_numeric);
            let is_punctuation = is_decimal || content(after).starts_with(' ');
            self.touches_quotes |= is_quoted;
            self.tight += usize::from(is_quoted || !is_punctuation);
        }
    }

    /// How many rows have the same number of cells, and then how many signs are tight. It must divide half the rows.
    fn fit_as_grid(&self) -> Option<(usize, usize)> {
        let most_alike = *self.widths.values().max()?;
        if 2 * self.divided < self.rows {
            return None;
        }
        // Signs that are all followed by a space may be the punctuation of a single column, so they yield to any others.
        if self.tight == 0 {
            return Some((usize::from(self.sign == b','), 0));
        }
        Some((most_alike, self.tight))
    }

    /// How many rows it divides, then whether it touches quotes, and then whether any sign is tight.
    fn fit_as_list(&self) -> Option<(usize, bool, bool)> {
        let fits = self.divided > 0 || self.touches_quotes;
        fits.then_some((self.divided, self.touches_quotes, self.tight > 0))
    }
}
