//! URLs, e-mail addresses, paths and file names. Each rule gives the length of the one that starts its text.

use super::scan::{is_listed, is_word, joined, near, run, word_len};
use super::tags::is_escape;
use crate::characters::is_unspaced;

const DOMAINS: &str = "com org net edu gov mil int info biz io dev app ai co tv xyz example onion eu uk br pt de fr \
    es nl ru cn jp kr ca au nz ch pl cz dk fi mx ar cl ly gg fm";
/// Domains that are also common words, and so need more evidence.
const WORD_DOMAINS: &str =
    "it no me in to us be at is se so am do my online site shop store blog tech cloud news";
const EXTENSIONS: &str = "txt md rst pdf doc docx xls xlsx ppt pptx odt ods rtf csv tsv json xml yaml yml toml ini cfg \
    conf log lock env htm html css js jsx ts tsx py rs rb go java kt swift php cpp hpp cs sh bat sql wasm png jpg jpeg \
    gif svg webp bmp ico mp3 mp4 wav mov avi mkv zip tar gz xz rar 7z exe dll bin iso dmg apk deb jar bak tmp dat db \
    srt epub";
const FOLDERS: &str = "src usr var bin lib tmp dist crates node_modules";

pub(super) fn url(text: &str) -> Option<usize> {
    let scheme = run(near(text), |c| c.is_ascii_alphanumeric() || c == '+');
    let (name, after) = text.split_at(scheme);
    let start = if after.starts_with("://") {
        scheme + 3
    } else if (name.eq_ignore_ascii_case("www") && after.starts_with('.'))
        || (after.starts_with(':') && is_listed("mailto tel urn doi magnet localhost", name))
    {
        scheme + 1
    } else {
        return None;
    };
    let len = tail_len(&text[start..], name == "file");
    (len > 0).then_some(start + len)
}

/// The rest of a URL or path, without the sentence's punctuation and the brackets that it did not open.
fn tail_len(text: &str, has_backslashes: bool) -> usize {
    let (mut end, mut depth, mut previous) = (0, 0_usize, ' ');
    for (at, character) in text.char_indices() {
        match character {
            '\\' if !has_backslashes && is_escape("", &text[at..]) => break,
            '[' if text[at..].starts_with("[/") => break,
            '{' if text[at..].starts_with("{%") || text[at..].starts_with("{{ ") => break,
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' if depth == 0 => break,
            ')' | ']' | '}' => depth -= 1,
            '<' | '>' | '"' | '`' | '|' => break,
            _ if character.is_ascii_graphic() || is_word(character) => {}
            // Unspaced letters belong to the address only where they make up a whole part of it.
            _ if character.is_alphanumeric()
                && (!previous.is_ascii() || "/\\=#".contains(previous)) =>
            {
                if !is_unspaced(character) && previous.is_alphanumeric() && is_word(previous) {
                    break;
                }
            }
            _ => break,
        }
        if !".,;:!?'*([{".contains(character) {
            end = at + character.len_utf8();
        }
        previous = character;
    }
    end
}

pub(super) fn email(text: &str) -> Option<usize> {
    let local = joined(text, ".+-%'");
    let host = joined(text[local.len()..].strip_prefix('@')?, ".-");
    let host = host.split("..").next()?.trim_end_matches(['.', '-']);
    // Without a dot it may be an inclusive spelling, as in "amig@s".
    (host.contains('.') || host.len() > 2).then_some(local.len() + 1 + host.len())
}

/// A domain without a scheme, with its port and path.
pub(super) fn domain(text: &str) -> Option<usize> {
    let host = joined(text, ".-")
        .split("..")
        .next()?
        .trim_end_matches(['.', '-']);
    let (name, top) = host.rsplit_once('.')?;
    let after = &text[host.len()..];
    let has_path = after.starts_with('/')
        || after
            .strip_prefix(':')
            .is_some_and(|port| port.starts_with(|c: char| c.is_ascii_digit()))
        || after
            .strip_prefix(['?', '#'])
            .is_some_and(|query| query[word_len(near(query))..].starts_with('='));
    let is_domain = (is_listed(DOMAINS, top) && (name.len() > 1 || has_path || top == "com"))
        || (is_listed(WORD_DOMAINS, top) && (has_path || name.contains('.')))
        || is_listed("COM ORG NET", top);
    (is_domain && name.contains(char::is_alphabetic))
        .then(|| host.len() + if has_path { tail_len(after, false) } else { 0 })
}

