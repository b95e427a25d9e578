//! Amounts, numbers and codes that start with a digit, as against dates, times and measures.

use super::scan::{digits_len, is_listed, is_word, near, run, word_len};
use super::{Protection, Reading, code};
use crate::characters::is_currency;
use crate::figures::{Joint, Link, after_space, chain, number_len, read_clock};

const CAPITAL_UNITS: &str = "D K M B G V W L C F AM PM ST ND RD TH KB MB GB TB KM KG Hz kHz MHz GHz Mhz Ghz kW MW kWh \
    mAh Mbps Gbps Mbit Gbit kB Kb Mb Gb KiB MiB GiB TiB dB mA mL kV GMT UTC";

/// The length of a currency sign with its country, as in `US$`, `Cr$` and `$US`.
fn sign_len(text: &str) -> Option<usize> {
    let country = text
        .bytes()
        .take(3)
        .take_while(u8::is_ascii_alphabetic)
        .count();
    let after = text[country..]
        .strip_prefix(is_currency)
        .filter(|_| !text.starts_with(char::is_lowercase))?;
    Some(text.len() - after.strip_prefix("US").unwrap_or(after).len())
}

pub(super) fn sign_first_amount(text: &str) -> Option<usize> {
    let digits = after_space(&text[sign_len(text)?..]);
    let digits = digits.strip_prefix(['-', '.']).unwrap_or(digits);
    let after = &digits[Some(number_len(digits)).filter(|&len| len > 0)?..];
    let scale = &after[..word_len(after)];
    Some(
        text.len() - after.len()
            + if is_listed("k K m M B bn", scale) {
                scale.len()
            } else {
                0
            },
    )
}

/// A telephone number that starts with `+` or with an area code in brackets.
pub(super) fn phone(text: &str) -> Option<usize> {
    let rest = text.strip_prefix(['+', '('])?;
    let area = digits_len(rest);
    if area == 0
        || (text.starts_with('(') && !((2..=3).contains(&area) && rest[area..].starts_with(')')))
    {
        return None;
    }
    let number = &rest[..run(near(rest), |c| {
        c.is_ascii_digit() || "-.() \u{A0}".contains(c)
    })];
    let number = number
        .split(". ")
        .next()?
        .trim_end_matches(|c: char| !c.is_ascii_digit());
    (8..=15)
        .contains(&number.bytes().filter(u8::is_ascii_digit).count())
        .then_some(1 + number.len())
}

/// Reads whatever starts with a digit.
pub(super) fn read(text: &str) -> Option<Reading> {
    if digits_len(text) == 0 {
        return None;
    }
    // A date may be only the start of the digits and separators, as in a list of them, so the rest is not yet read.
    let has_currency = trailing_sign_len(&text[number_len(near(text))..]).is_some();
    if !has_currency && let Some(reading) = read_groups(near(text)) {
        return Some(reading);
    }
    let (number, after) = text.split_at(number_len(text));
    if let Some(sign_len) = trailing_sign_len(after) {
        return Some((number.len() + sign_len, Some(Protection::Amount)));
    }
    let suffix = &after[..word_len(after)];
    if is_time(near(text), suffix) || is_decade(number, after) {
        return Some((number.len() + suffix.len(), None));
    }
    if !may_be_unit(number, suffix) {
        return Some((
            code::code_len(text).max(number.len() + suffix.len()),
            Some(Protection::Name),
        ));
    }
    let digits = number.bytes().filter(u8::is_ascii_digit).count();
    let is_easily_changed = digits >= 3 && !is_round(number);
    Some((
        number.len(),
        is_easily_changed.then_some(Protection::Number),
    ))
}

/// A time of day, or a duration such as `3m45` or `48h30`.
fn is_time(text: &str, suffix: &str) -> bool {
    let has_two_more_digits = suffix
        .strip_prefix(['h', 'm'])
        .is_some_and(|rest| digits_len(rest) == 2);
    let links: Vec<Link> = chain(text, 0).collect();
    (has_two_more_digits && digits_len(text) <= 2) || read_clock(text, &links).is_some()
}

