//! SRT and WebVTT: file → [`cues`] → each one's [`rows`] → segments, which join the rows of a sentence.

mod cues;
mod rows;
mod write;

use neroli_text::{Segment, TranslatedSegment};

use crate::error::DocumentError;
use crate::inline::{self, Inline, Kind};
use crate::plain::Plain;
use crate::prose::Break;
use crate::slots::{Spelling, is_changed};
pub(crate) use cues::Dialect;
use rows::Row;

/// A longer silence ends a sentence.
const LONGEST_PAUSE_MS: u64 = 3000;
/// Captions without punctuation are cut after this many rows.
const MOST_ROWS: usize = 12;

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    dialect: Dialect,
    /// Those of each segment.
    breaks: Vec<Box<[Break]>>,
}

pub(crate) fn parse(source: &str, dialect: Dialect) -> Result<(Vec<Segment>, Layout), DocumentError> {
    let cues = cues::find(source, dialect)?;
    let (rows, inlines) = rows::find(source, &cues, dialect);
    let (mut segments, mut all_breaks, mut rest) = (Vec::new(), Vec::new(), &rows[..]);
    while !rest.is_empty() {
        let continues = |&count: &usize| {
            let (row, next) = (&rest[count - 1], &rest[count]);
            let pause = cues[next.cue].start_ms.saturating_sub(cues[row.cue].end_ms);
            let same_voice = next.voice.is_none() || next.voice == rest[0].voice;
            row.open_marks > 0
                || (row.has_letters && next.has_letters && !next.starts_turn && same_voice)
                    && (row.cue == next.cue && !row.is_remark()
                        || count < MOST_ROWS && pause <= LONGEST_PAUSE_MS && runs_on(row, &rest[count..]))
        };
        let (joined, later) = rest.split_at(1 + (1..rest.len()).take_while(continues).count());
        rest = later;
        let own = |row: &Row| &inlines[row.inlines.range()];
        if joined.iter().any(|row| inline::has_letters(source, own(row))) {
            let later_rows = joined.windows(2).flat_map(|pair| {
                let kind = if pair[1].starts_turn { Kind::Character('\n') } else { Kind::Wrap };
                let line_end = Inline::new(kind, pair[0].text.end()..pair[1].text.start());
                [line_end].into_iter().chain(own(&pair[1]).iter().copied())
            });
            let (segment, wraps) = inline::segment(source, own(&joined[0]).iter().copied().chain(later_rows));
            let holds_more = |at: usize| !source[segment.origins().range(at..at + 1)].trim().is_empty();
            all_breaks.push(wraps.into_iter().map(|at| Break { at, required: holds_more(at) }).collect());
            segments.push(segment);
        }
    }
    Ok((segments, Layout { dialect, breaks: all_breaks }))
}

/// Whether the sentence of a cue's last row goes on in the `next` rows.
fn runs_on(row: &Row, next: &[Row]) -> bool {
    let starts_small = !next[0].first_letter.is_some_and(char::is_uppercase);
    match row.last_sign {
        _ if row.is_remark() || row.is_timed || next[0].is_timed => false,
        '…' => next[0].first_letter.is_some_and(char::is_lowercase),
        _ if row.ends_sentence() => false,
        ',' | ';' => true,
        // Lines of a song start with capitals too, but never come to a full stop.
        _ => starts_small || next.iter().take(MOST_ROWS / 2).take_while(|row| !row.starts_turn).any(Row::ends_sentence),
    }
}

impl Layout {
    pub fn spell(&self, index: usize, source: &str, segment: &Segment, translated: &TranslatedSegment) -> Spelling<'_> {
        if !is_changed(segment, translated) {
            return Spelling::Escaped(&Plain);
        }
        Spelling::Draft(write::write(source, segment, translated, &self.breaks[index], self.dialect))
    }
}
