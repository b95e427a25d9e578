//! The characters that a browser shows for a piece of source text.

use std::ops::Range;

use neroli_text::{ATOM, is_line_end};

use super::tokens::{Token, tokens};

/// How text is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reading {
    Flowing,
    Preformatted,
    Attribute,
}

/// Each character of `range`, with the bytes that spell it.
pub(super) fn characters(
    source: &str,
    mut range: Range<usize>,
    reading: Reading,
) -> impl Iterator<Item = (char, Range<usize>)> {
    std::iter::from_fn(move || {
        let rest = &source[range.clone()];
        let first = rest.chars().next()?;
        let decoded = if first == '&' {
            reference(rest, reading)
        } else {
            None
        };
        let (character, len) = decoded.unwrap_or((first, first.len_utf8()));
        let is_layout = is_line_end(character) || matches!(character, '\t' | '\x0C');
        range.start += len;
        let shown = if is_layout && reading != Reading::Preformatted {
            ' '
        } else {
            character
        };
        Some((shown, range.start - len..range.start))
    })
}

/// The character that `text`, a whole reference such as `&eacute;`, shows in running text.
pub fn decode_reference(text: &str) -> Option<char> {
    let (character, spelling) = characters(text, 0..text.len(), Reading::Flowing).next()?;
    (spelling.len() == text.len()).then_some(character)
}

/// The character and the length of the reference that `text` starts with, if that ends in a semicolon.
pub(crate) fn reference_at(text: &str) -> Option<(char, usize)> {
    reference(text, Reading::Flowing).filter(|&(_, len)| text[..len].ends_with(';'))
}

/// The meaning and the length of the character reference that `text` starts with, if it is one.
fn reference(text: &str, reading: Reading) -> Option<(char, usize)> {
    let name = text[1..]
        .bytes()
        .take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'#')
        .count();
    let candidate = &text[..1 + name + usize::from(text[1 + name..].starts_with(';'))];
    // The tokenizer's table of names is private, so it decodes the candidate, and what it left alone is taken off.
    let decoded = tokens(candidate)
        .flatten()
        .find_map(|(token, _)| match token {
            Token::Text(text) => Some(text),
            _ => None,
        })?;
    if decoded == candidate {
        return None;
    }
    let first = decoded.chars().next()?;
    let rest = &decoded[first.len_utf8()..];
    let Some(spelling) = candidate.strip_suffix(rest) else {
        // A few names stand for two characters, which cannot be parted.
        return Some((ATOM, candidate.len()));
    };
    let is_query_parameter = reading == Reading::Attribute
        && !spelling.starts_with("&#")
        && !spelling.ends_with(';')
        && text[spelling.len()..]
            .starts_with(|next: char| next == '=' || next.is_ascii_alphanumeric());
    (!is_query_parameter).then_some((first, spelling.len()))
}
