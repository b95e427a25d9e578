//! Finds the spans of a text that must survive translation.
//!
//! Each line is read once, and rules are tried where a word or a symbol starts. A rule either consumes what it reads
//! or looks a bounded distance ahead, which keeps the time linear.

mod address;
mod code;
mod keys;
mod markup;
mod number;
mod ornament;
mod scan;
mod tags;
mod usage;

use std::ops::Range;

use crate::placeholders::{colon_name_len, formula_len};
use crate::punctuation::is_line_end;
use scan::{is_word, near, word_len};

/// A span that must survive translation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Protected {
    /// Where it lies in the text, in bytes.
    pub range: Range<usize>,
    /// What must survive of it.
    pub kind: Protection,
}

/// How a span is kept safe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protection {
    /// Always hidden from the model: addresses, paths, code, placeholders and laughter.
    Literal,
    /// Hidden too, but with no place in the grammar: emoji, emoticons, bullets, arrows, BBCode, the statements of
    /// templates, escapes such as `\n`, and marks of direction.
    Ornament,
    /// Usually copied well, so hidden only if it does not come back letter for letter: codes, versions, symbols and
    /// key combinations.
    Name,
    /// A number with a currency sign. Its digits and sign must come back, though separators may change.
    Amount,
    /// Any other number of three or more digits, unless it is a time or round. Its digits must come back.
    Number,
}

/// The spans of `text` that must survive translation: sorted, disjoint, not empty and each within one line.
pub fn find_protected(text: &str) -> Vec<Protected> {
    let mut found = Vec::new();
    let mut offset = 0;
    for line in text.split_inclusive(is_line_end) {
        find_in_line(line.trim_end_matches(is_line_end), offset, &mut found);
        offset += line.len();
    }
    found
}

/// Whether all of `text` is one, such as `Ctrl+Delete`.
pub fn is_key_combination(text: &str) -> bool {
    keys::combination(text) == Some(text.len())
}

/// How many bytes a rule has read, and what they are: `None` for ordinary text, which no other rule should reread.
type Reading = (usize, Option<Protection>);

fn find_in_line(line: &str, offset: usize, found: &mut Vec<Protected>) {
    // An escape such as `\n` starts a line of its own.
    let (mut start, mut at) = (0, 0);
    loop {
        at += plain_words_len(&line.as_bytes()[at..]);
        let (before, rest) = (&line[start..at], &line[at..]);
        let Some(first) = rest.chars().next() else {
            return;
        };
        let (len, kind) = if let Some(len) = keys::combination(rest) {
            (len, Some(Protection::Name))
        } else if let Some(len) = ornament::pictures(rest) {
            (len, Some(Protection::Ornament))
        } else if is_word(first) && first != '_' {
            read_word(before, rest)
        } else {
            read_symbol(before, rest, first)
        };
        if let Some(kind) = kind {
            found.push(Protected {
                range: offset + at..offset + at + len,
                kind,
            });
        }
        at += len;
        if first == '\\' && kind == Some(Protection::Ornament) {
            start = at;
        }
    }
}

/// Skips spaces and the ASCII words before them that no rule could want, which is most of any prose.
fn plain_words_len(bytes: &[u8]) -> usize {
    let mut start = 0;
    for (at, &byte) in bytes.iter().enumerate() {
        match byte {
            b'a'..=b'z' => {}
            b'A'..=b'Z' if at == start => {}
            // A word before a plus may be a key.
            b' ' if bytes.get(at + 1) == Some(&b'+') && at > start => break,
            b' ' if !code::is_laughter(&bytes[start..at]) => start = at + 1,
            _ => break,
        }
    }
    start
}

fn read_word(before: &str, rest: &str) -> Reading {
    if let Some(len) = code::key(rest) {
        return (len, Some(Protection::Literal));
    }
    let word = &rest[..word_len(rest)];
    let mut after = rest[word.len()..].chars();
    let is_joined = after.next().is_some_and(|c| c.is_ascii_punctuation())
        && after.next().is_some_and(|c| c != ' ');
    let literal = if is_joined || word.contains('_') {
        address::url(rest)
            .or_else(|| address::email(rest))
            .or_else(|| address::drive_path(rest))
            .or_else(|| address::domain(rest))
            .or_else(|| address::relative_path(rest))
            .or_else(|| code::uuid(rest))
            .or_else(|| usage::call(before, rest))
            .or_else(|| usage::setting(rest))
            .or_else(|| code::identifier(rest))
    } else {
        None
    };
    literal
        .or_else(|| {
            (code::is_hash(word) || code::is_laughter(word.as_bytes())).then_some(word.len())
        })
        .map(|len| (len, Some(Protection::Literal)))
        .or_else(|| number::sign_first_amount(rest).map(|len| (len, Some(Protection::Amount))))
        .or_else(|| ornament::emoticon(before, rest).map(|len| (len, Some(Protection::Ornament))))
        .or_else(|| number::read(rest))
        .or_else(|| code::name(rest, word).map(|len| (len, Some(Protection::Name))))
        .unwrap_or((word.len(), None))
}

fn read_symbol(before: &str, rest: &str, first: char) -> Reading {
    if let Some(tag) = tags::read(before, rest) {
        return tag;
    }
    let starts_word = !before.ends_with(is_word);
    let literal = match first {
        '\u{FFFC}' => Some(first.len_utf8()),
        '\u{1B}' => return markup::terminal_code(rest),
        '`' => return markup::backticks(rest),
        '_' => return code::underscored(rest),
        '{' => markup::braces(rest),
        '$' => formula_len(near(rest)).or_else(|| markup::variable(before, rest)),
        '\\' if rest[1..].starts_with(['(', '[']) => formula_len(near(rest)),
        '%' => markup::percent(before, rest),
        '<' => markup::tag(rest),
        '&' => markup::entity(rest),
        ':' if starts_word => {
            markup::emoji_name(rest).or_else(|| colon_name_len(before, near(rest)))
        }
        '@' | '#' if starts_word => markup::handle(rest),
        '-' if starts_word => match usage::short_option(before, rest) {
            Some(len) => return (len, Some(Protection::Name)),
            None => usage::long_option(before, rest),
        },
        '+' => code::key(rest),
        '/' if starts_word => code::key(rest).or_else(|| address::rooted_path(before, rest)),
        '\\' | '~' | '.' | '*' if starts_word => address::rooted_path(before, rest),
        _ => None,
    };
    let of = |kind| move |len| (len, Some(kind));
    literal
        .map(of(Protection::Literal))
        .or_else(|| number::sign_first_amount(rest).map(of(Protection::Amount)))
        .or_else(|| {
            starts_word
                .then(|| number::phone(rest))
                .flatten()
                .map(of(Protection::Name))
        })
        .or_else(|| ornament::emoticon(before, rest).map(of(Protection::Ornament)))
        .unwrap_or((
            first.len_utf8(),
            is_technical_symbol(first).then_some(Protection::Name),
        ))
}

/// A mathematical or legal symbol.
fn is_technical_symbol(character: char) -> bool {
    // The minus sign is left out, since a hyphen does as well.
    matches!(
        character,
        '±' | '×' | '÷' | '¬' | '©' | '®' | '™' | '℠' | '℗' | '§' | '¶' | '†' | '‡' | '‰'
    ) || matches!(character, '\u{2200}'..='\u{2211}' | '\u{2213}'..='\u{22FF}' | '\u{2A00}'..='\u{2AFF}')
}
