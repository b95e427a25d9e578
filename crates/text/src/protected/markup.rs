//! Placeholders, tags and other spans that start with a symbol. Each rule gives the length of the one that starts its
//! text.

use super::scan::{digits_len, is_word, joined, near, run, word_len};
use super::{Protection, Reading, address};
use crate::placeholders::{Conversion, braces_len};
use crate::tags::Tag;

pub(super) fn backticks(text: &str) -> Reading {
    let (fence, body) = text.split_at(run(text, |c| c == '`'));
    // A search that fails leaves no such fence to search from again; longer fences are rare, so their reach is bounded.
    let body = if fence.len() <= 3 { body } else { near(body) };
    // A backtick also serves as an apostrophe: "don`t, it`s".
    let is_apostrophe =
        |len: usize| body[..len].ends_with(is_word) && body[len + 1..].starts_with(is_word);
    let is_suffix = || {
        matches!(
            &body[..word_len(near(body))],
            "s" | "t" | "m" | "d" | "re" | "ve" | "ll"
        )
    };
    match body.find(fence) {
        Some(len) if !(is_apostrophe(len) && is_suffix()) => {
            (len + 2 * fence.len(), Some(Protection::Literal))
        }
        _ => (fence.len(), None),
    }
}

/// An escape character, with the colour or the movement that it starts.
pub(super) fn terminal_code(text: &str) -> Reading {
    let parameters = near(text)[1..]
        .strip_prefix('[')
        .map(|rest| rest.trim_start_matches(|c| "0123456789;?".contains(c)));
    let rest = parameters.and_then(|rest| rest.strip_prefix(|c: char| c.is_ascii_alphabetic()));
    (
        rest.map_or(1, |rest| near(text).len() - rest.len()),
        Some(Protection::Ornament),
    )
}

pub(super) fn braces(text: &str) -> Option<usize> {
    let len = braces_len(near(text))?;
    let inside = text[1..len - 1].trim();
    let is_template = inside.starts_with(['{', '%', '#', '$']);
    let is_format = [", number", ", date", ", time", ": "]
        .iter()
        .any(|mark| inside.contains(mark));
    // Several words in single braces are prose, as in the branches of a plural message.
    (is_template || !inside.contains(' ') || (is_format && !inside.contains('{'))).then_some(len)
}

/// `$VAR`, `${x}` and `$(x)`.
pub(super) fn variable(before: &str, text: &str) -> Option<usize> {
    let name = &text[1..];
    if name.starts_with('{') {
        return braces(name).map(|len| len + 1);
    }
    if let Some(inside) = name
        .strip_prefix('(')
        .filter(|inside| inside.starts_with(char::is_alphabetic))
    {
        return near(inside).find(')').map(|len| len + 3);
    }
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && !before.ends_with(is_word);
    let len = is_name.then(|| word_len(name))?;
    let amount = name[..len].trim_start_matches(|c: char| c.is_ascii_uppercase());
    if name.starts_with("US") && amount.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    Some(
        1 + len
            + if name[len..].starts_with('/') {
                address::path_len(&name[len..])
            } else {
                0
            },
    )
}

/// `%NAME%`, `%{name}`, `%1` and the conversions of `printf`.
pub(super) fn percent(before: &str, text: &str) -> Option<usize> {
    let rest = &near(text)[1..];
    if rest.starts_with('{') {
        return braces(rest).map(|len| len + 1);
    }
    if before.ends_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let name = word_len(rest);
    // In "%sClose%s" the word lies between two conversions.
    if name > 1
        && rest.starts_with(['s', 'd'])
        && ["%s", "%d"]
            .iter()
            .any(|next| rest[name..].starts_with(next))
    {
        return Some(2);
    }
    if name > 1 && rest.starts_with(char::is_alphabetic) && rest[name..].starts_with('%') {
        let after = &text[name + 2..];
        return Some(
            name + 2
                + if after.starts_with('\\') {
                    address::path_len(after)
                } else {
                    0
                },
        );
    }
    let is_numbered = digits_len(rest) > 0 && rest[digits_len(rest)..].starts_with('$');
    match Conversion::read(rest, "-+#")
        .filter(|conversion| is_numbered || is_clear_in_prose(conversion))
    {
        Some(conversion) => Some(near(text).len() - conversion.rest.len()),
        None => (digits_len(rest) == 1 && name == 1).then_some(2),
    }
}

/// Whether a conversion is a common one, and not a per cent sign before a word or a remark.
fn is_clear_in_prose(conversion: &Conversion) -> bool {
    let name = conversion
        .key
        .strip_prefix('(')
        .map(|key| key.trim_end_matches(')'));
    (conversion.key.is_empty() || name.is_some_and(|name| name.chars().all(is_word)))
        && conversion
            .size
            .chars()
            .all(|size| matches!(size, 'l' | 'z'))
        && "sdifuxXeEgGcprqv@SYmHMyBb".contains(conversion.letter)
        && (name.is_some() || !conversion.rest.starts_with(char::is_lowercase))
}

pub(super) fn tag(text: &str) -> Option<usize> {
    let Tag {
        name,
        attributes,
        len,
        ..
    } = Tag::read(near(text), |c| is_word(c) || "-:".contains(c))?;
    let has_attributes =
        attributes.starts_with(' ') && attributes.contains('=') && !attributes.contains('<');
    let is_named = name.starts_with(|c: char| c.is_ascii_alphabetic());
    (name.starts_with(is_word) && (attributes.is_empty() || (is_named && has_attributes)))
        .then_some(len)
}

pub(super) fn entity(text: &str) -> Option<usize> {
    let start = if text.starts_with("&#") { 2 } else { 1 };
    let end = start + run(near(&text[start..]), |c| c.is_ascii_alphanumeric());
    (end > 2 && end > start && text[end..].starts_with(';')).then_some(end + 1)
}

pub(super) fn emoji_name(text: &str) -> Option<usize> {
    let name = joined(&text[1..], "+-");
    let is_name = name.is_ascii()
        && (name.starts_with(char::is_lowercase) || matches!(name, "+1" | "-1" | "100"));
    (is_name && name.len() > 1 && text[1 + name.len()..].starts_with(':')).then_some(name.len() + 2)
}

/// A mention or a hashtag.
pub(super) fn handle(text: &str) -> Option<usize> {
    let name = Some(&text[1..]).filter(|name| name.starts_with(is_word))?;
    let name = joined(name, if text.starts_with('@') { ".-@/" } else { "-" });
    let name = name
        .split("..")
        .next()?
        .split("--")
        .next()?
        .trim_end_matches(|c| !is_word(c));
    name.contains(char::is_alphabetic).then_some(1 + name.len())
}
