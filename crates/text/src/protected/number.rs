//! Amounts, numbers and codes that start with a digit, as against dates, times and measures.

use super::scan::{digits_len, is_listed, is_word, near, run, word_len};
use super::{Protection, Reading, code};
use crate::characters::is_currency;

const SPACES: [char; 4] = [' ', '\u{A0}', '\u{202F}', '\u{2009}'];
const CAPITAL_UNITS: &str = "D K M B G V W L C F AM PM ST ND RD TH KB MB GB TB KM KG Hz kHz MHz GHz Mhz Ghz kW MW kWh \
    mAh Mbps Gbps Mbit Gbit kB Kb Mb Gb KiB MiB GiB TiB dB mA mL kV";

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

fn without_space(text: &str) -> &str {
    text.strip_prefix(SPACES).unwrap_or(text)
}

/// The length of digits with their thousands and decimal separators.
fn number_len(text: &str) -> usize {
    let mut len = digits_len(text);
    let mut may_group = len <= 3;
    while let Some(separator) = text[len..].chars().next().filter(|_| len > 0) {
        let digits = digits_len(&text[len + separator.len_utf8()..]);
        match separator {
            '.' | ',' if digits > 0 => may_group = false,
            // The start of a telephone number: 650 723-1234.
            ' ' if text[len + 1 + digits..]
                .strip_prefix('-')
                .is_some_and(|line| digits_len(line) == 4) =>
            {
                break;
            }
            _ if may_group
                && digits == 3
                && (SPACES.contains(&separator) || "'’".contains(separator)) => {}
            _ => break,
        }
        len += separator.len_utf8() + digits;
    }
    len
}

pub(super) fn sign_first_amount(text: &str) -> Option<usize> {
    let digits = without_space(&text[sign_len(text)?..]);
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
    let near_len = Some(number_len(near(text))).filter(|&len| len > 0)?;
    // Groups may be only the start of the digits and separators, as in a list of dates, so the rest is not yet read.
    if let Some(reading) =
        read_groups(text).filter(|_| trailing_sign_len(&text[near_len..]).is_none())
    {
        return Some(reading);
    }
    let len = number_len(text);
    let (number, after) = text.split_at(len);
    if let Some(sign) = trailing_sign_len(after) {
        return Some((len + sign, Some(Protection::Amount)));
    }
    let suffix = &after[..word_len(after)];
    let is_hour = digits_len(number) <= 2 && number.len() <= 5;
    let is_time = is_hour && {
        let next = near(without_space(after));
        is_listed("am pm AM PM h GMT UTC", &next[..word_len(next)])
            || ["a.m", "p.m"].iter().any(|mark| next.starts_with(mark))
            || suffix
                .strip_prefix(['h', 'm'])
                .is_some_and(|minutes| digits_len(minutes) == 2)
    };
    if is_time
        || (number.ends_with('0')
            && (suffix == "s" || after.starts_with("'s") || after.starts_with("’s")))
    {
        return Some((len + suffix.len(), None));
    }
    let is_unit = !suffix.is_ascii()
        || suffix
            .trim_end_matches(['2', '3'])
            .bytes()
            .all(|byte| byte.is_ascii_lowercase() || byte == b'_')
        || is_listed(CAPITAL_UNITS, suffix);
    // A standard, such as 802.11n, has a letter that is no unit.
    let is_standard = number.contains('.') && is_listed("a b n ac ax", suffix);
    if !is_unit || is_standard {
        return Some((
            code::code_len(text).max(len + suffix.len()),
            Some(Protection::Name),
        ));
    }
    let digits = number.bytes().filter(u8::is_ascii_digit).count();
    Some((
        len,
        (digits >= 3 && !is_round(number)).then_some(Protection::Number),
    ))
}

fn trailing_sign_len(after: &str) -> Option<usize> {
    let sign = without_space(after);
    let rest = &sign[sign_len(sign)?..];
    // In "in 2019 $5" the sign belongs to the next number.
    let is_taken = rest.starts_with(is_word)
        || (!sign.starts_with('€') && digits_len(without_space(rest)) > 0);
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
    let text = near(text);
    let mut len = digits_len(text);
    while let Some(digits) = text[len..]
        .strip_prefix(['.', '-', '/', ':'])
        .map(digits_len)
        .filter(|&count| count > 0)
    {
        len += 1 + digits;
    }
    let chain = &text[..len];
    let sizes: Vec<usize> = chain.split(['.', '-', '/', ':']).map(str::len).collect();
    let only = |separator: char| chain.matches(separator).count() + 1 == sizes.len();
    let name = || Some((code::code_len(text).max(len), Some(Protection::Name)));
    let is_thousands =
        |part: &str| part.len() <= 2 || part.split('.').skip(1).all(|group| group.len() == 3);
    match sizes[..] {
        [_] => None,
        [1..=2, 2, ..] if chain[sizes[0]..].starts_with(':') => {
            let fraction = text[len..].strip_prefix(',').map_or(0, digits_len);
            Some((len + if fraction == 3 { 4 } else { 0 }, None))
        }
        [1..=2, 1..=2, 4] | [4, 1..=2, 1..=2] if only('/') || only('-') || only('.') => {
            Some((len, None))
        }
        [1..=2, 1..=2, 2] if only('/') || only('-') || (only('.') && len == 8) => Some((len, None)),
        [3 | 5, 4] if only('-') => name(),
        [_, _] => None,
        // Four groups of three are more often an IP address than billions.
        [1..=3, 3, 3, 3]
            if only('.')
                && chain
                    .split('.')
                    .all(|group| group.parse::<u8>().is_ok_and(|n| n > 0)) =>
        {
            name()
        }
        [1..=3, ..] if only('.') && is_thousands(chain) => None,
        // A range of decimals or thousands: 1.5-2.5.
        [_, _, _, _]
            if chain
                .split_once('-')
                .is_some_and(|(a, b)| a.matches('.').count() == 1 && b.contains('.')) =>
        {
            None
        }
        _ => name(),
    }
}
