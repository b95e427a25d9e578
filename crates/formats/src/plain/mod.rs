//! Plain text: all but its [`fences`] is translated, and nothing is escaped.

mod fences;
mod wrapped;

use std::ops::Range;

use neroli_text::{Segment, TranslatedSegment, is_line_end};

use crate::error::DocumentError;
use crate::hints::{Hints, LineEnds, PlainTextRules};
use crate::inline::spelling;
use crate::reader::{FormatReader, Parsed};
use crate::slots::{DocumentWriter, Spelling, Syntax};

pub(crate) struct PlainText;

impl FormatReader for PlainText {
    fn read(&self, source: &str, hints: Hints) -> Result<Parsed, DocumentError> {
        Ok(Parsed::new(segments(source, hints.plain_text), Plain))
    }

    fn count_parts(&self, _source: &str) -> usize {
        0
    }
}

/// Writes every character as itself.
#[derive(Debug)]
pub(crate) struct Plain;

impl DocumentWriter for Plain {
    fn spell(
        &self,
        _index: usize,
        _source: &str,
        _segment: &Segment,
        _translated: &TranslatedSegment,
    ) -> Spelling<'_> {
        Spelling::Escaped(self)
    }
}

impl Syntax for Plain {
    fn escape(&self, _: char) -> Option<&'static str> {
        None
    }
}

pub(crate) fn segments(source: &str, rules: PlainTextRules) -> Vec<Segment> {
    let mut segments = Vec::new();
    let mut start = 0;
    if rules.skips_fences {
        for code in fences::find(source) {
            add_prose(source, start..code.start, rules, &mut segments);
            start = code.end;
        }
    }
    add_prose(source, start..source.len(), rules, &mut segments);
    segments
}

fn add_prose(source: &str, part: Range<usize>, rules: PlainTextRules, segments: &mut Vec<Segment>) {
    match rules.line_ends {
        LineEnds::InsideSegment => segments.push(spelling(source, part)),
        LineEnds::BetweenSegments => {
            let filled = lines(source, part).filter(|line| !line.is_empty());
            segments.extend(filled.map(|line| spelling(source, line)));
        }
        LineEnds::Wrapped => wrapped::add_paragraphs(source, part, rules, segments),
    }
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
