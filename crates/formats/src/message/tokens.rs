//! The placeholders and the markup inside a message. The guards know those that running text has too.

use neroli_text::placeholders::{MessageSyntax, TemplateTag, braces_len, colon_name_len};
use neroli_text::tags::Tag;

/// The longest token, in bytes.
const LONGEST: usize = 512;
/// HTML's elements that no sentence runs into or out of.
const BLOCKS: &str = "blockquote dd div dl dt h1 h2 h3 h4 h5 h6 hr li ol p pre table td th tr ul";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    /// A placeholder, code, or a tag that may yet find its partner.
    Atom,
    /// A block's tag.
    Break,
    /// Markdown's `*`, `**`, `_` or `~~`.
    Emphasis {
        can_open: bool,
        can_close: bool,
    },
    LinkStart,
    /// `](target)` or `][label]`.
    LinkEnd,
}

/// The token that starts `text`, and its length.
pub(super) fn read(before: &str, text: &str, syntax: MessageSyntax) -> Option<(Token, usize)> {
    if !text.starts_with(|first: char| first.is_ascii_punctuation()) {
        return command_len(before, text).map(|len| (Token::Atom, len));
    }
    let text = &text[..text.floor_char_boundary(LONGEST)];
    let starts_word = !before.ends_with(char::is_alphanumeric);
    let atom_len = match text.as_bytes() {
        [b'%', b'#', b'@', ..] => text[3..].find('@').map(|end| end + 4),
        [b'%', b'a', b'r', b'g', ..] => Some("%arg".len()),
        [b'%', ..] => syntax
            .placeholder_len(text)
            .or_else(|| time_field_len(text)),
        [b'{', ..] => syntax
            .placeholder_len(text)
            .or_else(|| spaced_braces_len(text)),
        [b'$', b't', b'(', ..] => text.find(')').map(|end| end + 1),
        [b'$', ..] => chrome_name_len(text).or_else(|| syntax.placeholder_len(text)),
        [b'@', b':' | b'.', ..] => linked_message_len(text),
        [b':', ..] if starts_word => role_len(text).or_else(|| colon_name_len(before, text)),
        [b'`', ..] => code_len(text),
        [b'-', ..]
            if before.is_empty() || before.ends_with([' ', '(', '[', '`', '\'', '"', '/']) =>
        {
            option_len(text)
        }
        [b'(' | b'[', ..] => usage_len(text),
        [b'<', ..] => return tag(text),
        _ => syntax.placeholder_len(text),
    };
    if let Some(len) = atom_len {
        return Some((Token::Atom, len));
    }
    match text.as_bytes() {
        [b'!', b'[', ..] if text.contains("](") => Some((Token::LinkStart, 2)),
        [b'[', ..] => Some((Token::LinkStart, 1)),
        [b']', b'(', ..] => Some((Token::LinkEnd, target_len(&text[1..])? + 1)),
        [
            b']',
            b'[',
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b']',
            ..,
        ] => Some((Token::LinkEnd, text[1..].find(']')? + 2)),
        [b'*' | b'_', ..] | [b'~', b'~', ..] => emphasis(before, text),
        _ => None,
    }
}

/// The length of ICU's `'{name}'`, in which nothing is syntax. The apostrophe of `l'{name}` starts no such thing.
pub(super) fn quotation_len(before: &str, text: &str) -> Option<usize> {
    let inside = text[..text.floor_char_boundary(LONGEST)].strip_prefix('\'')?;
    let (quoted, rest) = inside.split_once('\'')?;
    // The braces of `'{'name'}'` are quoted one by one, and the name between them is no word.
    if quoted == "{" && rest[name_len(rest)..].starts_with("'}'") {
        return Some(name_len(rest) + "'{''}'".len());
    }
    let is_apart =
        !before.ends_with(char::is_alphanumeric) && !rest.starts_with(char::is_alphanumeric);
    (quoted.starts_with(['{', '}', '#']) && (quoted.len() == 1 || is_apart))
        .then_some(quoted.len() + 2)
}

fn is_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn name_len(text: &str) -> usize {
    text.len() - text.trim_start_matches(is_name).len()
}

/// The name of the command in `time [-p] pipeline`.
fn command_len(before: &str, text: &str) -> Option<usize> {
    let is_first = before.is_empty() || before.ends_with(": ");
    let len = (is_first && text.starts_with(char::is_lowercase)).then(|| name_len(text))?;
    (len > 0 && text[len..].starts_with(" [-")).then_some(len)
}

/// `%Oe` and `%_d`, of `strftime`.
fn time_field_len(text: &str) -> Option<usize> {
    let rest = text[1..]
        .strip_prefix(['O', 'E', '_', '^'])?
        .strip_prefix(|next: char| next.is_ascii_alphabetic())?;
    (!rest.starts_with(char::is_alphabetic)).then_some(text.len() - rest.len())
}

