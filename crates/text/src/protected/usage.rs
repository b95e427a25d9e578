//! How a manual shows the use of a program or a function: options, settings and calls with their arguments. Each rule
//! gives the length of the one that starts its text.

use super::address;
use super::scan::{is_word, joined, near, run, word_len};

/// An argument may have a type and a default, but it is no phrase.
const MOST_WORDS_OF_ARGUMENT: usize = 4;
/// `-xzvf`
const MOST_SHORT_OPTIONS: usize = 4;

/// `--name`, `--[no-]name`, `--name=VALUE` and `--name[=<when>]`.
pub(super) fn long_option(before: &str, text: &str) -> Option<usize> {
    let name = text.strip_prefix("--")?;
    // After anything else, two hyphens are a dash.
    if before.ends_with(|last: char| last.is_ascii_punctuation() && !"([\"'|/".contains(last)) {
        return None;
    }
    let prefix = group_len(name).filter(|&len| name[..len - 1].ends_with('-'));
    let mut len = "--".len() + prefix.unwrap_or(0);
    if !text[len..].starts_with(|first: char| first.is_ascii_lowercase()) {
        return None;
    }
    len += joined(&text[len..], "-").trim_end_matches('-').len();
    if text[len..].starts_with('[') {
        len += group_len(&text[len..]).unwrap_or(0);
    }
    if text[len..].starts_with('=') {
        len += value_len(&text[len..]);
    }
    Some(len)
}

/// `-v` and `-rf`, but not the word after a speaker's dash.
pub(super) fn short_option(before: &str, text: &str) -> Option<usize> {
    let letters = &text[1..1 + word_len(near(&text[1..]))];
    let after = &text[1 + letters.len()..];
    let is_apart = before.is_empty() || before.ends_with([' ', '(', '[', '|']);
    let is_spelt_so = (1..=MOST_SHORT_OPTIONS).contains(&letters.len())
        && letters.bytes().all(|letter| letter.is_ascii_alphabetic());
    if !is_apart || !is_spelt_so || after.starts_with(['\'', '’', '-']) {
        return None;
    }
    let has_vowel = letters.contains(|letter| "aeiouyAEIOUY".contains(letter));
    let is_no_word = !has_vowel && (letters.len() == 1 || !letters.contains(char::is_uppercase));
    let is_before_long_option = letters.len() == 1 && after.starts_with(", --");
    (is_no_word || is_before_long_option).then_some(1 + letters.len())
}

/// `strict=True`. A number after the sign is left to the guards of figures, as in `n=1,200`.
pub(super) fn setting(text: &str) -> Option<usize> {
    let (name, rest) = text.split_at(word_len(text));
    let value = rest.strip_prefix('=')?;
    let is_name = name.is_ascii()
        && name.starts_with(char::is_alphabetic)
        && (name.starts_with(char::is_lowercase) || !name.contains(char::is_lowercase));
    let has_value =
        value.starts_with(|first: char| first.is_ascii_alphabetic()) || group_len(value).is_some();
    (is_name && has_value).then(|| name.len() + value_len(rest))
}

/// The length of an `=` with its value, which may have parts in brackets: `=<name>[,<name>]`, `=(on|off)`.
fn value_len(text: &str) -> usize {
    let text = near(text);
    let mut len = "=".len();
    let Some(first) = group_len(&text[len..]) else {
        return address::path_len(text);
    };
    len += first;
    loop {
        let joiner = run(&text[len..], |sign| ",:=/|".contains(sign));
        match group_len(&text[len + joiner..]) {
            Some(group) => len += joiner + group,
            None => return len,
        }
    }
}

/// The length of the brackets that start `text`, if they hold no space.
fn group_len(text: &str) -> Option<usize> {
    enclosed_len(text).filter(|&len| !text[..len].contains(' '))
}

/// The length of the brackets that start `text`, with all that they hold.
fn enclosed_len(text: &str) -> Option<usize> {
    let opening = text.chars().next()?;
    let closing = match opening {
        '(' => ')',
        '[' => ']',
        '{' => '}',
        '<' => '>',
        _ => return None,
    };
    let mut depth = 0;
    for (at, character) in near(text).char_indices() {
        if character == opening {
            depth += 1;
        } else if character == closing {
            depth -= 1;
        }
        if depth == 0 {
            return Some(at + 1);
        }
    }
    None
}

/// `dump(obj, strict=True)` and `int(x) -> int`, but not `file(s)`, nor a remark that lacks the space before it.
pub(super) fn call(before: &str, text: &str) -> Option<usize> {
    let name = joined(text, ".:");
    let rest = &text[name.len()..];
    if !rest.starts_with('(') || !name.ends_with(is_word) {
        return None;
    }
    if !name.is_ascii() || name.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    let (brackets, after) = rest.split_at(enclosed_len(rest)?);
    let arguments = &brackets[1..brackets.len() - 1];
    let result = result_len(after);
    let is_whole_line = before.is_empty() && after.is_empty();
    let is_code = has_sign_of_code(arguments)
        || result > 0
        || (name.starts_with(char::is_lowercase) && are_bare_names(arguments, is_whole_line));
    let is_phrase = |argument: &str| {
        let mut words = argument.split_whitespace();
        words.nth(MOST_WORDS_OF_ARGUMENT).is_some() && !argument.contains(['"', '\''])
    };
    (is_code && !arguments.split(',').any(is_phrase))
        .then_some(name.len() + brackets.len() + result)
}

/// The length of a type after an arrow.
fn result_len(text: &str) -> usize {
    let Some(rest) = text.strip_prefix(" -> ") else {
        return 0;
    };
    match word_len(rest) {
        0 => 0,
        name => " -> ".len() + name + enclosed_len(&rest[name..]).unwrap_or(0),
    }
}

fn has_sign_of_code(arguments: &str) -> bool {
    // A study writes `patients(n=20)`.
    let is_named = |argument: &str| {
        let name = argument.split_once('=').map_or("", |(name, _)| name.trim());
        name.len() > 1 && name.is_ascii() && (!name.contains(' ') || name.contains(':'))
    };
    arguments.starts_with(['"', '\'', '[', '{', '&'])
        || arguments.contains(['_', '*'])
        || arguments.contains("[,")
        || arguments.split(',').any(is_named)
}

/// Whether they are like `a, b` or `x: int`. One alone may be an ending, or in a sentence a remark.
fn are_bare_names(arguments: &str, is_whole_line: bool) -> bool {
    const LONGEST_ENDING: usize = 3;
    let is_name = |part: &str| {
        let part = part.trim();
        !part.is_empty() && part.is_ascii() && !part.contains(' ')
    };
    let are_names = arguments.split([',', ':']).all(is_name);
    let has_several = arguments.contains(", ") || arguments.contains(": ");
    let is_word_alone = is_whole_line
        && arguments.len() > LONGEST_ENDING
        && arguments.starts_with(char::is_lowercase);
    are_names && (has_several || is_word_alone)
}
