//! Code between lines of backticks or tildes, as people paste it into chats and e-mail.

use std::ops::Range;

use neroli_text::is_space;

use super::lines;

const SHORTEST_FENCE: usize = 3;

/// The blocks of code, with their fences. One that is never closed is not code.
pub(super) fn find(source: &str) -> Vec<Range<usize>> {
    let mut blocks = Vec::new();
    if !source.contains("```") && !source.contains("~~~") {
        return blocks;
    }
    let text = |line: &Range<usize>| {
        source[line.clone()]
            .trim_end()
            .trim_start_matches(|c: char| is_space(c) || c == '>')
    };
    let mut lines = lines(source, 0..source.len()).peekable();
    let mut open: Option<(usize, &str)> = None;
    while let Some(line) = lines.next() {
        let own = text(&line);
        match open {
            Some((start, fence))
                if own.ends_with(fence) && (fence.starts_with('`') || own == fence) =>
            {
                blocks.push(start..line.end);
                open = None;
            }
            Some(_) => {}
            None => {
                open = opening(own, lines.peek().map_or("", text)).map(|fence| (line.start, fence))
            }
        }
    }
    blocks
}

/// The fence that `line` opens, before the `next` line.
fn opening<'a>(line: &'a str, next: &str) -> Option<&'a str> {
    let sign = line
        .chars()
        .next()
        .filter(|sign| matches!(sign, '`' | '~'))?;
    let language = line.trim_start_matches(sign);
    let fence = &line[..line.len() - language.len()];
    let is_bare = language.is_empty();
    // Tildes also underline headings and part sections. And a bare fence before a blank line closes code whose start
    // was cut off.
    let is_clear = if sign == '~' {
        !is_bare && !language.contains(' ')
    } else {
        !is_bare || !next.is_empty()
    };
    (fence.len() >= SHORTEST_FENCE && !language.contains(sign) && is_clear).then_some(fence)
}
