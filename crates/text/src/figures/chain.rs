//! The one grammar of what joins runs of digits: into a number, a time, a date or a code.

use std::ops::Range;

use super::digits::{digits_len, is_neutral_group, is_point};

/// The digits of a group of thousands.
const GROUP_DIGITS: usize = 3;
/// The last part of a telephone number such as 650 723-1234.
const LINE_DIGITS: usize = 4;

/// What stands between two runs of digits that belong together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Joint {
    /// A full stop or a comma. Which of them is the decimal separator depends on the language.
    Point,
    /// A space or an apostrophe before a group of thousands.
    Group,
    /// A hyphen or a stroke, as in a range, a fraction or a date.
    Divider,
    /// A colon, or the `h` of `10h30`.
    Clock,
}

/// A run of digits, and what joins it to the one before. The first has no joint.
#[derive(Clone, Debug)]
pub struct Link {
    pub joint: Option<Joint>,
    /// The sign of that joint.
    pub sign: Range<usize>,
    pub digits: Range<usize>,
}

/// The runs of digits that belong together, from the offset `start` on. There are none unless a digit is there.
pub fn chain(text: &str, start: usize) -> impl Iterator<Item = Link> {
    let first = Link {
        joint: None,
        sign: start..start,
        digits: start..start + digits_len(&text[start..]),
    };
    let first = Some(first).filter(|first| !first.digits.is_empty());
    std::iter::successors(first, |last| next_link(text, last))
}

/// The length of the number that starts `text`, with its thousands and decimal separators.
pub fn number_len(text: &str) -> usize {
    let is_in_number = |link: &Link| matches!(link.joint, None | Some(Joint::Point | Joint::Group));
    chain(text, 0)
        .take_while(is_in_number)
        .last()
        .map_or(0, |last| last.digits.end)
}

fn next_link(text: &str, last: &Link) -> Option<Link> {
    let sign =
        last.digits.end..last.digits.end + text[last.digits.end..].chars().next()?.len_utf8();
    let digits = sign.end..sign.end + digits_len(&text[sign.end..]);
    let count_before = text[last.digits.clone()].chars().count();
    let count_after = text[digits.clone()].chars().count();
    let joint = match &text[sign.clone()] {
        _ if count_after == 0 => return None,
        "-" | "/" => Joint::Divider,
        ":" => Joint::Clock,
        "h" if count_before <= 2 && count_after == 2 => Joint::Clock,
        " " if ends_telephone_number(&text[digits.end..]) => return None,
        other if is_point(other) => Joint::Point,
        // No language goes on with such groups after a point.
        _ if last.joint == Some(Joint::Point) => return None,
        other
            if is_neutral_group(other)
                && count_before <= GROUP_DIGITS
                && count_after == GROUP_DIGITS =>
        {
            Joint::Group
        }
        _ => return None,
    };
    Some(Link {
        joint: Some(joint),
        sign,
        digits,
    })
}

fn ends_telephone_number(rest: &str) -> bool {
    rest.strip_prefix('-')
        .is_some_and(|line| digits_len(line) == LINE_DIGITS)
}
