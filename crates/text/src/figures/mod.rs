//! Reads the figures of a sentence by its language's conventions: amounts, times, and codes such as dates.

mod conventions;
mod digits;

use std::ops::Range;

pub use self::conventions::{Conventions, Half, Measure};
pub use self::digits::{Run, is_neutral_group, is_point, runs};
use crate::characters::{is_currency, is_word_character};

/// Digits that belong together, and what stands beside them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Figure {
    /// From its first digit to its last, or to the end of a time's "pm".
    pub range: Range<usize>,
    /// The digits between its separators, in ASCII.
    pub groups: Vec<String>,
    /// What it is.
    pub reading: Reading,
    /// A sign with the letters of its country, as in `US$`.
    pub currency: Option<Range<usize>>,
    /// The power of ten that a word after it gives.
    pub scale: Option<usize>,
    /// Its English name, and where it ends.
    pub unit: Option<(&'static str, usize)>,
}

/// What a figure is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// A quantity, in groups of thousands.
    Amount {
        /// Whether its last group is a fraction.
        has_fraction: bool,
    },
    /// A decimal with nothing to show that it is no version or section.
    AmountOrLabel,
    /// A time of day.
    Time {
        /// From 0 to 23 if the half of the day is sure, and as written if not.
        hour: usize,
        /// From 0 to 59.
        minute: usize,
        /// Whether the text shows the half of the day.
        is_sure: bool,
    },
    /// It stays as typed: a date, a version, an address, or any number in a language that is not known.
    Code,
}

/// The figures of `text`, in order.
pub fn find_figures(text: &str, conventions: Option<&Conventions>) -> Vec<Figure> {
    let runs = runs(text);
    let between = |one: &Run, next: &Run| &text[one.range.end..next.range.start];
    let is_chained = |one: &Run, next: &Run| match between(one, next) {
        "-" | "/" | ":" => true,
        "h" => one.digits.len() <= 2 && next.digits.len() == 2,
        other => {
            is_point(other)
                || (is_neutral_group(other) && one.digits.len() <= 3 && next.digits.len() == 3)
        }
    };
    let mut figures = Vec::new();
    for chain in runs.chunk_by(is_chained) {
        let divides = |one: &Run, next: &Run| matches!(between(one, next), "-" | "/");
        // One dash or stroke makes a range or a fraction, and more make a date or a serial number.
        let is_pair = chain
            .windows(2)
            .filter(|pair| divides(&pair[0], &pair[1]))
            .count()
            == 1;
        for part in chain.chunk_by(|one, next| !(is_pair && divides(one, next))) {
            figures.push(read(text, part, conventions));
        }
    }
    for next in 1..figures.len() {
        if let Some(time) = start_of_period(text, &figures[next - 1], &figures[next]) {
            figures[next - 1].reading = time;
        }
    }
    figures
}

/// In "10:00-11:00 pm" and "11-2 pm", the end shows which half of the day the start is in.
fn start_of_period(text: &str, start: &Figure, end: &Figure) -> Option<Reading> {
    let Reading::Time {
        hour: last,
        is_sure: true,
        ..
    } = end.reading
    else {
        return None;
    };
    let between = text.get(start.range.end..end.range.start)?.trim();
    let is_dash = matches!(between, "-" | "–" | "—");
    let is_one_word = !between.is_empty() && between.chars().all(char::is_lowercase);
    let (hour, minute) = match (start.reading, start.groups.as_slice()) {
        _ if !text[end.range.clone()].ends_with(['m', 'M', '.']) || start.currency.is_some() => {
            return None;
        }
        (
            Reading::Time {
                hour,
                minute,
                is_sure: false,
            },
            _,
        ) if is_dash || is_one_word => (hour, minute),
        (Reading::Amount { .. }, [hour]) if is_dash => {
            (hour.parse().ok().filter(|hour| (1..=12).contains(hour))?, 0)
        }
        _ => return None,
    };
    let hours_before = (last + 12 - hour) % 12;
    Some(Reading::Time {
        hour: (last + 24 - hours_before) % 24,
        minute,
        is_sure: true,
    })
}

