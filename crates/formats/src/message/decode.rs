//! From a file's spelling to a message's text, with each character keeping its place in the file.

use std::ops::Range;

use neroli_text::{ATOM, Segment};

use crate::inline::push_character;

/// Adds a `part` of the text of `from`, which keeps its place in the file.
pub(crate) fn copy(from: &Segment, part: Range<usize>, to: &mut Segment) {
    for (offset, character) in from.text()[part.clone()].char_indices() {
        let start = part.start + offset;
        push_character(
            to,
            character,
            from.origins().range(start..start + character.len_utf8()),
        );
    }
}

/// `spelt` with its backslashes read. An escape that not all kinds of file share is an atom, and so stays as it is.
pub(crate) fn unescape(spelt: &Segment) -> Segment {
    let (text, mut decoded, mut done) = (spelt.text(), Segment::default(), 0);
    while let Some(at) = text[done..].find('\\').map(|offset| done + offset) {
        copy(spelt, done..at, &mut decoded);
        let (character, len) = read_escape(&text[at + 1..]);
        done = at + 1 + len;
        if let Some(character) = character {
            decoded.push_decoded(character, spelt.origins().range(at..done));
        }
    }
    copy(spelt, done..text.len(), &mut decoded);
    decoded
}

/// What follows a backslash, and its length. At the end of a line it stands for nothing.
fn read_escape(text: &str) -> (Option<char>, usize) {
    let unit = |text: &str| {
        text.get(1..5)
            .and_then(|digits| u16::from_str_radix(digits, 16).ok())
    };
    let hex_len = |most: usize| {
        1 + text[1..]
            .bytes()
            .take(most)
            .take_while(u8::is_ascii_hexdigit)
            .count()
    };
    match text.chars().next() {
        None => (None, 0),
        Some('\n' | '\r') => {
            let rest = text.strip_prefix("\r\n").unwrap_or(&text[1..]);
            (
                None,
                text.len() - rest.trim_start_matches([' ', '\t']).len(),
            )
        }
        Some('n') => (Some('\n'), 1),
        Some('r') => (Some('\r'), 1),
        Some('t') => (Some('\t'), 1),
        Some('U') if text.starts_with("U000") && hex_len(8) == 9 => (Some(ATOM), 9),
        Some('u' | 'U') if hex_len(4) == 5 => {
            let low = text[5..]
                .strip_prefix('\\')
                .filter(|rest| rest.starts_with(['u', 'U']))
                .and_then(unit);
            let character = char::decode_utf16(unit(text).into_iter().chain(low))
                .next()
                .and_then(Result::ok);
            let len = if character.is_some_and(|own| own.len_utf16() == 2) {
                11
            } else {
                5
            };
            (Some(character.unwrap_or(ATOM)), len)
        }
        Some('x') => (Some(ATOM), hex_len(2)),
        Some(same) if same == ' ' || (same.is_ascii_punctuation() && same != '_') => {
            (Some(same), 1)
        }
        Some(other) => (Some(ATOM), other.len_utf8()),
    }
}
