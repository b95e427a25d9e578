//! Makes segments of a run, leaving outside them whatever need not move.

use std::ops::Range;

use neroli_text::{ATOM, Segment, is_unspaced};

use super::runs::{Content, Kind, Unit};

/// Calls `take` with each segment of `run`.
pub(super) fn divide(source: &str, run: &[Unit], mut take: impl FnMut(Segment)) {
    let mut parts = Vec::new();
    parts.push(0..run.len());
    while let Some(part) = parts.pop() {
        let part = trim(source, run, part);
        let contents = || siblings(run, part.clone()).map(|sibling| run[sibling.start].content(source));
        let is_wrapped = siblings(run, part.clone()).count() == 1 && part.len() > 1;
        let is_menu =
            contents().max() == Some(Content::Links) && contents().filter(|&it| it == Content::Links).count() > 1;
        if is_wrapped || is_menu {
            let marks = siblings(run, part).filter(|sibling| sibling.len() > 1);
            parts.extend(marks.map(|mark| mark.start + 1..mark.end - 1));
        } else if let Some(segment) = segment(source, &run[part]) {
            take(segment);
        }
    }
}

/// The units of `part`, with each outermost mark taken as one.
fn siblings(run: &[Unit], mut part: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let start = part.next()?;
        if let Kind::Open(close, _) = run[start].kind {
            part.start = close + 1;
        }
        Some(start..part.start)
    })
}

fn trim(source: &str, run: &[Unit], part: Range<usize>) -> Range<usize> {
    siblings(run, part)
        .filter(|sibling| run[sibling.start].content(source) != Content::Blank)
        .reduce(|first, last| first.start..last.end)
        .unwrap_or_default()
}

/// The segment that holds all of `units`, if they have a word.
pub(super) fn segment(source: &str, units: &[Unit]) -> Option<Segment> {
    units.iter().find(|unit| matches!(unit.kind, Kind::Character(character) if character.is_alphanumeric()))?;
    let mut segment = Segment::default();
    let mut rest = units;
    while let [unit, after @ ..] = rest {
        let mut range = unit.source.clone();
        rest = after;
        match unit.kind {
            Kind::Character(ATOM) | Kind::Term | Kind::Object => segment.push_atom(range),
            Kind::Character(character) => {
                let previous = if character == ' ' { segment.text().chars().next_back() } else { Some(character) };
                let wrap_start = if character == ' ' { range.start } else { range.end };
                let wrap = if previous.is_some_and(is_unspaced) { unspaced_wrap(source, wrap_start, rest) } else { 0 };
                if wrap > 0 {
                    (range.end, rest) = (rest[wrap - 1].source.end, &rest[wrap..]);
                }
                if character == ' ' && previous.is_some_and(is_unspaced) && is_wrap(source, range.clone(), rest) {
                    // Markup parts it from the character before.
                    segment.open(range.clone());
                    segment.close(range.end..range.end);
                } else if range.len() == character.len_utf8() {
                    segment.push_text(character.encode_utf8(&mut [0; 4]), range.start);
                } else {
                    segment.push_decoded(character, range);
                }
            }
            Kind::Silent => {
                segment.open(range.clone());
                segment.close(range.end..range.end);
            }
            Kind::Open(..) => _ = segment.open(range),
            Kind::Close => segment.close(range),
        }
    }
    Some(segment)
}

/// How many spaces at the start of `rest` only wrap a line of Chinese or Japanese. They count as part of the spelling
/// of the character before them, so they are kept if it is copied and dropped if it is translated.
fn unspaced_wrap(source: &str, start: usize, rest: &[Unit]) -> usize {
    let spaces = rest.iter().take_while(|unit| unit.kind == Kind::Character(' ')).count();
    if spaces > 0 && is_wrap(source, start..rest[spaces - 1].source.end, &rest[spaces..]) { spaces } else { 0 }
}

/// Whether `spaces` hold a line end, and the next character after them is of a script that has no spaces.
fn is_wrap(source: &str, spaces: Range<usize>, after: &[Unit]) -> bool {
    /// The most markup to look past.
    const REACH: usize = 16;
    let next = after.iter().take(REACH).find(|unit| !matches!(unit.kind, Kind::Open(..) | Kind::Close | Kind::Silent));
    source[spaces].contains(['\n', '\r'])
        && next.is_some_and(|it| matches!(it.kind, Kind::Character(it) if is_unspaced(it)))
}
