//! The JavaScript in MDX: imports, exports and the tags of JSX.

use super::{is_fence, later_lines, line_len};

/// The length of the `import` or `export` that starts `text`. It ends at a blank line that is in no bracket.
pub(super) fn statement_len(text: &str) -> Option<usize> {
    let (keyword, rest) = text
        .split_at_checked("import ".len())
        .filter(|(own, _)| matches!(*own, "import " | "export "))?;
    let rest = rest[..line_len(rest)].trim();
    let words: Vec<&str> = rest.split_whitespace().take(3).collect();
    let is_code = match (keyword, &words[..]) {
        _ if rest.starts_with(['{', '*']) => true,
        ("import ", _) => {
            rest.trim_end_matches(';').ends_with(['\'', '"', '{']) && is_import(&words)
        }
        (_, ["default", _]) => true,
        (
            _,
            [
                "const" | "let" | "var" | "function" | "async" | "class" | "default",
                ..,
            ],
        ) => rest.contains(['=', '(', '{']),
        _ => false,
    };
    if !is_code {
        return None;
    }
    let opened = |line: &str| {
        line.matches(['(', '[', '{']).count() as i64 - line.matches([')', ']', '}']).count() as i64
    };
    let (mut depth, mut len) = (opened(rest), line_len(text));
    for (line, end) in later_lines(text) {
        let is_next = depth > 0 && (line.starts_with("export ") || line.starts_with("import "));
        if is_fence(line) || is_next || (depth <= 0 && line.trim().is_empty()) {
            break;
        }
        (depth, len) = (depth + opened(line), end);
    }
    // With a bracket that is never closed, it was prose after all, or will not compile.
    Some(if depth > 0 { line_len(text) } else { len })
}

fn is_import(words: &[&str]) -> bool {
    match words {
        [module] => module.starts_with(['\'', '"']),
        [name, next, ..] => *next == "from" || *name == "type" || name.ends_with(','),
        [] => false,
    }
}

/// The length of the tag that starts `text`, whose attributes may hold expressions.
pub(super) fn tag_len(text: &str) -> Option<usize> {
    let (mut depth, mut quote) = (0_usize, None);
    for (at, byte) in text.bytes().enumerate().skip(1) {
        match (byte, quote) {
            (_, Some(own)) => quote = Some(own).filter(|&own| own != byte),
            (b'"' | b'\'', None) if depth == 0 => quote = Some(byte),
            (b'{', None) => depth += 1,
            (b'}', None) => depth = depth.checked_sub(1)?,
            (b'<', None) if depth == 0 => return None,
            (b'>', None) if depth == 0 => return Some(at + 1),
            _ => {}
        }
    }
    None
}

/// Whether what is between two braces is an expression, rather than prose.
pub(super) fn is_expression(inside: &str) -> bool {
    let signs = [
        "(", "=", "\"", "' '", "`", "<", "/*", " ? ", " + ", " * ", " && ", " || ",
    ];
    !inside.trim().contains(char::is_whitespace) || signs.iter().any(|sign| inside.contains(sign))
}
