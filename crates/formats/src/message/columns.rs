//! The layout of a message: its line ends, the columns of help texts, and the bars between its variants.

use std::ops::Range;

/// A shorter line that ends without punctuation is as likely an item of a list.
const SHORTEST_FULL_LINE: usize = 56;

/// A stretch that is written as it is.
#[derive(Clone, Debug)]
pub(super) struct Gap {
    pub range: Range<usize>,
    /// Whether a sentence goes on across it.
    pub is_wrap: bool,
}

/// A stretch of prose within a line.
struct Field {
    range: Range<usize>,
    /// Whether only spaces precede it in its line.
    is_first: bool,
    is_last: bool,
    line: Range<usize>,
}

/// All that lies around the prose of `text`, in order.
pub(super) fn find_gaps(text: &str) -> Vec<Gap> {
    let (mut gaps, mut previous, mut start) = (Vec::new(), None::<Field>, 0);
    for line in text.split('\n') {
        for field in fields(text, start..start + line.len()) {
            let range =
                previous.as_ref().map_or(0, |previous| previous.range.end)..field.range.start;
            if !range.is_empty() {
                gaps.push(Gap {
                    range,
                    is_wrap: previous.is_some_and(|previous| goes_on(text, &previous, &field)),
                });
            }
            previous = Some(field);
        }
        start += line.len() + 1;
    }
    let rest = previous.map_or(0, |last| last.range.end)..text.len();
    gaps.extend((!rest.is_empty()).then_some(Gap {
        range: rest,
        is_wrap: false,
    }));
    gaps
}

fn goes_on(text: &str, before: &Field, after: &Field) -> bool {
    let (ending, start) = (&text[before.range.clone()], &text[after.range.clone()]);
    if !(before.is_last
        && after.is_first
        && after.is_last
        && before.line.end + 1 == after.line.start)
    {
        return false;
    }
    let (indent, next_indent) = (
        before.range.start - before.line.start,
        after.range.start - after.line.start,
    );
    let is_full = before.line.len() >= SHORTEST_FULL_LINE;
    // A description goes on to the right of its option.
    let is_aligned = if before.is_first {
        next_indent >= indent
    } else {
        next_indent > 0
    };
    let is_open = !ending.ends_with(['.', '!', '?', ':', '…', '>'])
        && (ending.contains(' ') || !before.is_first);
    let is_item = start.starts_with(['-', '*', '•', '<'])
        || start.split(' ').next().is_some_and(|it| it.ends_with(':'));
    is_aligned
        && is_open
        && !is_item
        && (start.starts_with(char::is_lowercase) || ending.ends_with(',') || is_full)
}

fn fields(text: &str, line: Range<usize>) -> Vec<Field> {
    let own = &text[line.clone()];
    let indent = own.len() - own.trim_start().len();
    let (mut fields, mut at) = (
        Vec::<Field>::new(),
        indent + leading_code_len(&own[indent..], indent > 0),
    );
    let end = own.trim_end().len();
    // Laravel and Symfony say which numbers each variant is for, as in `{0} None|[1,*] Some`.
    let has_ranges = ["|[", "|]", "|{1} ", "|{2} "]
        .iter()
        .any(|start| own.contains(start));
    while at < end {
        at += divider_len(own, at..end, 0, has_ranges);
        let (start, mut depth) = (at, 0_usize);
        while at < end && (at == start || divider_len(own, at..end, depth, has_ranges) == 0) {
            match own.as_bytes()[at] {
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' => depth = depth.saturating_sub(1),
                _ => {}
            }
            at = own.ceil_char_boundary(at + 1);
        }
        if start < at {
            let range = line.start + start..line.start + at;
            fields.push(Field {
                range,
                is_first: start == indent,
                is_last: at == end,
                line: line.clone(),
            });
        }
    }
    fields
}

/// The length of the options, or of the name of a command, that start a line of help.
fn leading_code_len(line: &str, is_indented: bool) -> usize {
    let gap = [line.find("  "), line.find('\t')]
        .into_iter()
        .flatten()
        .min()
        .filter(|&at| at < line.trim_end().len());
    let is_option = |word: &str| {
        word.strip_prefix(['-', '+'])
            .is_some_and(|rest| !rest.is_empty() && rest != "-")
    };
    let first = line.split([' ', '\t']).next().unwrap_or_default();
    if is_option(first) && (is_indented || gap.is_some()) {
        let (mut len, mut has_gap) = (0, false);
        for word in line.split_inclusive([' ', '\t']) {
            let is_argument =
                !word.contains(char::is_lowercase) || word.starts_with(['<', '[', '{']);
            let is_in_column = len > 0 && gap.is_some_and(|gap| len < gap);
            if !(word.trim().is_empty()
                || is_option(word.trim())
                || is_in_column
                || (is_argument && !has_gap))
            {
                break;
            }
            has_gap = word.ends_with('\t') || word == " ";
            len += word.len();
        }
        return len;
    }
    let is_name = is_indented && !first.ends_with([':', '.', '!', '?']) && !first.contains('%');
    let is_capitalised =
        first.starts_with(char::is_uppercase) && first.contains(char::is_lowercase);
    if is_name && !is_capitalised && gap == Some(first.len()) {
        first.len()
    } else {
        0
    }
}

/// The length of what divides two fields at the start of `part`, within `depth` brackets.
fn divider_len(line: &str, part: Range<usize>, depth: usize, has_ranges: bool) -> usize {
    let (before, mut rest) = (&line[..part.start], &line[part.clone()]);
    let (mut divides, mut follows_bar) = (false, before.is_empty());
    loop {
        let after_spaces = rest.trim_start_matches([' ', '\t']);
        let spaces = &rest[..rest.len() - after_spaces.len()];
        divides |= spaces.contains('\t')
            || spaces.len() > 2
            || (spaces.len() == 2 && !before.ends_with(['.', '!', '?']));
        let len = match after_spaces.as_bytes() {
            _ if depth > 0 => 0,
            [b'|', ..] => 1,
            [b';', b';', ..] => 2,
            [b'(', b'*', b'.' | b')', ..] => closed_len(after_spaces, ')'),
            [b'*', b'.', ..] if follows_bar && !before.is_empty() => {
                after_spaces.find('|').unwrap_or(after_spaces.len())
            }
            [b'{', b'0'..=b'9', b'}', b' ', ..] if follows_bar && has_ranges => 3,
            [b'[' | b']', b'0'..=b'9', ..] if follows_bar && has_ranges => {
                interval_len(after_spaces)
            }
            _ => 0,
        };
        if len == 0 {
            return if divides {
                part.len() - after_spaces.len()
            } else {
                0
            };
        }
        (divides, follows_bar, rest) = (true, after_spaces.starts_with('|'), &after_spaces[len..]);
    }
}

/// The furthest that a closing bracket is sought.
const REACH: usize = 256;

fn closed_len(text: &str, closer: char) -> usize {
    text[..text.floor_char_boundary(REACH)]
        .find(closer)
        .map_or(0, |at| at + 1)
}

/// `[2,*]` or `]1,Inf[`.
fn interval_len(text: &str) -> usize {
    let rest = text[1..].trim_start_matches(|next| "0123456789,*Inf ".contains(next));
    let len = text.len() - rest.len();
    if rest.starts_with(['[', ']']) && text[..len].contains(',') {
        len + 1
    } else {
        0
    }
}
