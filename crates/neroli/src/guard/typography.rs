//! Curly quotes, dashes and ellipses. Many vocabularies lack them, so the model sees plain ones, which are changed back.

use std::ops::Range;

use super::rewrite::Edit;
use neroli_text::is_word_character;

#[derive(Clone, Copy, PartialEq)]
enum Sign {
    OpeningQuote,
    ClosingQuote,
    OpeningSingle,
    /// Also an apostrophe.
    ClosingSingle,
    Dash,
    /// The dash in `1990–95`.
    Span,
    Ellipsis,
}

/// The sign that `character` at `at` is, if any, with the spaces that belong to it.
fn sign(text: &str, at: usize, character: char) -> Option<(Sign, Range<usize>)> {
    let own = at..at + character.len_utf8();
    let (before, after) = (&text[..own.start], &text[own.end..]);
    let opens = || {
        before
            .chars()
            .next_back()
            .is_none_or(|last| last.is_whitespace() || "([—–:-".contains(last))
            && after.starts_with(|next: char| !next.is_whitespace())
    };
    let is_digit = |character: char| character.is_ascii_digit();
    let sign = match character {
        '"' | '“' | '”' | '„' | '«' | '»' => {
            if opens() || (character == '«' && after.starts_with(char::is_whitespace)) {
                Sign::OpeningQuote
            } else {
                Sign::ClosingQuote
            }
        }
        '\'' | '‘' | '’' | '‚' | '‹' | '›' => {
            if opens() {
                Sign::OpeningSingle
            } else {
                Sign::ClosingSingle
            }
        }
        '-' | '–' | '−' | '‒' if before.ends_with(is_digit) && after.starts_with(is_digit) => {
            Sign::Span
        }
        '-' if !(before.ends_with(' ') && after.starts_with(' ')) => return None,
        '–' if before.ends_with(is_word_character) && after.starts_with(is_word_character) => {
            Sign::Span
        }
        '-' | '–' | '—' | '―' => {
            return Some((
                Sign::Dash,
                own.start - usize::from(before.ends_with(' '))
                    ..own.end + usize::from(after.starts_with(' ')),
            ));
        }
        '…' => Sign::Ellipsis,
        '.' if after.starts_with("..") && !before.ends_with('.') => {
            return Some((Sign::Ellipsis, at..at + 3));
        }
        _ => return None,
    };
    Some((sign, own))
}

fn signs(text: &str) -> impl Iterator<Item = (Sign, Range<usize>)> {
    text.char_indices()
        .filter_map(|(at, character)| sign(text, at, character))
}

/// The dashes between the words of `text`, with their spaces.
pub(super) fn dashes(text: &str) -> Vec<Range<usize>> {
    let dashes = signs(text).filter(|(sign, _)| *sign == Sign::Dash);
    dashes.map(|(_, range)| range).collect()
}

/// The plain form of the typographic `character` at `at`.
pub(super) fn simplify(text: &str, at: usize, character: char) -> Option<Edit> {
    let twin = match character {
        '\u{2010}' | '\u{2011}' => "-",
        '؟' => "?",
        '،' => ",",
        '؛' => ";",
        '۔' | '।' => ".",
        '|' if text[..at].ends_with(|last| matches!(last, 'ँ'..='ॣ')) => ".",
        _ => "",
    };
    if !twin.is_empty() {
        return Some((at..at + character.len_utf8(), twin.to_owned()));
    }
    let (sign, range) = sign(text, at, character)?;
    let plain = match sign {
        Sign::OpeningQuote | Sign::ClosingQuote => "\"",
        Sign::OpeningSingle | Sign::ClosingSingle => "'",
        Sign::Dash => " - ",
        Sign::Span => "-",
        Sign::Ellipsis => "...",
    };
    Some((range, plain.to_owned()))
}

/// Gives the plain signs in `target` the forms that they have in `source`, in order. The last form serves any extra.
pub(super) fn restore(source: &str, target: &str) -> Vec<Edit> {
    let mut forms: Vec<(Sign, &str)> = signs(source)
        .map(|(sign, range)| (sign, &source[range]))
        .collect();
    let mut edits = Vec::new();
    for (sign, range) in signs(target).filter(|(_, range)| target[range.clone()].is_ascii()) {
        let mut matching = (0..forms.len()).filter(|&index| forms[index].0 == sign);
        let (Some(first), another) = (matching.next(), matching.next()) else {
            continue;
        };
        let (_, form) = if another.is_some() {
            forms.remove(first)
        } else {
            forms[first]
        };
        if !form.is_ascii() {
            edits.push((range, form.to_owned()));
        }
    }
    edits
}
