//! Text, to and from its spelling in XML.

use std::ops::Range;

use neroli_text::ATOM;
use neroli_text::tags::{escape_in_attribute, escape_in_text};

/// The longest reference that is looked for, in bytes.
const LONGEST_REFERENCE: usize = 64;

/// Each character of `range`, which holds no tags, with the bytes that spell it. An unknown entity is an atom.
pub fn characters(
    source: &str,
    mut range: Range<usize>,
) -> impl Iterator<Item = (char, Range<usize>)> {
    let mut in_cdata = false;
    std::iter::from_fn(move || {
        loop {
            let rest = &source[range.clone()];
            let first = rest.chars().next()?;
            let up_to = |end: &str| rest.find(end).map_or(rest.len(), |at| at + end.len());
            let (character, len) = match first {
                ']' if in_cdata && rest.starts_with("]]>") => {
                    in_cdata = false;
                    (None, "]]>".len())
                }
                _ if in_cdata => (Some(first), first.len_utf8()),
                '<' if rest.starts_with("<![CDATA[") => {
                    in_cdata = true;
                    (None, "<![CDATA[".len())
                }
                '<' if rest.starts_with("<!--") => (None, up_to("-->")),
                '<' if rest.starts_with("<?") => (None, up_to("?>")),
                '&' => reference(rest)
                    .map_or((Some('&'), 1), |(character, len)| (Some(character), len)),
                _ => (Some(first), first.len_utf8()),
            };
            range.start += len;
            if let Some(character) = character {
                return Some((character, range.start - len..range.start));
            }
        }
    })
}

fn reference(text: &str) -> Option<(char, usize)> {
    let len = text[..text.floor_char_boundary(LONGEST_REFERENCE)].find(';')? + 1;
    if !text[1..len - 1]
        .chars()
        .all(|character| character.is_alphanumeric() || "#_-.".contains(character))
    {
        return None;
    }
    let decoded = quick_xml::escape::unescape(&text[..len])
        .ok()
        .and_then(|decoded| decoded.chars().next());
    Some((decoded.unwrap_or(ATOM), len))
}

pub fn decode(spelling: &str) -> String {
    characters(spelling, 0..spelling.len())
        .map(|(character, _)| character)
        .collect()
}

/// What to write for a character, if not itself. XML has no way to spell control characters, so they are left out.
pub fn escape(character: char, in_attribute: bool) -> Option<&'static str> {
    match character {
        '\t' | '\n' | '\r' => None,
        '\0'..='\x1F' | '\u{FFFE}' | '\u{FFFF}' => Some(""),
        _ if in_attribute => escape_in_attribute(character),
        _ => escape_in_text(character),
    }
}
