//! Times of day.

use super::chain::{Joint, Link};
use super::conventions::Half;
use super::digits::{after_space, in_ascii};
use crate::characters::is_word_character;

/// A time of day, as it is written.
pub struct Clock {
    /// From 0 to 23 if the half of the day is sure, and as written if not.
    pub hour: usize,
    pub minute: usize,
    /// Whether the text shows the half of the day.
    pub is_sure: bool,
    /// The end of its last digit, or of its "pm".
    pub end: usize,
}

/// The time that these `links` of `text` are: `10:30`, `10h30`, `5 pm` or `11.35 pm`.
pub fn read_clock(text: &str, links: &[Link]) -> Option<Clock> {
    let end = links.last()?.digits.end;
    if let Some(clock) = read_with_zone(text, links, end) {
        return Some(clock);
    }
    let marker = marker_after(text, end);
    let number = |link: &Link| in_ascii(&text[link.digits.clone()]).parse::<usize>().ok();
    let minute = match links {
        [_] if marker.is_some() => 0,
        [_, minutes] if text[minutes.digits.clone()].chars().count() == 2 => {
            let is_marked_point = marker.is_some() && &text[minutes.sign.clone()] == ".";
            if minutes.joint != Some(Joint::Clock) && !is_marked_point {
                return None;
            }
            number(minutes).filter(|&minute| minute < 60)?
        }
        _ => return None,
    };
    let hour = number(&links[0]).filter(|&hour| hour < 24)?;
    Some(match marker {
        Some((half, end)) if (1..=12).contains(&hour) => {
            let hour = hour % 12 + if half == Half::Afternoon { 12 } else { 0 };
            Clock {
                hour,
                minute,
                is_sure: true,
                end,
            }
        }
        _ => Clock {
            hour,
            minute,
            is_sure: hour == 0 || hour > 12,
            end,
        },
    })
}

/// `1200 GMT` or `15.00 UTC`, which only their zone shows to be times.
fn read_with_zone(text: &str, links: &[Link], end: usize) -> Option<Clock> {
    let after = after_space(&text[end..]);
    if !after.starts_with("GMT") && !after.starts_with("UTC") {
        return None;
    }
    let digits = match links {
        [only] => in_ascii(&text[only.digits.clone()]),
        [hour, minutes] if &text[minutes.sign.clone()] == "." => {
            in_ascii(&text[hour.digits.start..end])
        }
        _ => return None,
    };
    if digits.len() != "1200".len() {
        return None;
    }
    let (hour, minute) = digits.split_at(2);
    Some(Clock {
        hour: hour.parse().ok().filter(|&hour| hour < 24)?,
        minute: minute.parse().ok().filter(|&minute| minute < 60)?,
        is_sure: true,
        end,
    })
}

/// The "a.m." or "PM" after the number that ends at `end`, as many languages write it, and where it ends.
pub fn marker_after(text: &str, end: usize) -> Option<(Half, usize)> {
    let marker = after_space(&text[end..]);
    let half = match marker.chars().next()? {
        'a' | 'A' => Half::Morning,
        'p' | 'P' => Half::Afternoon,
        _ => return None,
    };
    let mut rest = &marker[1..];
    let is_dotted = rest.starts_with('.');
    if is_dotted {
        rest = rest[1..].strip_prefix(' ').unwrap_or(&rest[1..]);
    }
    rest = rest.strip_prefix(['m', 'M'])?;
    if rest.starts_with(is_word_character) {
        return None;
    }
    // A last full stop also ends the sentence, so it is left to that.
    if is_dotted && rest.starts_with('.') && rest != "." {
        rest = &rest[1..];
    }
    Some((half, text.len() - rest.len()))
}