/// `1990s`, or `80's`.
fn is_decade(number: &str, after: &str) -> bool {
    let is_plural =
        &after[..word_len(after)] == "s" || after.starts_with("'s") || after.starts_with("’s");
    number.ends_with('0') && is_plural
}

/// Whether the letters that touch a number are a unit or an ending. If not, the two are a code.
fn may_be_unit(number: &str, suffix: &str) -> bool {
    // A standard, such as 802.11n, has a letter that is no unit.
    if number.contains('.') && is_listed("a b n ac ax", suffix) {
        return false;
    }
    let without_power = suffix.trim_end_matches(['2', '3']);
    let is_lower_case = without_power
        .bytes()
        .all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    is_lower_case || !suffix.is_ascii() || is_listed(CAPITAL_UNITS, suffix)
}

fn trailing_sign_len(after: &str) -> Option<usize> {
    let sign = after_space(after);
    let rest = &sign[sign_len(sign)?..];
    // In "in 2019 $5" the sign belongs to the next number.
    let is_taken =
        rest.starts_with(is_word) || (!sign.starts_with('€') && digits_len(after_space(rest)) > 0);
    (!is_taken).then_some(after.len() - rest.len())
}

fn is_round(number: &str) -> bool {
    let is_whole = number
        .split(|c: char| !c.is_ascii_digit())
        .skip(1)
        .all(|group| group.len() == 3);
    let significant = number.trim_end_matches(|c: char| c == '0' || !c.is_ascii_digit());
    is_whole && (significant.len() <= 1 || number.ends_with("000"))
}

/// Reads groups of digits that are not one number: a date, a time, a version, an address or a serial number.
fn read_groups(text: &str) -> Option<Reading> {
    let is_in_groups = |link: &Link| matches!(&text[link.sign.clone()], "" | "." | "-" | "/" | ":");
    let links: Vec<Link> = chain(text, 0).take_while(is_in_groups).collect();
    let whole = &text[..links.last()?.digits.end];
    let sizes: Vec<usize> = links.iter().map(|link| link.digits.len()).collect();
    let only = |sign: &str| {
        links[1..]
            .iter()
            .all(|link| &text[link.sign.clone()] == sign)
    };
    let ordinary = Some((whole.len(), None));
    let name = || {
        Some((
            code::code_len(text).max(whole.len()),
            Some(Protection::Name),
        ))
    };
    match sizes[..] {
        [_] => None,
        [1..=2, 2, ..] if links[1].joint == Some(Joint::Clock) => {
            Some((with_milliseconds(text, whole.len()), None))
        }
        // Dates.
        [1..=2, 1..=2, 4] | [4, 1..=2, 1..=2] if only("/") || only("-") || only(".") => ordinary,
        [1..=2, 1..=2, 2] if only("/") || only("-") => ordinary,
        [2, 2, 2] if only(".") => ordinary,
        // A telephone number, or a postal code.
        [3 | 5, 4] if only("-") => name(),
        [_, _] => None,
        // Four groups of three are more often an IP address than billions.
        [1..=3, 3, 3, 3] if only(".") && whole.split('.').all(is_byte_above_zero) => name(),
        [1..=3, ..] if only(".") && sizes[1..].iter().all(|&size| size == 3) => None,
        [_, _, _, _] if is_range_of_decimals(whole) => None,
        _ => name(),
    }
}

/// The length of a time that ends at `len`, with any such fraction as subtitles have.
fn with_milliseconds(text: &str, len: usize) -> usize {
    let has_them = text[len..]
        .strip_prefix(',')
        .is_some_and(|fraction| digits_len(fraction) == 3);
    if has_them { len + ",000".len() } else { len }
}

fn is_byte_above_zero(digits: &str) -> bool {
    digits.parse::<u8>().is_ok_and(|value| value > 0)
}

/// `1.5-2.5`
fn is_range_of_decimals(groups: &str) -> bool {
    groups
        .split_once('-')
        .is_some_and(|(from, to)| from.matches('.').count() == 1 && to.contains('.'))
}
