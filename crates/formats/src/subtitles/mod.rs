//! SRT and WebVTT: file → [`cues`] → each one's [`rows`] → segments, which join the rows of [`sentences`].

mod cues;
mod rows;
mod sentences;
mod write;

use neroli_text::{Segment, Splitter, TranslatedSegment};

use crate::error::DocumentError;
use crate::hints::Hints;
use crate::inline::{self, Inline, Kind};
use crate::plain::Plain;
use crate::prose::Break;
use crate::slots::{Spelling, is_changed};
pub(crate) use cues::Dialect;
use rows::Row;
use sentences::Joiner;

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    dialect: Dialect,
    /// Those of each segment.
    breaks: Vec<Box<[Break]>>,
}

pub(crate) fn parse(
    source: &str,
    dialect: Dialect,
    hints: Hints,
) -> Result<(Vec<Segment>, Layout), DocumentError> {
    let cues = cues::find(source, dialect)?;
    let (mut rows, inlines) = rows::find(source, &cues);
    let own = |row: &Row| &inlines[row.inlines.range()];
    let characters = |row: &Row| inline::one_by_one(source, own(row)).filter_map(Inline::character);
    sentences::mark_rolling(&cues, &mut rows, |row, other| {
        characters(row).eq(characters(other))
    });
    let joiner = Joiner {
        source,
        cues: &cues,
        splitter: Splitter::new(hints.language),
    };
    let (mut segments, mut all_breaks, mut rest) = (Vec::new(), Vec::new(), &rows[..]);
    while !rest.is_empty() {
        let (joined, later) = rest.split_at(joiner.count(rest));
        rest = later;
        if joined
            .iter()
            .any(|row| inline::has_letters(source, own(row)))
        {
            let (segment, wraps) = inline::segment(source, join(joined, &inlines));
            let holds_more = |at: usize| {
                !source[segment.origins().range(at..at + 1)]
                    .trim()
                    .is_empty()
            };
            all_breaks.push(
                wraps
                    .into_iter()
                    .map(|at| Break {
                        at,
                        required: holds_more(at),
                    })
                    .collect(),
            );
            segments.push(segment);
        }
    }
    Ok((
        segments,
        Layout {
            dialect,
            breaks: all_breaks,
        },
    ))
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
                joined.push(Inline::new(Kind::Text, dots.range()));
            }
        }
        if let Some(next) = next {
            let kind = if next.starts_turn {
                Kind::Character('\n')
            } else {
                Kind::Wrap
            };
            joined.push(Inline::new(kind, end..next.text.start()));
        }
    }
    joined
}

impl Layout {
    pub fn spell(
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
