//! Key combinations, such as `Ctrl+Shift+Delete`. Keys are called what is printed on them.

use super::scan::{digits_len, is_word, near, word_len};

const MODIFIERS: &str =
    "ctrl ctl control strg alt altgr shift cmd command option opt meta super win windows fn";
/// With a hyphen, these start ordinary words and names, such as `Super-G`.
const PREFIXES: [&str; 2] = ["Super-", "Meta-"];
/// A name of two words comes before its first word.
const KEYS: &str = "page up|page down|caps lock|num lock|scroll lock|print screen|space bar|up arrow|down arrow|\
    left arrow|right arrow|arrow up|arrow down|arrow left|arrow right|pageup|pagedown|pgup|pgdn|capslock|numlock|\
    prtsc|prtscn|printscreen|spacebar|enter|return|tab|space|backspace|delete|del|insert|ins|home|end|escape|esc|up|\
    down|left|right|pause|break|plus|minus|comma|period|slash|backslash|menu|eject|power";
const SIGNS_OF_MODIFIERS: [char; 4] = ['⌘', '⌥', '⇧', '⌃'];

/// The length of the combination that starts `text`. It ends before a word that is no key, as in `Ctrl+Alt+click`.
pub(super) fn combination(text: &str) -> Option<usize> {
    let text = near(text);
    // This is asked of most words, so the cheap test comes first.
    let is_joined = joiner_len(text, &text[word_len(text)..]).is_some();
    if !is_joined && !text.starts_with(SIGNS_OF_MODIFIERS) {
        return None;
    }
    if PREFIXES.iter().any(|prefix| text.starts_with(prefix)) {
        return None;
    }
    let mut len = modifier_len(text)?;
    let mut modifiers = 1;
    while let Some(joiner) = joiner_len(&text[..len], &text[len..]) {
        let rest = &text[len + joiner..];
        let is_tight_plus = &text[len..len + joiner] == "+";
        if let Some(modifier) = modifier_len(rest) {
            len += joiner + modifier;
            modifiers += 1;
        } else if let Some(key) = key_len(rest, is_tight_plus || modifiers > 1) {
            return Some(len + joiner + key);
        } else {
            break;
        }
    }
    (modifiers > 1 && text[..len].contains('+')).then_some(len)
}

fn modifier_len(text: &str) -> Option<usize> {
    if let Some(rest) = text.strip_prefix(SIGNS_OF_MODIFIERS) {
        return Some(text.len() - rest.len());
    }
    let word = &text[..word_len(text)];
    let mut modifiers = MODIFIERS.split(' ');
    modifiers
        .any(|modifier| modifier.eq_ignore_ascii_case(word))
        .then_some(word.len())
}

/// A hyphen joins words of prose too, so it counts only after a capital. A sign such as `⌘` needs nothing.
fn joiner_len(before: &str, text: &str) -> Option<usize> {
    if text.starts_with(" + ") {
        Some(" + ".len())
    } else if text.starts_with('+')
        || (text.starts_with('-') && before.starts_with(char::is_uppercase))
    {
        Some(1)
    } else {
        before.ends_with(SIGNS_OF_MODIFIERS).then_some(0)
    }
}

/// Unless it `is_expected`, a key must have a capital or a digit, so that `Control + a good plan` has none.
fn key_len(text: &str, is_expected: bool) -> Option<usize> {
    let first = text.chars().next().filter(char::is_ascii_graphic)?;
    if !is_word(first) {
        let is_alone = !text[1..].starts_with(is_word);
        return (is_expected && is_alone).then_some(1);
    }
    if first.is_ascii_lowercase() && !is_expected {
        return None;
    }
    let len = word_len(text);
    let is_function_key = matches!(first, 'F' | 'f') && 1 + digits_len(&text[1..]) == len;
    if len == 1 || is_function_key {
        return Some(len);
    }
    let is_next = |key: &&str| {
        text.get(..key.len())
            .is_some_and(|own| own.eq_ignore_ascii_case(key))
            && !text[key.len()..].starts_with(is_word)
    };
    KEYS.split('|').find(is_next).map(str::len)
}
