//! Text that is wrapped to a width. Each paragraph or list item is a segment, without its bullet, the `>` that quote
//! its lines and the hyphens that divide its words.

use std::ops::Range;

use neroli_text::{SOFT_HYPHEN, Segment, is_space, is_word_character};

use super::lines;
use crate::hints::PlainTextRules;

const HYPHENS: [char; 3] = ['-', '‐', SOFT_HYPHEN];

struct Line<'a> {
    /// How many `>` quote it.
    depth: usize,
    /// The bytes between those and its text.
    indent: usize,
    text: &'a str,
    start: usize,
}

impl<'a> Line<'a> {
    fn new(source: &'a str, range: Range<usize>) -> Self {
        let whole = source[range.clone()].trim_end_matches(is_space);
        let unquoted = whole.trim_start_matches(|c| is_space(c) || c == '>');
        // `>>pt<<` chooses a model's target language.
        let is_token = unquoted
            .split(is_space)
            .next()
            .is_some_and(|word| word.contains("<<"));
        let text = if is_token {
            whole.trim_start_matches(is_space)
        } else {
            unquoted
        };
        let lead = &whole[..whole.len() - text.len()];
        let indent = lead.len() - lead.trim_end_matches(is_space).len();
        Self {
            depth: lead.matches('>').count(),
            indent,
            text,
            start: range.start + lead.len(),
        }
    }

    fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Its bullet or number, if it seems to have one.
    fn bullet(&self) -> Option<&'a str> {
        let (first, _) = self.text.split_once(is_space)?;
        let is_label = |label: &str| {
            let is_number = |part: &str| {
                (1..=3).contains(&part.len()) && part.bytes().all(|it| it.is_ascii_digit())
            };
            label.split('.').all(is_number)
                || matches!(label.as_bytes(), [b'a'..=b'z'])
                || (!label.is_empty() && label.chars().all(|letter| "ivx".contains(letter)))
        };
        let label = first
            .trim_start_matches(['(', '['])
            .strip_suffix(['.', ')', ']']);
        let is_sign = matches!(first, "-" | "*" | "+" | "•" | "◦" | "‣" | "·" | "–");
        (is_sign || label.is_some_and(is_label)).then_some(first)
    }

    /// Whether it is a field such as `Subject: Lunch`.
    fn is_field(&self) -> bool {
        self.text.starts_with(char::is_uppercase)
            && self
                .text
                .split(' ')
                .next()
                .is_some_and(|name| name.ends_with(':'))
    }
}

/// The lines that have been read since a segment began.
struct Paragraph<'a> {
    lines: Vec<Line<'a>>,
    is_item: bool,
}

impl Paragraph<'_> {
    fn goes_on_in(&self, line: &Line) -> bool {
        let (first, last) = (&self.lines[0], &self.lines[self.lines.len() - 1]);
        // A number may also end a sentence that happens to be wrapped before it.
        let starts_item = line.bullet().is_some_and(|bullet| {
            let starts_list = matches!(
                bullet.trim_matches(|c: char| !c.is_alphanumeric()),
                "" | "1" | "a" | "i"
            );
            starts_list || self.is_item || last.text.ends_with([':', '.', ';'])
        });
        let leaves_item = self.is_item
            && line.indent <= first.indent
            && line.text.starts_with(char::is_uppercase);
        let is_next_field = first.is_field() && line.is_field();
        line.depth == last.depth && !starts_item && !leaves_item && !is_next_field
    }

    fn segment(&self, rules: PlainTextRules) -> Segment {
        let mut segment = Segment::default();
        for (index, line) in self.lines.iter().enumerate() {
            let Some(next) = self.lines.get(index + 1) else {
                segment.push_text(line.text, line.start);
                break;
            };
            // What is left out counts as part of the character before it, and so stays if that is copied.
            let (kept, joint) = match divided_word(line.text, next.text, rules) {
                Some((at, last)) => (at, last),
                None => (line.text.len(), '\n'),
            };
            segment.push_text(&line.text[..kept], line.start);
            segment.push_decoded(joint, line.start + kept..next.start);
        }
        segment.shrink_to_fit();
        segment
    }
}

pub(super) fn add_paragraphs(
    source: &str,
    part: Range<usize>,
    rules: PlainTextRules,
    segments: &mut Vec<Segment>,
) {
    let mut open: Option<Paragraph> = None;
    for range in lines(source, part) {
        let follows_separator = source[..range.start].ends_with('\u{2029}');
        let mut line = Line::new(source, range);
        // A blank line, a rule or the dashes above a signature.
        let is_divider = !line.text.contains(char::is_alphanumeric);
        let ended = open
            .take_if(|paragraph| is_divider || follows_separator || !paragraph.goes_on_in(&line));
        segments.extend(ended.map(|paragraph| paragraph.segment(rules)));
        if let Some(paragraph) = &mut open {
            paragraph.lines.push(line);
        } else if !is_divider {
            let bullet = line.bullet();
            let text = line.text[bullet.map_or(0, str::len)..].trim_start_matches(is_space);
            (line.start, line.text) = (line.end() - text.len(), text);
            open = Some(Paragraph {
                lines: vec![line],
                is_item: bullet.is_some(),
            });
        }
    }
    segments.extend(open.map(|paragraph| paragraph.segment(rules)));
}

/// If a word goes on from `line` into `next`, the last character of it that `line` keeps, with its offset. That is
/// the hyphen if the word has one anyway.
fn divided_word(line: &str, next: &str, rules: PlainTextRules) -> Option<(usize, char)> {
    let before = line
        .strip_suffix(HYPHENS)
        .filter(|before| before.ends_with(char::is_alphanumeric))?;
    let (rest, after) = (
        before.trim_end_matches(is_word_character),
        next.trim_start_matches(is_word_character),
    );
    let (head, tail) = (&before[rest.len()..], &next[..next.len() - after.len()]);
    let is_common = |word: &str| {
        rules
            .is_common_word
            .is_some_and(|is_common| is_common(word))
    };
    let is_one_word = (head.ends_with(char::is_lowercase) && tail.starts_with(char::is_lowercase))
        || (head.ends_with(char::is_uppercase)
            && tail.len() > 1
            && tail.chars().all(char::is_uppercase));
    let is_compound =
        (is_common(head) && is_common(tail)) || rest.ends_with('-') || after.starts_with('-');
    let drops_hyphen = line.ends_with(SOFT_HYPHEN)
        || (is_one_word && (!is_compound || is_common(&[head, tail].concat())));
    if drops_hyphen { before } else { line }
        .char_indices()
        .next_back()
        .filter(|_| !tail.is_empty())
}
