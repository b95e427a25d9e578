//! The places in a translation whose digits could be a figure of the source.

use std::ops::Range;

use neroli_text::figures::{Figure, Reading, is_neutral_group, is_point, listed_with};
use neroli_text::is_unspaced;

use super::numbers::{Numbers, Span};
use crate::guard::fact::Fact;

/// How closely digits agree with a figure.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Likeness {
    /// The separators are in the same places.
    Groups,
    /// The digits are the same, wherever the separators went.
    Digits,
    /// It is written with other zeros or another scale: 2.5 for 2.50, or 350万 for 3.5 million.
    Value,
}

impl Likeness {
    pub const CLOSEST_FIRST: [Self; 3] = [Self::Groups, Self::Digits, Self::Value];
}

/// The unclaimed places that are as like the `fact` as that. `all` are the facts of its sentence.
pub(super) fn find(
    numbers: &Numbers,
    fact: &Fact,
    likeness: Likeness,
    all: &[&Fact],
) -> Vec<Range<usize>> {
    // Only a time such as `1200 GMT` is known by its digits alone.
    let is_time = matches!(fact.figure.reading, Reading::Time { .. });
    if is_time && (likeness != Likeness::Groups || !fact.typed.chars().all(char::is_numeric)) {
        return Vec::new();
    }
    if likeness == Likeness::Value {
        let mut places = with_same_value(numbers, fact);
        places.extend(in_times_and_dates(numbers, &fact.figure));
        return places;
    }
    let digits = fact.figure.groups.concat();
    let mut places = Vec::new();
    for first in 0..numbers.runs.len() {
        let Some(span) = span_with_digits(numbers, first, &digits) else {
            continue;
        };
        let is_like = match likeness {
            Likeness::Groups => has_same_groups(numbers, &fact.figure, &span),
            _ => has_harmless_separators(numbers, fact, &span),
        };
        if is_like && stands_alone(numbers, &fact.figure, &span, all) {
            places.push(numbers.range(&span));
        }
    }
    places
}

/// The unclaimed runs from `first` on that have just these digits.
fn span_with_digits(numbers: &Numbers, first: usize, mut digits: &str) -> Option<Span> {
    for run in first..numbers.runs.len() {
        if numbers.is_claimed(run) {
            return None;
        }
        digits = digits.strip_prefix(numbers.runs[run].digits.as_str())?;
        if digits.is_empty() {
            return Some(first..run + 1);
        }
    }
    None
}

fn has_same_groups(numbers: &Numbers, figure: &Figure, span: &Span) -> bool {
    // A model may put a space after a separator, or write a code with others.
    let is_separator = |run: usize| {
        let separator = numbers.separator_before(run);
        let sign = separator.trim_end_matches(' ');
        let is_of_code = figure.reading == Reading::Code && matches!(sign, "-" | "–" | "/" | ":");
        is_point(sign) || is_neutral_group(separator) || is_of_code
    };
    let groups = numbers.runs[span.clone()].iter().map(|run| &run.digits);
    groups.eq(&figure.groups) && (span.start + 1..span.end).all(is_separator)
}

/// Whether the span is one number, whose separators will be rewritten or only divide thousands.
fn has_harmless_separators(numbers: &Numbers, fact: &Fact, span: &Span) -> bool {
    if !(span.start + 1..span.end).all(|run| numbers.is_inside_number(run)) {
        return false;
    }
    if fact.number.is_some() && has_ascii_digits(&numbers.text[numbers.range(span)]) {
        return true;
    }
    let is_fraction = matches!(fact.figure.reading, Reading::Amount { has_fraction: true });
    let later_runs = numbers.runs[span.start + 1..span.end].iter();
    let mut later_groups = later_runs
        .map(|run| &run.digits)
        .chain(&fact.figure.groups[1..]);
    !is_fraction && later_groups.all(|group| group.len() == 3)
}

/// Digits of another script are left as they are.
pub(super) fn has_ascii_digits(number: &str) -> bool {
    !number.contains(|own: char| own.is_numeric() && !own.is_ascii())
}

/// Whether the span is no part of a longer number, as 2 is of 2,5 and of 2 000.
fn stands_alone(numbers: &Numbers, figure: &Figure, span: &Span, all: &[&Fact]) -> bool {
    let divides = |later_run: usize, neighbour: usize| {
        if !numbers.is_inside_number(later_run) || figure.reading == Reading::Code {
            return true;
        }
        // A space may also stand between two of the source's numbers: "in 2 100-metre races".
        let digits = &numbers.runs[neighbour].digits;
        let is_other_figure = all.iter().any(|other| other.figure.groups.contains(digits));
        !is_point(numbers.separator_before(later_run))
            && (is_other_figure
                || numbers.is_claimed(neighbour)
                || numbers.runs[later_run - 1].digits.len() > 3)
    };
    divides(span.start, span.start.saturating_sub(1)) && divides(span.end, span.end)
}

fn with_same_value(numbers: &Numbers, fact: &Fact) -> Vec<Range<usize>> {
    let wanted = values(&fact.figure, fact.shared_power);
    let figures = numbers.figures();
    let mut places = Vec::new();
    for figure in figures.iter().filter(|own| numbers.is_free(&own.range)) {
        let listed = listed_with(numbers.text, figures, figure.range.start);
        let shared_power = listed.last().and_then(|last| last.beside.power());
        let is_wanted = |value: &Option<u128>| value.is_some() && wanted.contains(value);
        if values(figure, shared_power).iter().any(is_wanted)
            || may_be_rescaled(numbers, fact, figure)
        {
            places.push(figure.range.clone());
        }
    }
    places
}

/// A plain number may become part of a time or a date: the 22 and the 8 of "22 h 8" are in "10:08 pm".
fn in_times_and_dates(numbers: &Numbers, figure: &Figure) -> Vec<Range<usize>> {
    let value = match figure.groups.as_slice() {
        [digits] if !figure.beside.is_measured() => digits.parse::<usize>().ok(),
        _ => None,
    };
    let figures = numbers.figures();
    let mut places = Vec::new();
    for (index, run) in numbers.runs.iter().enumerate() {
        let Some(holder) =
            figures.get(figures.partition_point(|own| own.range.end <= run.range.start))
        else {
            break;
        };
        let is_same = match holder.reading {
            Reading::Time { hour, .. }
                if holder.range.start == run.range.start && value == Some(hour) =>
            {
                true
            }
            Reading::Time { .. } => run.digits.parse().ok() == value,
            Reading::Code if holder.groups.len() > 2 => run.digits.parse().ok() == value,
            _ => false,
        };
        if value.is_some() && is_same && !numbers.is_claimed(index) {
            places.push(run.range.clone());
        }
    }
    places
}

/// What a figure is worth by itself, and with the scale of its list if it has none.
fn values(figure: &Figure, shared_power: Option<usize>) -> [Option<u128>; 2] {
    let shared_power = shared_power.filter(|_| figure.beside.scale.is_none());
    [
        figure.value(),
        shared_power.and_then(|power| figure.value_with_power(power)),
    ]
}

/// Where the language is not known, any letter of a script that counts in ten thousands may be a scale.
fn may_be_rescaled(numbers: &Numbers, fact: &Fact, found: &Figure) -> bool {
    let has_such_letter = numbers.text[found.range.end..].starts_with(is_unspaced)
        || fact.following.starts_with(is_unspaced);
    let significant = |figure: &Figure| figure.groups.concat().trim_matches('0').to_owned();
    numbers.conventions.is_none()
        && has_such_letter
        && significant(found) == significant(&fact.figure)
}
