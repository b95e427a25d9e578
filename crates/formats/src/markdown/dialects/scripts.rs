//! The JavaScript in MDX: imports, exports and the tags of JSX.

use super::lines::{first_line, is_fence, later_lines, line_len};

/// The length of the `import` or `export` that starts `text`. It ends at a blank line that is in no bracket.
pub(super) fn statement_len(text: &str) -> Option<usize> {
    if !starts_statement(text) {
        return None;
    }
    let mut open_brackets = brackets_opened(first_line(text));
    let mut len = line_len(text);
    for line in later_lines(text) {
        let ends_here = if open_brackets > 0 {
            starts_with_keyword(line.text)
        } else {
            line.is_blank()
        };
        if ends_here || is_fence(line.text) {
            break;
        }
        open_brackets += brackets_opened(line.text);
        len = line.end;
    }
    // With a bracket that is never closed, it was prose after all, or will not compile.
    Some(if open_brackets > 0 {
        line_len(text)
    } else {
        len
    })
}

fn starts_with_keyword(text: &str) -> bool {
    text.starts_with("import ") || text.starts_with("export ")
}

/// Prose may start with those words too.
fn starts_statement(text: &str) -> bool {
    if !starts_with_keyword(text) {
        return false;
    }
    let Some((keyword, rest)) = first_line(text).split_once(' ') else {
        return false;
    };
    let rest = rest.trim();
    if rest.starts_with(['{', '*']) {
        return true;
    }
    let words: Vec<&str> = rest.split_whitespace().take(3).collect();
    if keyword == "import" {
        return rest.trim_end_matches(';').ends_with(['\'', '"', '{']) && is_import(&words);
    }
    match words[..] {
        ["default", _] => true,
        [
            "const" | "let" | "var" | "function" | "async" | "class" | "default",
            ..,
        ] => rest.contains(['=', '(', '{']),
        _ => false,
    }
}

/// It is negative if more are closed.
fn brackets_opened(line: &str) -> isize {
    line.matches(['(', '[', '{']).count() as isize - line.matches([')', ']', '}']).count() as isize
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