fn read(text: &str, runs: &[Run], conventions: Option<&Conventions>) -> Figure {
    let range = runs[0].range.start..runs[runs.len() - 1].range.end;
    let separators: Vec<&str> = runs
        .windows(2)
        .map(|pair| &text[pair[0].range.end..pair[1].range.start])
        .collect();
    let groups = runs.iter().map(|run| run.digits.clone()).collect();
    let currency = currency_beside(text, &range);
    let mut figure = Figure {
        range,
        groups,
        reading: Reading::Code,
        currency,
        scale: None,
        unit: None,
    };
    if figure.currency.is_none() && figure.read_time(text, &separators) {
        return figure;
    }
    let Some(conventions) = conventions else {
        if separators.is_empty() {
            figure.reading = Reading::Amount {
                has_fraction: false,
            };
        }
        return figure;
    };
    match measure_after(text, figure.range.end, conventions) {
        Some((Measure::Scale(power), _)) => figure.scale = Some(power),
        Some((Measure::Unit(unit), end)) => figure.unit = Some((unit, end)),
        None => {}
    }
    figure.reading = figure
        .amount(text, &separators, conventions)
        .unwrap_or(Reading::Code);
    figure
}

impl Figure {
    /// It as `conventions` write it, if it is an amount.
    pub fn spelling(&self, conventions: &Conventions) -> Option<String> {
        let (whole, fraction) = match self.reading {
            Reading::Amount {
                has_fraction: false,
            } => (&self.groups[..], None),
            Reading::Amount { .. } | Reading::AmountOrLabel => {
                (&self.groups[..self.groups.len() - 1], self.groups.last())
            }
            Reading::Time { .. } | Reading::Code => return None,
        };
        let mut spelling = String::new();
        let digits = whole.concat();
        for (index, digit) in digits.chars().enumerate() {
            if index > 0 && whole.len() > 1 && (digits.len() - index).is_multiple_of(3) {
                spelling.push(conventions.group);
            }
            spelling.push(digit);
        }
        Some(fraction.map_or(spelling.clone(), |fraction| {
            format!("{spelling}{}{fraction}", conventions.decimal)
        }))
    }

    fn read_time(&mut self, text: &str, separators: &[&str]) -> bool {
        let marker = marker_after(text, self.range.end);
        let number = |index: usize| {
            self.groups
                .get(index)
                .map_or(Some(0), |group| group.parse::<usize>().ok())
        };
        let is_clock = match separators {
            [] => marker.is_some(),
            ["."] => marker.is_some() && self.groups[1].len() == 2,
            [":" | "h"] => self.groups[1].len() == 2,
            _ => false,
        };
        let (true, Some(hour @ ..24), Some(minute @ ..60)) = (is_clock, number(0), number(1))
        else {
            return false;
        };
        self.reading = match marker {
            Some((half, end)) if (1..=12).contains(&hour) => {
                self.range.end = end;
                Reading::Time {
                    hour: hour % 12 + if half == Half::Afternoon { 12 } else { 0 },
                    minute,
                    is_sure: true,
                }
            }
            _ => Reading::Time {
                hour,
                minute,
                is_sure: hour == 0 || hour > 12,
            },
        };
        true
    }

    fn amount(
        &self,
        text: &str,
        separators: &[&str],
        conventions: &Conventions,
    ) -> Option<Reading> {
        let has_fraction = separators
            .last()
            .is_some_and(|last| last.starts_with([conventions.decimal, '٫']));
        let whole = &self.groups[..self.groups.len() - usize::from(has_fraction)];
        let is_group = |separator: &&str| {
            separator.starts_with(conventions.group) || is_neutral_group(separator)
        };
        // India puts twos before the last three.
        let is_grouped = whole[0].len() <= 3
            && !whole[0].starts_with('0')
            && whole[1..].iter().all(|group| matches!(group.len(), 2 | 3))
            && whole[whole.len() - 1].len() == 3
            && separators[..whole.len() - 1].iter().all(is_group);
        if whole.len() > 1 && !is_grouped {
            return None;
        }
        let is_measured = self.currency.is_some() || self.scale.is_some() || self.unit.is_some();
        // A plain space may as well divide two numbers.
        if separators.contains(&" ") && !conventions.group.is_whitespace() && !is_measured {
            return None;
        }
        if separators != ["."] || !has_fraction || is_measured {
            return Some(Reading::Amount { has_fraction });
        }
        if is_label(&text[..self.range.start], &text[self.range.end..]) {
            return None;
        }
        // Left as it is, a fraction of three digits would read as thousands.
        Some(if self.groups[1].len() == 3 {
            Reading::Amount { has_fraction }
        } else {
            Reading::AmountOrLabel
        })
    }
}

