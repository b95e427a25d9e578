//! SRT and WebVTT: file → [`cues`] → each one's [`rows`] → segments, which join the rows of [`sentences`].

mod cues;
mod rows;
mod sentences;
mod write;

use std::ops::Range;

use neroli_text::{Segment, Splitter, TranslatedSegment};

use crate::error::DocumentError;
use crate::hints::Hints;
use crate::inline::{self, Inline, InlineKind};
use crate::plain::Plain;
use crate::prose::Break;
use crate::reader::{FormatReader, Parsed, count_lines, count_signs};
use crate::slots::{DocumentWriter, Spelling, is_changed};
pub(crate) use cues::Dialect;
use rows::Row;
use sentences::Joiner;

#[derive(Clone, Debug)]
struct SubtitleWriter {
    dialect: Dialect,
    /// Those of each segment.
    breaks: Vec<Box<[Break]>>,
}

impl FormatReader for Dialect {
    fn read(&self, source: &str, hints: Hints) -> Result<Parsed, DocumentError> {
        let cues = cues::find(source, *self)?;
        let (mut rows, inlines) = rows::find(source, &cues);
        let own = |row: &Row| &inlines[row.inlines.range()];
        let characters =
            |row: &Row| inline::one_by_one(source, own(row)).filter_map(Inline::character);
        sentences::mark_rolling(&cues, &mut rows, |row, other| {
            characters(row).eq(characters(other))
        });

        let joiner = Joiner {
            source,
            cues: &cues,
            splitter: Splitter::new(hints.languages.source),
        };
        let mut segments = Vec::new();
        let mut writer = SubtitleWriter {
            dialect: *self,
            breaks: Vec::new(),
        };
        let mut rest = &rows[..];
        while !rest.is_empty() {
            let (joined, later) = rest.split_at(joiner.count(rest));
            rest = later;
            if joined
                .iter()
                .any(|row| inline::has_letters(source, own(row)))
            {
                let (segment, wraps) = inline::segment(source, join(joined, &inlines));
                writer.breaks.push(breaks(source, &segment, wraps));
                segments.push(segment);
            }
        }
        Ok(Parsed::new(segments, writer))
    }

    fn count_parts(&self, source: &str) -> usize {
        count_lines(source) + count_signs(source, b"<{&")
    }
}

/// The bytes of each cue's text, and the millisecond at which it starts.
pub(crate) fn cue_times(
    source: &str,
    dialect: Dialect,
) -> Result<Vec<(Range<usize>, u64)>, DocumentError> {
    let describe = |cue: &cues::Cue| {
        let start = cue.lines.first().map_or(0, |line| line.start());
        let end = cue.lines.last().map_or(0, |line| line.end());
        (start..end, cue.start_ms)
    };
    Ok(cues::find(source, dialect)?.iter().map(describe).collect())
}

/// A wrap that holds more than a line end, such as the times of the next cue, must be in the translation too.
fn breaks(source: &str, segment: &Segment, wraps: Vec<usize>) -> Box<[Break]> {
    let to_break = |at: usize| {
        let spelling = &source[segment.origins().range(at..at + 1)];
        Break {
            at,
            required: !spelling.trim().is_empty(),
        }
    };
    wraps.into_iter().map(to_break).collect()
}

/// The inlines of the `rows`, and what parts them. An ellipsis that a sentence runs across is a part of the wrap, so
/// it stays at the end of its row.
fn join(rows: &[Row], inlines: &[Inline]) -> Vec<Inline> {
    let mut joined = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        joined.extend(&inlines[row.inlines.range()]);
        let next = rows.get(index + 1);
        let mut end = row.text.end();
        if let Some(dots) = row.dots {
            if next.is_some_and(|next| next.starts_small() && !next.starts_turn) {
                end = dots.start();
            } else {
                joined.push(Inline::new(InlineKind::Text, dots.range()));
            }
        }
        if let Some(next) = next {
            let kind = if next.starts_turn {
                InlineKind::Character('\n')
            } else {
                InlineKind::Wrap
            };
            joined.push(Inline::new(kind, end..next.text.start()));
        }
    }
    joined
}

impl DocumentWriter for SubtitleWriter {
    fn spell(
        &self,
        index: usize,
        source: &str,
        segment: &Segment,
        translated: &TranslatedSegment,
    ) -> Spelling<'_> {
        if !is_changed(segment, translated) {
            return Spelling::Escaped(&Plain);
        }
        Spelling::Draft(write::write(
            source,
            segment,
            translated,
            &self.breaks[index],
            self.dialect,
        ))
    }
}
