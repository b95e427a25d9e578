//! Words that are not language: identifiers, hashes, product codes and laughter.

use super::scan::{digits_len, is_listed, is_word, joined, near, run, word_len};
use super::{Protection, Reading, address, tags};

/// Words that, next to a full stop, show a missing space or an abbreviation and not a dotted name.
const PROSE: &str = "the and but he she we they it you my so if in on of to is was for that there thanks please etc vs \
    no not an as at or al cit mr mrs dr st sr sra que de da do em um uma eu ele ela mas por para se el la le les en et";
const SURNAME_PREFIXES: &str = "Mc Mac De Di Da Du La Le Van Von Fitz Al El";

/// `snake_case`, `a::b`, `dotted.names` and `call()`.
pub(super) fn identifier(text: &str) -> Option<usize> {
    let text = &text[..near(text).len().max(word_len(text))];
    let mut len = word_len(text);
    let first = &text[..len];
    let mut is_code = is_snake_case(first);
    let (mut parts, mut is_dotted) = (
        1,
        is_dotted_part(first) && first.starts_with(char::is_alphabetic),
    );
    while let Some(joiner) = ["::", ".", "->"]
        .into_iter()
        .find(|joiner| text[len..].starts_with(joiner))
    {
        let rest = &text[len + joiner.len()..];
        let part = &rest[..word_len(rest)];
        let is_member = part.starts_with(|c: char| c.is_ascii_lowercase() || c == '_');
        let is_marked =
            is_snake_case(part) || rest[part.len()..].starts_with("()") || joiner == "::";
        if part.is_empty() || !(is_marked || (joiner == "." && is_member)) {
            break;
        }
        is_code |= is_marked || is_camel_case(part);
        is_dotted &= is_dotted_part(part);
        parts += 1;
        len += joiner.len() + part.len();
    }
    is_code |= is_dotted && (parts > 2 || (parts == 2 && first.starts_with(char::is_lowercase)));
    let call = text[len..]
        .strip_prefix('(')
        .and_then(|rest| rest.split_once(')'))
        .map(|(arguments, _)| arguments);
    match call {
        Some(arguments) if arguments.is_empty() || (is_code && !arguments.contains('(')) => {
            Some(len + arguments.len() + 2)
        }
        _ => is_code.then_some(len),
    }
}

fn is_dotted_part(word: &str) -> bool {
    word.len() > 1 && word.is_ascii() && !is_listed(PROSE, word)
}

fn is_snake_case(word: &str) -> bool {
    word.trim_matches('_').contains('_')
}

/// Tells `__init__` and `_private_name` from `_emphasis_` and a line to write on.
pub(super) fn underscored(text: &str) -> Reading {
    let word = &text[..word_len(text)];
    let name = word.trim_matches('_');
    let is_special = word.len() == name.len() + 4 && word.starts_with("__") && word.ends_with("__");
    if is_snake_case(word) || (is_special && name.starts_with(char::is_lowercase)) {
        (
            address::relative_path(text)
                .or_else(|| identifier(text))
                .unwrap_or(word.len()),
            Some(Protection::Literal),
        )
    } else {
        (run(text, |c| c == '_'), None)
    }
}

pub(super) fn uuid(text: &str) -> Option<usize> {
    let fits = |(at, byte): (usize, u8)| match at {
        8 | 13 | 18 | 23 => byte == b'-',
        _ => byte.is_ascii_hexdigit(),
    };
    text.get(..36)?.bytes().enumerate().all(fits).then_some(36)
}