/// Whether a decimal is the number of something: `Python 3.11`, `§ 4.2`, `4.2(b)`, or `4.2 Installing` as a heading.
fn is_label(before: &str, after: &str) -> bool {
    let mut words = before.split_whitespace().rev();
    let follows_name = match words.next() {
        Some(last) => {
            last.ends_with(['§', '#'])
                || (last.starts_with(char::is_uppercase)
                    && last.ends_with(is_word_character)
                    && words.next().is_some())
        }
        None => after
            .trim_start_matches(['.', ' '])
            .starts_with(char::is_uppercase),
    };
    follows_name
        || after.starts_with('(')
        || before.ends_with(|last: char| last.is_ascii_alphabetic())
}

/// The scale or unit after the number that ends at `end`, and where that ends.
pub fn measure_after(
    text: &str,
    end: usize,
    conventions: &Conventions,
) -> Option<(Measure, usize)> {
    let word = text[end..]
        .strip_prefix([' ', '\u{A0}', '\u{202F}', '-'])
        .unwrap_or(&text[end..]);
    conventions
        .measure_at(word)
        .map(|(measure, len)| (measure, text.len() - word.len() + len))
}

/// The "a.m." or "PM" after the number that ends at `end`, as many languages write it, and where it ends.
pub fn marker_after(text: &str, end: usize) -> Option<(Half, usize)> {
    let marker = text[end..]
        .strip_prefix([' ', '\u{A0}', '\u{202F}'])
        .unwrap_or(&text[end..]);
    let half = match marker.chars().next()? {
        'a' | 'A' => Half::Morning,
        'p' | 'P' => Half::Afternoon,
        _ => return None,
    };
    let dotted = marker[1..]
        .strip_prefix('.')
        .map(|rest| rest.strip_prefix(' ').unwrap_or(rest));
    let rest = dotted
        .unwrap_or(&marker[1..])
        .strip_prefix(['m', 'M'])
        .filter(|rest| !rest.starts_with(is_word_character))?;
    // A last full stop also ends the sentence.
    let rest = rest
        .strip_prefix('.')
        .filter(|rest| dotted.is_some() && !rest.is_empty())
        .unwrap_or(rest);
    Some((half, text.len() - rest.len()))
}

/// The currency sign before or after `range`, with its country.
pub fn currency_beside(text: &str, range: &Range<usize>) -> Option<Range<usize>> {
    let country_start = |sign: usize| {
        let start = text[..sign]
            .trim_end_matches(|letter: char| letter.is_ascii_uppercase())
            .len();
        if sign - start <= 3 { start } else { sign }
    };
    let before = text[..range.start]
        .strip_suffix([' ', '\u{A0}', '\u{202F}'])
        .unwrap_or(&text[..range.start]);
    if let Some(rest) = before.strip_suffix(is_currency).filter(|rest| {
        !rest
            .trim_end()
            .ends_with(|last: char| last.is_ascii_digit())
            || before.len() == range.start
    }) {
        return Some(country_start(rest.len())..before.len());
    }
    let after = text[range.end..]
        .strip_prefix([' ', '\u{A0}', '\u{202F}'])
        .unwrap_or(&text[range.end..]);
    let rest = after.strip_prefix(is_currency)?;
    // In "in 2019 $5" the sign belongs to the next number.
    (!rest.starts_with(is_word_character))
        .then(|| text.len() - after.len()..text.len() - rest.len())
}
