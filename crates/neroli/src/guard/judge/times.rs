//! Finds a time of day in a translation.

use std::ops::Range;

use neroli_text::figures::{Figure, Half, Reading, marker_after};

use super::numbers::{Numbers, Span};

/// "8 hours and 30" has this many words between the hour and the minutes.
const MOST_WORDS_BEFORE_MINUTES: usize = 2;

#[derive(Clone, Copy)]
struct Time {
    hour: usize,
    minute: usize,
    /// Whether the source shows the half of the day.
    is_sure: bool,
}

impl Time {
    /// The time that a `figure` is, or has become in the `target`.
    fn of(figure: &Figure, target: &str) -> Option<Self> {
        if let Reading::Time {
            hour,
            minute,
            is_sure,
        } = figure.reading
        {
            return Some(Self {
                hour,
                minute,
                is_sure,
            });
        }
        let (hour, minute) = hour_and_minute(figure)?;
        if !target.contains(&format!(":{minute}")) {
            return None;
        }
        let hour = hour.parse().ok().filter(|&hour| hour < 24)?;
        let minute = minute.parse().ok().filter(|&minute| minute < 60)?;
        Some(Self {
            hour,
            minute,
            is_sure: hour > 12,
        })
    }
}

/// Some write a time as 22.08, which is read as a code.
fn hour_and_minute(figure: &Figure) -> Option<(&str, &str)> {
    if figure.beside.is_measured() {
        return None;
    }
    match (figure.reading, figure.groups.as_slice()) {
        (Reading::Code | Reading::Unknown, [hour, minute]) if minute.len() == 2 => {
            Some((hour, minute))
        }
        _ => None,
    }
}

/// Where the translation has the time that a `figure` is, on either clock.
pub(super) fn find(numbers: &Numbers, figure: &Figure) -> Option<Range<usize>> {
    let time = Time::of(figure, numbers.text)?;
    find_hour_and_minutes(numbers, time).or_else(|| find_read_alike(numbers, time))
}

fn find_hour_and_minutes(numbers: &Numbers, time: Time) -> Option<Range<usize>> {
    (0..numbers.runs.len()).find_map(|first| {
        let written_hour = unclaimed_value(numbers, first)?;
        if written_hour > 24 || written_hour % 12 != time.hour % 12 {
            return None;
        }
        let place = numbers.range(&with_minutes(numbers, first, time.minute)?);
        let is_same = !time.is_sure || is_in_right_half(numbers, time, written_hour, place.end);
        is_same.then_some(place)
    })
}

/// Whether the translation has a word for the half of the day that `hour` is in, such as "noon".
pub(super) fn mentions_half_of(numbers: &Numbers, hour: usize) -> bool {
    mentions(numbers, half_of(hour))
}

fn unclaimed_value(numbers: &Numbers, run: usize) -> Option<usize> {
    if numbers.is_claimed(run) {
        return None;
    }
    numbers.runs[run].digits.parse().ok()
}

/// The run of an `hour` and that of its minutes, if those are right. A full hour needs none.
fn with_minutes(numbers: &Numbers, hour: usize, minute: usize) -> Option<Span> {
    let next = hour + 1;
    if next < numbers.runs.len() {
        let separator = numbers.separator_before(next);
        let is_close = separator.split_whitespace().count() <= MOST_WORDS_BEFORE_MINUTES;
        if is_close && unclaimed_value(numbers, next) == Some(minute) {
            return Some(hour..next + 1);
        }
        let has_other_minutes = matches!(separator, ":" | "h" | ".");
        if has_other_minutes {
            return None;
        }
    }
    (minute == 0).then_some(hour..next)
}

/// A figure of the translation that is the same time only with what follows it, as the 9 of "9-5 pm" is.
fn find_read_alike(numbers: &Numbers, time: Time) -> Option<Range<usize>> {
    let reading = Reading::Time {
        hour: time.hour,
        minute: time.minute,
        is_sure: true,
    };
    let is_same_time = |own: &&Figure| own.reading == reading && numbers.is_free(&own.range);
    let found = numbers.figures().iter().find(is_same_time)?;
    Some(found.range.clone())
}

/// Whether the `written_hour`, whose time ends at the byte `end`, is in the same half of the day.
fn is_in_right_half(numbers: &Numbers, time: Time, written_hour: usize, end: usize) -> bool {
    let half = half_of(time.hour);
    if let Some((marked, _)) = marker_after(numbers.text, end) {
        return marked == half;
    }
    if written_hour % 24 != time.hour {
        return written_hour <= 12 && mentions(numbers, half);
    }
    // On the clock of 24 hours, only a word such as "evening" could move a time of the morning.
    let could_be_moved = (1..12).contains(&time.hour);
    !could_be_moved || mentions(numbers, half) || !mentions(numbers, Half::Afternoon)
}

fn half_of(hour: usize) -> Half {
    if hour < 12 {
        Half::Morning
    } else {
        Half::Afternoon
    }
}

fn mentions(numbers: &Numbers, half: Half) -> bool {
    numbers
        .conventions
        .is_some_and(|conventions| conventions.mentions_half(numbers.text, half))
}