/// A key or token in base64, which is told from joined words by how often it changes between cases and digits.
pub(super) fn key(text: &str) -> Option<usize> {
    const SHORTEST: usize = 20;
    const SHORTEST_PADDED: usize = 12;
    const BYTES_PER_CHANGE: usize = 6;
    let body_len = |text: &str| {
        let len = text
            .bytes()
            .take_while(|byte| byte.is_ascii_alphanumeric() || b"+/-_.".contains(byte))
            .count();
        text[..len].trim_end_matches('.').len()
    };
    let padding = |len: usize| {
        text[len..]
            .bytes()
            .take(2)
            .take_while(|&byte| byte == b'=')
            .count()
    };
    let sample = &text[..body_len(near(text))];
    if sample.len() < SHORTEST_PADDED
        || !sample.contains(char::is_uppercase)
        || !sample.contains(char::is_lowercase)
    {
        return None;
    }
    let is_change = |pair: &&[u8]| {
        (pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
            || (pair.iter().all(u8::is_ascii_alphanumeric)
                && pair[0].is_ascii_digit() != pair[1].is_ascii_digit())
    };
    let changes = sample.as_bytes().windows(2).filter(is_change).count();
    let end = sample.len() + padding(sample.len());
    let is_padded = end > sample.len()
        && end.is_multiple_of(4)
        && !text[end..].starts_with(is_word)
        && changes > 1;
    let is_random =
        sample.len() >= SHORTEST && has_digit(sample) && changes * BYTES_PER_CHANGE >= sample.len();
    // An address or a path may start like a key.
    let goes_on =
        text[end..].starts_with(['@', '\\', '?', '#']) && !tags::is_escape("", &text[end..]);
    let is_address = goes_on && text[end + 1..].starts_with(is_word);
    ((is_padded || is_random) && !is_address)
        .then(|| body_len(text))
        .map(|len| len + padding(len))
}

pub(super) fn is_hash(word: &str) -> bool {
    let is_hex =
        |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    word.strip_prefix("0x").is_some_and(is_hex)
        || (word.len() >= 7 && is_hex(word) && has_digit(word) && digits_len(word) < word.len())
}

/// Whether a word only repeats a letter or a syllable, more often than any real word does.
pub(super) fn is_laughter(word: &[u8]) -> bool {
    let repeats = |period: usize, least: usize| {
        word.len() >= least
            && word[period..]
                .iter()
                .zip(word)
                .all(|(a, b)| a.eq_ignore_ascii_case(b))
    };
    // Four bytes make a period of two letters in Cyrillic or Greek.
    (repeats(1, 4) || repeats(2, 6) || repeats(3, 9) || repeats(4, 12))
        && word
            .iter()
            .all(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
}

/// A name in camel case, a unit such as `m²`, or a code that starts with the letters of `word`.
pub(super) fn name(text: &str, word: &str) -> Option<usize> {
    let is_mixed = has_digit(word) && word.is_ascii();
    if is_mixed || word.bytes().all(|byte| byte.is_ascii_uppercase()) {
        let len = code_len(text);
        let is_localised = is_listed("m2 m3 km2 cm2 cm3", word);
        return (has_digit(&text[..len]) && !is_localised).then_some(len);
    }
    let is_symbol = |c| matches!(c, '²' | '³' | '¹' | '\u{2070}'..='\u{2089}');
    (is_camel_case(word) || (word.len() <= 8 && word.contains(is_symbol))).then_some(word.len())
}

/// The length of a code with its further parts, which hold digits or capitals: `RTX-4090`, `v1.2.3-rc1`.
pub(super) fn code_len(text: &str) -> usize {
    let mut len = word_len(text);
    let reach = joined(text, ".-");
    while let Some(rest) = reach
        .get(len..)
        .and_then(|rest| rest.strip_prefix(['-', '.']))
    {
        let part = &rest[..word_len(rest)];
        let continues = if reach[len..].starts_with('.') {
            digits_len(part) > 0 && has_digit(&reach[..len])
        } else {
            has_digit(part)
                || is_listed("alpha beta rc", part)
                || !part.contains(char::is_lowercase)
        };
        if !continues || !part.starts_with(is_word) || !part.is_ascii() {
            break;
        }
        len += 1 + part.len();
    }
    len
}

fn is_camel_case(word: &str) -> bool {
    let hump = word
        .as_bytes()
        .windows(2)
        .position(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    // An acronym may keep one small letter, as PhD and MoU do, and is translated as other acronyms are.
    let is_acronym = matches!(
        word.as_bytes(),
        [b'A'..=b'Z', _, b'A'..=b'Z'] | [b'A'..=b'Z', _, b'A'..=b'Z', b's']
    );
    hump.is_some_and(|at| !is_listed(SURNAME_PREFIXES, &word[..=at]) && !is_acronym)
}

fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}