pub(super) fn drive_path(text: &str) -> Option<usize> {
    matches!(text.as_bytes(), [drive, b':', b'\\' | b'/', ..] if drive.is_ascii_alphabetic())
        .then(|| path_len(text))
}

/// The length of a path, across the spaces in folders such as `Program Files (x86)`.
pub(super) fn path_len(text: &str) -> usize {
    let mut len = tail_len(text, true);
    let is_windows = text[..len].contains('\\');
    while is_windows && text[len..].starts_with(' ') {
        let folder = joined(&text[len..], " ()-");
        let is_name = folder
            .split_whitespace()
            .all(|word| !word.starts_with(char::is_lowercase) || word.len() <= 3);
        let continues = text[len + folder.len()..].starts_with('\\') && !folder.ends_with(' ');
        if !continues || !is_name || folder.matches(' ').count() > 3 {
            break;
        }
        len += folder.len();
        len += tail_len(&text[len..], true);
    }
    len
}

/// A path or file name that starts with a symbol: `/etc`, `~/x`, `../x`, `\\server`, `.gitignore`, `*.txt`.
pub(super) fn rooted_path(before: &str, text: &str) -> Option<usize> {
    if before.ends_with(['.', '/', '\\', ')', '%', '<', '!', '?']) {
        return None;
    }
    let roots = ["../", "..\\", "./", ".\\", "~/", "\\\\", "/", "*.", "."];
    let root = roots.into_iter().find(|root| text.starts_with(root))?;
    let name = joined(&text[root.len()..], ".-");
    let is_nested = text[root.len() + name.len()..].starts_with('/');
    let is_open = before.is_empty() || before.ends_with([' ', '\t', '(']);
    let is_path = match root {
        "." => {
            let is_hidden = name.starts_with("git") || name.trim_end_matches('.').ends_with("rc");
            name.starts_with(char::is_lowercase)
                && (is_nested
                    || is_hidden
                    || (is_open && is_listed(EXTENSIONS, name.trim_end_matches('.'))))
        }
        "/" => {
            name.contains(char::is_alphabetic)
                && (is_nested || (is_open && name.starts_with(char::is_lowercase)))
        }
        "*." => name.starts_with(char::is_lowercase),
        ".\\" | "..\\" if !is_open && is_escape("", &text[root.len() - 1..]) => false,
        _ => name.contains(is_word) || (is_nested && name == ".."),
    };
    let rest = &text[root.len()..];
    is_path.then(|| {
        root.len()
            + if root.ends_with('\\') {
                path_len(rest)
            } else {
                tail_len(rest, false)
            }
    })
}

/// A file name, or words between slashes that are more than alternatives such as "he/she/they".
pub(super) fn relative_path(text: &str) -> Option<usize> {
    let path = joined(text, "./\\-")
        .split("...")
        .next()?
        .trim_end_matches(['.', '-']);
    let path = before_escapes(path);
    let is_folder = path.split_once(['/', '\\']).is_some_and(|(first, others)| {
        let is_deep = others.contains(['/', '\\']);
        is_listed(FOLDERS, first)
            || path.contains('_')
            || (is_deep && (path.ends_with('/') || path.contains('\\')))
    });
    (is_file(path) || is_folder).then_some(path.len())
}

/// The first line of `path`, if its backslashes are escapes as in `one\ntwo`, and do not part folders.
fn before_escapes(path: &str) -> &str {
    let Some((first, _)) = path.split_once('\\') else {
        return path;
    };
    let all_escape = path
        .match_indices('\\')
        .all(|(at, _)| is_escape("", &path[at..]));
    let is_folder = is_listed(FOLDERS, first) || (is_file(path) && !first.contains('.'));
    if all_escape && !is_folder {
        first.trim_end_matches(['.', '-'])
    } else {
        path
    }
}

fn is_file(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(stem, extension)| {
        let is_shouted = extension.len() > 2 && !extension.contains(char::is_lowercase);
        is_listed(EXTENSIONS, extension)
            || (is_shouted && is_listed(EXTENSIONS, &extension.to_ascii_lowercase()))
            || (matches!(extension, "c" | "h")
                && stem.len() > 2
                && stem.ends_with(char::is_lowercase))
    })
}