/// `{{ name }}`, `{ name }` and `{price, number, ::currency/EUR}`.
fn spaced_braces_len(text: &str) -> Option<usize> {
    if let Some(tag) = TemplateTag::read(text) {
        return Some(tag.len);
    }
    let len = braces_len(text)?;
    let mut parts = text[1..len - 1].split(',').map(str::trim);
    (!parts.next()?.contains(' ') && parts.next().is_none_or(|kind| !kind.contains(' ')))
        .then_some(len)
}

/// `$NAME$` and `$1`. But `$10` and `$1.50` are amounts.
fn chrome_name_len(text: &str) -> Option<usize> {
    let (name, rest) = text[1..].split_at(name_len(&text[1..]));
    if !name.is_empty() && rest.starts_with('$') {
        return Some(name.len() + 2);
    }
    let goes_on = rest
        .strip_prefix(['.', ','])
        .is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii_digit()));
    (matches!(name.as_bytes(), [b'1'..=b'9']) && !goes_on).then_some(2)
}

/// Vue's `@:key.path` and `@.lower:key`.
fn linked_message_len(text: &str) -> Option<usize> {
    let modifier = text[1..]
        .strip_prefix('.')
        .map_or(0, |rest| 1 + name_len(rest));
    let key = text[1 + modifier..].strip_prefix(':')?;
    let rest = key.trim_start_matches(|next| is_name(next) || ".-".contains(next));
    let len = braces_len(key)
        .unwrap_or_else(|| key[..key.len() - rest.len()].trim_end_matches('.').len());
    (len > 0).then_some(text.len() - key.len() + len)
}

/// Sphinx's `` :ref:`target` ``.
fn role_len(text: &str) -> Option<usize> {
    let code = text.trim_start_matches(|next| is_name(next) || ":-".contains(next));
    let role = &text[..text.len() - code.len()];
    (role.len() > 2 && role.ends_with(':')).then(|| Some(role.len() + code_len(code)?))?
}

/// Code between backticks, and the `_` that makes a link of it for Sphinx. GNU's `` `word' `` is a quotation.
fn code_len(text: &str) -> Option<usize> {
    let (fence, body) = text.split_at(text.len() - text.trim_start_matches('`').len());
    let code = &body[..body.find(fence).filter(|_| !fence.is_empty())?];
    let rest = body[code.len() + fence.len()..].trim_start_matches('_');
    let is_quotation =
        code.contains('\'') && rest.starts_with(|next: char| next.is_alphanumeric() || next == '-');
    (!is_quotation && !code.contains('\n')).then_some(text.len() - rest.len())
}

/// `-r` and `-nv`. The guards know long options.
fn option_len(text: &str) -> Option<usize> {
    let len = name_len(&text[1..]);
    let is_short = len <= 2 && text[1..].starts_with(|first: char| first.is_ascii_alphabetic());
    (is_short && !text[1 + len..].starts_with(|next: char| next.is_alphabetic() || next == '-'))
        .then_some(1 + len)
}

/// `[-a name]` and `(posix|pcre)`.
fn usage_len(text: &str) -> Option<usize> {
    let inside = &text[1..1 + text[1..].find(['(', ')', '[', ']'])?];
    let is_closed =
        text[1 + inside.len()..].starts_with(if text.starts_with('(') { ')' } else { ']' });
    let is_option = text.starts_with("[-") && !inside.starts_with("- ");
    (is_closed && (is_option || (inside.contains('|') && !inside.contains(' '))))
        .then_some(inside.len() + 2)
}

fn tag(text: &str) -> Option<(Token, usize)> {
    let tag = Tag::read(text, |next| is_name(next) || "-:".contains(next))?;
    let has_attributes =
        tag.attributes.starts_with(char::is_whitespace) && tag.attributes.contains('=');
    // As in `<file name>`, these are words in brackets.
    if !tag.attributes.is_empty() && !has_attributes {
        return None;
    }
    let is_block = BLOCKS
        .split(' ')
        .any(|block| block.eq_ignore_ascii_case(tag.name));
    let token = if is_block { Token::Break } else { Token::Atom };
    Some((token, tag.len))
}

/// A link's target with its round brackets, which may hold others.
fn target_len(text: &str) -> Option<usize> {
    let mut depth = 0;
    let end = text.bytes().position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    })?;
    Some(end + 1)
}

fn emphasis(before: &str, text: &str) -> Option<(Token, usize)> {
    let sign = text.chars().next()?;
    let rest = text.trim_start_matches(sign);
    let len = text.len() - rest.len();
    let is_inside = |next: char| !next.is_whitespace();
    // `__init__` and `*.txt` are names.
    let is_name =
        (sign == '_' && len > 1) || rest.starts_with(['.', '/']) && before.ends_with([' ', '(']);
    let can_open = !before.ends_with(char::is_alphanumeric) && rest.starts_with(is_inside);
    let can_close = before.ends_with(is_inside) && !rest.starts_with(char::is_alphanumeric);
    (len <= 3 && !is_name && !before.ends_with(sign)).then_some((
        Token::Emphasis {
            can_open,
            can_close,
        },
        len,
    ))
}
