//! Finds the cues of a file.

use neroli_text::CompactRange;

use crate::error::DocumentError;
use crate::prose::{Line, lines};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Srt,
    WebVtt,
}

pub(super) struct Cue {
    pub start_ms: u64,
    pub end_ms: u64,
    pub lines: Vec<CompactRange>,
}

impl Dialect {
    fn expected(self, found: &Line) -> DocumentError {
        let example = if self == Self::Srt {
            "00:01:02,500 --> 00:01:04,000"
        } else {
            "01:02.500 --> 01:04.000"
        };
        let found_text: String = found.text.chars().take(60).collect();
        found.error(format!(
            "a cue's timing is expected, not {found_text:?}; write it as in `{example}`"
        ))
    }
}

pub(super) fn find(source: &str, dialect: Dialect) -> Result<Vec<Cue>, DocumentError> {
    let mut lines = lines(source)
        .filter(|line| !line.text.is_empty())
        .peekable();
    if dialect == Dialect::WebVtt
        && let Some(first) = lines
            .peek()
            .filter(|first| !starts_with_word(first.text, "WEBVTT"))
    {
        return Err(first.error(
            "a WebVTT file starts with `WEBVTT`; add that line, or give the format as srt",
        ));
    }
    let (mut cues, mut in_note, mut previous) = (Vec::<Cue>::new(), false, None);
    while let Some(line) = lines.next() {
        let starts_block = previous.replace(line.number) != Some(line.number - 1);
        if starts_block {
            let keywords = ["WEBVTT", "NOTE", "STYLE", "REGION"];
            in_note = dialect == Dialect::WebVtt
                && keywords
                    .iter()
                    .any(|word| starts_with_word(line.text, word));
        }
        if let Some((start_ms, end_ms)) = timing(line.text) {
            cues.push(Cue {
                start_ms,
                end_ms,
                lines: Vec::new(),
            });
            in_note = false;
            continue;
        }
        let (next, is_number) = (
            lines.peek(),
            line.text.bytes().all(|byte| byte.is_ascii_digit()),
        );
        let next_touches = next.is_some_and(|next| next.number == line.number + 1);
        let is_identifier = next.is_some_and(|next| resembles_timing(next.text))
            && match cues.last() {
                // Old files lack blank lines, or have them everywhere.
                Some(cue) if cue.lines.is_empty() && !next_touches => false,
                _ => {
                    (is_number && (starts_block || next_touches)) || (starts_block && next_touches)
                }
            };
        match cues.last_mut() {
            _ if in_note => {}
            _ if resembles_timing(line.text) => return Err(dialect.expected(&line)),
            Some(cue)
                if starts_block
                    && !cue.lines.is_empty()
                    && !is_identifier
                    && starts_with_time(line.text) =>
            {
                return Err(dialect.expected(&line));
            }
            _ if is_identifier => {}
            cue if is_number
                && starts_block
                && cue.as_ref().is_none_or(|cue| !cue.lines.is_empty()) =>
            {
                return Err(dialect.expected(next.unwrap_or(&line)));
            }
            Some(cue) => cue.lines.push(line.range().into()),
            None => return Err(dialect.expected(&line)),
        }
    }
    Ok(cues)
}

fn starts_with_word(line: &str, word: &str) -> bool {
    line.split_ascii_whitespace().next().is_some_and(|first| {
        first == word || (word == "WEBVTT" && first.eq_ignore_ascii_case(word))
    })
}

fn timing(line: &str) -> Option<(u64, u64)> {
    let (start, rest) = line.split_once("-->")?;
    Some((time(start.trim())?, time(rest.split_whitespace().next()?)?))
}

/// Hours and the fraction may be missing.
pub(super) fn time(text: &str) -> Option<u64> {
    let (clock, fraction) = text.split_once([',', '.']).unwrap_or((text, "0"));
    let number = |digits: &str| digits.parse::<u32>().ok().map(u64::from);
    let fields = clock
        .splitn(4, ':')
        .map(number)
        .collect::<Option<Vec<_>>>()
        .filter(|all| matches!(all.len(), 2 | 3))?;
    Some(
        fields.iter().fold(0, |seconds, field| seconds * 60 + field) * 1000
            + number(fraction)?.min(999),
    )
}

/// Whether a line is meant as a timing, well written or not. Words after a time, or one short time, are a cue's text.
fn resembles_timing(line: &str) -> bool {
    const FULL_TIME_LEN: usize = "00:00:00,000".len();
    let is_only_times = line.len() >= FULL_TIME_LEN && !line.contains(char::is_alphabetic);
    (starts_with_time(line) && (is_only_times || line.contains("->")))
        || (line.contains("-->")
            && line.contains(':')
            && line.contains(|digit: char| digit.is_ascii_digit()))
}

/// Whether a line starts with a time that has a fraction of a second.
fn starts_with_time(line: &str) -> bool {
    let first = line
        .split(|next: char| !next.is_ascii_digit() && !":,.".contains(next))
        .next()
        .unwrap_or_default();
    first.contains([',', '.']) && !first.ends_with([',', '.']) && time(first).is_some()
}
