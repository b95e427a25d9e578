//! Plain text: all but its [`fences`] is translated, and nothing is escaped.

mod fences;
mod wrapped;

use std::ops::Range;

use neroli_text::{Segment, is_line_end};

use crate::hints::Hints;
use crate::inline::spelling;
use crate::slots::Syntax;

pub(crate) struct Plain;

impl Syntax for Plain {
    fn escape(&self, _: char) -> Option<&'static str> {
        None
    }
}

pub(crate) fn parse(source: &str, hints: Hints) -> Vec<Segment> {
    let code = if hints.skips_fences {
        fences::find(source)
    } else {
        Vec::new()
    };
    let (mut segments, mut start) = (Vec::new(), 0);
    for block in code
        .into_iter()
        .chain(std::iter::once(source.len()..source.len()))
    {
        if hints.is_wrapped {
            wrapped::add_paragraphs(source, start..block.start, hints, &mut segments);
        } else if hints.divides_lines {
            segments.extend(
                lines(source, start..block.start)
                    .filter(|line| !line.is_empty())
                    .map(|line| spelling(source, line)),
            );
        } else {
            segments.push(spelling(source, start..block.start));
        }
        start = block.end;
    }
    segments
}

/// The lines of a `part` of `source`, without their ends.
fn lines(source: &str, mut part: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let rest = Some(&source[part.clone()]).filter(|rest| !rest.is_empty())?;
        let len = rest.find(is_line_end).unwrap_or(rest.len());
        let line = part.start..part.start + len;
        part.start += if rest[len..].starts_with("\r\n") {
            len + 2
        } else {
            rest.ceil_char_boundary(len + 1)
        };
        Some(line)
    })
}
