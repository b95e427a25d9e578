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
    let mut cues: Vec<Cue> = Vec::new();
    let mut in_note = false;
    let mut previous_number = None;
    while let Some(line) = lines.next() {
        let starts_block = previous_number != Some(line.number - 1);
        previous_number = Some(line.number);
        if starts_block {
            in_note = dialect == Dialect::WebVtt && starts_note(line.text);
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
        if in_note {
            continue;
        }
        let next = lines.peek();
        match (
            role(&line, starts_block, next, cues.last()),
            cues.last_mut(),
        ) {
            (LineRole::Identifier, _) => {}
            (LineRole::Text, Some(cue)) => cue.lines.push(line.range().into()),
            (LineRole::Text, None) | (LineRole::BrokenTiming, _) => {
                return Err(dialect.expected(&line));
            }
            (LineRole::NumberWithoutTiming, _) => {
                return Err(dialect.expected(next.unwrap_or(&line)));
            }
        }
    }
    Ok(cues)
}

/// What a line is, if it is neither a timing nor part of a note.
enum LineRole {
    Text,
    /// The number or name of the cue that follows.
    Identifier,
    BrokenTiming,
    NumberWithoutTiming,
}

fn role(line: &Line, starts_block: bool, next: Option<&Line>, last_cue: Option<&Cue>) -> LineRole {
    if resembles_timing(line.text) {
        return LineRole::BrokenTiming;
    }
    let is_number = line.text.bytes().all(|byte| byte.is_ascii_digit());
    let awaits_text = last_cue.is_some_and(|cue| cue.lines.is_empty());
    if let Some(next) = next.filter(|next| resembles_timing(next.text)) {
        // Old files lack blank lines, or have them everywhere.
        let touches_timing = next.number == line.number + 1;
        let is_identifier = if touches_timing {
            is_number || starts_block
        } else {
            is_number && starts_block && !awaits_text
        };
        if is_identifier {
            return LineRole::Identifier;
        }
    }
    let may_start_cue = starts_block && !awaits_text;
    if may_start_cue && starts_with_time(line.text) {
        LineRole::BrokenTiming
    } else if may_start_cue && is_number {
        LineRole::NumberWithoutTiming
    } else {
        LineRole::Text
    }
}

/// Whether a block of WebVTT holds no cue.
fn starts_note(line: &str) -> bool {
    ["WEBVTT", "NOTE", "STYLE", "REGION"]
        .iter()
        .any(|word| starts_with_word(line, word))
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
