//! Finds the figures of a sentence, and tells what each is.

use super::beside::Beside;
use super::chain::{Joint, Link, chain};
use super::clock::read_clock;
use super::compound::join_compounds;
use super::conventions::Conventions;
use super::digits::{ascii_digit, in_ascii, is_neutral_group};
use super::figure::{Figure, Reading};
use super::lists::mark_references;
use crate::characters::{is_currency, is_word_character};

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
    mark_references(text, &mut figures, conventions);
    join_compounds(text, figures)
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
    let is_dash = matches!(between, "-" | "–" | "—" | "~" | "～" | "〜");
    let is_one_word = !between.is_empty() && between.chars().all(char::is_lowercase);
    let (hour, minute) = match (start.reading, start.groups.as_slice()) {
        _ if !text[end.range.clone()].ends_with(['m', 'M', '.'])
            || start.beside.currency.is_some() =>
        {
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
    let mut range = links[0].digits.start..links[links.len() - 1].digits.end;
    let mut groups: Vec<String> = links
        .iter()
        .map(|link| in_ascii(&text[link.digits.clone()]))
        .collect();
    let mut separators: Vec<&str> = links[1..]
        .iter()
        .map(|link| &text[link.sign.clone()])
        .collect();
    if links.len() == 1 && ends_with_bare_point(&text[..range.start], conventions) {
        range.start -= ".".len();
        groups.insert(0, "0".to_owned());
        separators.push(".");
    }
    let mut figure = Figure {
        beside: Beside::read(text, range.clone(), conventions),
        range,
        groups,
        reading: Reading::Code,
    };
    if figure.beside.currency_symbol().is_none()
        && let Some(clock) = read_clock(text, links)
    {
        figure.reading = Reading::Time {
            hour: clock.hour,
            minute: clock.minute,
            is_sure: clock.is_sure,
        };
        figure.range.end = clock.end;
        figure.beside = Beside {
            extent: figure.range.clone(),
            ..Beside::default()
        };
        return figure;
    }
    let reading = match conventions {
        Some(conventions) => read_amount(&figure, text, &separators, conventions),
        None => read_in_any_language(links),
    };
    figure.reading = reading.unwrap_or(Reading::Code);
    figure
}

/// Whether `before` ends with the point of a fraction that lacks its zero: `.5 mg`, `$.99`.
fn ends_with_bare_point(before: &str, conventions: Option<&Conventions>) -> bool {
    let Some(rest) = before.strip_suffix('.') else {
        return false;
    };
    // After a minus it is one too, but not in the range `4.25-.35`.
    let rest = rest.strip_suffix('-').unwrap_or(rest);
    let starts_number = |last: char| last == ' ' || last == '(' || is_currency(last);
    conventions.is_some_and(|own| own.decimal == '.')
        && (rest.is_empty() || rest.ends_with(starts_number))
}

/// Reads what some language could have written as an amount.
fn read_in_any_language(links: &[Link]) -> Option<Reading> {
    let [_, middle @ .., last] = links else {
        return Some(Reading::Amount {
            has_fraction: false,
        });
    };
    let is_in_number = |link: &Link| matches!(link.joint, Some(Joint::Point | Joint::Group));
    // India puts twos before the last three.
    let has_thousands = middle.is_empty()
        || middle.last().is_some_and(|link| link.digits.len() == 3)
        || last.digits.len() == 3;
    (has_thousands && links[1..].iter().all(is_in_number)).then_some(Reading::Unknown)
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
    let is_measured = figure.beside.is_measured();
    // A plain space may as well divide two numbers.
    if separators.contains(&" ") && !conventions.group.is_whitespace() && !is_measured {
        return None;
    }
    let looks_like_label = separators == ["."] && has_fraction && !is_measured;
    if !looks_like_label {
        return Some(Reading::Amount { has_fraction });
    }
    // No section or version starts with a bare point, and hardly one with a zero before three digits.
    let is_fraction = text[figure.range.clone()].starts_with('.')
        || (figure.groups[0] == "0" && figure.groups[1].len() == 3);
    if is_fraction {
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
