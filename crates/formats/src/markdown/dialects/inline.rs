//! Syntax within a line: keys, icons and names of paragraphs, and all kinds of tag.

use super::patience::Patience;
use super::syntax::InlineSyntax;
use super::tags::{Position, TagReader};

/// The syntax that starts `text`.
pub(super) fn read(tags: &mut TagReader, before: &str, text: &str) -> Option<InlineSyntax> {
    let starts_word = !before.ends_with(char::is_alphanumeric);
    match text.as_bytes() {
        [b'+', b'+', first, ..] if starts_word && first.is_ascii_alphanumeric() => {
            read_keys(&mut tags.patience, text)
        }
        [b':', b'a'..=b'z', ..] if starts_word => read_icon(tags, text),
        [b'^', b'a'..=b'z' | b'0'..=b'9', ..] if before.ends_with(' ') => {
            read_paragraph_name(&mut tags.patience, text)
        }
        _ => tags.read(text, Position::After(before)),
    }
}

/// `++ctrl+c++`
fn read_keys(patience: &mut Patience, text: &str) -> Option<InlineSyntax> {
    let len = word_len(patience, text, "+-")?;
    text[..len].ends_with("++").then(|| InlineSyntax::atom(len))
}

/// `:material-home:{ .large }`. An icon without attributes needs no disguise.
fn read_icon(tags: &mut TagReader, text: &str) -> Option<InlineSyntax> {
    let len = word_len(&mut tags.patience, text, ":-_")?;
    let (name, rest) = text.split_at(len);
    if !name.ends_with(':') {
        return None;
    }
    let attributes = tags.read(rest, Position::After(name))?;
    Some(InlineSyntax::atom(len + attributes.len))
}

/// Obsidian's `^name`, at the end of a line.
fn read_paragraph_name(patience: &mut Patience, text: &str) -> Option<InlineSyntax> {
    let len = word_len(patience, text, "^-")?;
    let ends_line = len == text.len() || text[len..].starts_with(['\n', '\r']);
    ends_line.then(|| InlineSyntax::statement(len))
}

/// The length of the letters, digits and these `signs` that start `text`.
fn word_len(patience: &mut Patience, text: &str, signs: &str) -> Option<usize> {
    let rest =
        text.trim_start_matches(|next: char| next.is_ascii_alphanumeric() || signs.contains(next));
    let len = text.len() - rest.len();
    patience.try_spend(len)?;
    Some(len)
}

/// How much of `text`, which starts with no syntax, to pass over: code, an escaped sign, or else one sign.
pub(super) fn skipped_len(patience: &mut Patience, text: &str) -> usize {
    match text.as_bytes() {
        [b'`', ..] => code_len(patience, text),
        [b'\\', next, ..] if next.is_ascii_punctuation() => 2,
        _ => 1,
    }
}

/// Code ends in its line, with as many backticks as it starts with. If it does not, this is the length of those alone.
fn code_len(patience: &mut Patience, text: &str) -> usize {
    let mut rest = text.trim_start_matches('`');
    let opening_len = text.len() - rest.len();
    while let Some(at) = rest.find(['`', '\n', '\r']) {
        if !rest[at..].starts_with('`') || patience.is_used_up() {
            break;
        }
        let after = rest[at..].trim_start_matches('`');
        if rest[at..].len() - after.len() == opening_len {
            return text.len() - after.len();
        }
        patience.spend(rest.len() - after.len());
        rest = after;
    }
    opening_len
}
