//! Finds the figures of a sentence, and tells what each is.

use super::beside::{currency_beside, measure_after};
use super::chain::{Joint, Link, chain};
use super::clock::read_clock;
use super::conventions::{Conventions, Measure};
use super::digits::{ascii_digit, in_ascii, is_neutral_group};
use super::figure::{Figure, Reading};
use crate::characters::is_word_character;

/// The figures of `text`, in order.
pub fn find_figures(text: &str, conventions: Option<&Conventions>) -> Vec<Figure> {
    let mut figures = Vec::new();
    let mut done = 0;
    while let Some(offset) = text[done..].find(|next| ascii_digit(next).is_some()) {
        let links: Vec<Link> = chain(text, done + offset).collect();
        done = links[links.len() - 1].digits.end;
        // One dash or stroke makes a range or a fraction, and more make a date or a serial number.
        let is_divider = |link: &Link| link.joint == Some(Joint::Divider);
        let is_pair = links.iter().filter(|link| is_divider(link)).count() == 1;
        for part in links.chunk_by(|_, next| !(is_pair && is_divider(next))) {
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

fn read(text: &str, links: &[Link], conventions: Option<&Conventions>) -> Figure {
    let range = links[0].digits.start..links[links.len() - 1].digits.end;
    let mut figure = Figure {
        groups: links
            .iter()
            .map(|link| in_ascii(&text[link.digits.clone()]))
            .collect(),
        reading: Reading::Code,
        currency: currency_beside(text, &range),
        scale: None,
        unit: None,
        range,
    };
    if figure.currency.is_none()
        && let Some(clock) = read_clock(text, links)
    {
        figure.reading = Reading::Time {
            hour: clock.hour,
            minute: clock.minute,
            is_sure: clock.is_sure,
        };
        figure.range.end = clock.end;
        return figure;
    }
    let Some(conventions) = conventions else {
        if links.len() == 1 {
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
    let separators: Vec<&str> = links[1..]
        .iter()
        .map(|link| &text[link.sign.clone()])
        .collect();
    figure.reading = read_amount(&figure, text, &separators, conventions).unwrap_or(Reading::Code);
    figure
}

fn read_amount(
    figure: &Figure,
    text: &str,
    separators: &[&str],
    conventions: &Conventions,
) -> Option<Reading> {
    let has_fraction = separators
        .last()
        .is_some_and(|last| last.starts_with([conventions.decimal, '٫']));
    let whole = &figure.groups[..figure.groups.len() - usize::from(has_fraction)];
    if whole.len() > 1 && !are_thousands(whole, &separators[..whole.len() - 1], conventions) {
        return None;
    }
    let is_measured = figure.currency.is_some() || figure.scale.is_some() || figure.unit.is_some();
    // A plain space may as well divide two numbers.
    if separators.contains(&" ") && !conventions.group.is_whitespace() && !is_measured {
        return None;
    }
    let looks_like_label = separators == ["."] && has_fraction && !is_measured;
    if !looks_like_label {
        return Some(Reading::Amount { has_fraction });
    }
    if is_label(&text[..figure.range.start], &text[figure.range.end..]) {
        return None;
    }
    // Left as it is, a fraction of three digits would read as thousands.
    Some(if figure.groups[1].len() == 3 {
        Reading::Amount { has_fraction }
    } else {
        Reading::AmountOrLabel
    })
}

fn are_thousands(groups: &[String], separators: &[&str], conventions: &Conventions) -> bool {
    let [first, middle @ .., last] = groups else {
        return false;
    };
    let is_separator = |sign: &&str| sign.starts_with(conventions.group) || is_neutral_group(sign);
    // India puts twos before the last three.
    first.len() <= 3
        && !first.starts_with('0')
        && middle.iter().all(|group| matches!(group.len(), 2 | 3))
        && last.len() == 3
        && separators.iter().all(is_separator)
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
