//! The values in a file of messages that are for the program, and not for its user.

use super::entry::Entry;
use crate::cells::may_be_code;

/// The last words of keys whose values are codes, if they look like codes.
const KEYS_OF_CODES: &str = "align code color colour component dir direction format href id ids image img key lang language \
    layout link locale order path route slug src target theme to type uri url variant";

/// `skipped_keys` are patterns, each for a key's last name or for the start of its path.
pub(crate) fn is_left_alone(entry: &Entry, skipped_keys: &[String]) -> bool {
    is_skipped(&entry.key, skipped_keys) || is_code(&entry.key, entry.value.text.text())
}

pub(crate) fn is_skipped(key: &str, patterns: &[String]) -> bool {
    patterns.iter().any(|pattern| {
        let starts = key
            .match_indices('.')
            .map(|(at, _)| &key[..at])
            .chain([key]);
        key.split('.')
            .chain(starts)
            .any(|own| matches(pattern, own))
    })
}

/// A `*` stands for anything.
fn matches(pattern: &str, text: &str) -> bool {
    let mut parts = pattern.split('*');
    let Some(mut rest) = text.strip_prefix(parts.next().unwrap_or_default()) else {
        return false;
    };
    let Some(last) = parts.next_back() else {
        return rest.is_empty();
    };
    for part in parts {
        match rest.split_once(part) {
            Some((_, after)) => rest = after,
            None => return false,
        }
    }
    rest.ends_with(last)
}

fn is_code(key: &str, text: &str) -> bool {
    let is_index = |name: &str| name.bytes().all(|byte| byte.is_ascii_digit());
    let name = key
        .rsplit('.')
        .find(|own| !is_index(own))
        .unwrap_or_default();
    let word = last_word(name).to_lowercase();
    // A label is often its own key: `"order": "order"`, `"sort_order": "order"`.
    if text.eq_ignore_ascii_case(&word) {
        return false;
    }
    match word.as_str() {
        _ if name == "className" => true,
        "class" | "classes" => text.split(' ').all(may_be_code) && text.contains(['-', '_']),
        "icon" => {
            !text.contains(' ')
                || text
                    .split(' ')
                    .all(|own| may_be_code(own) && own.contains('-'))
        }
        "to" | "link" => text.starts_with(['/', '#']),
        _ => KEYS_OF_CODES.split(' ').any(|own| own == word) && may_be_code(text),
    }
}

/// Of `page_slug`, `page-slug` or `pageSlug`.
fn last_word(name: &str) -> &str {
    let word = name.rsplit(['_', '-']).next().unwrap_or(name);
    match word.rfind(char::is_uppercase) {
        Some(at) if word.contains(char::is_lowercase) => &word[at..],
        _ => word,
    }
}
