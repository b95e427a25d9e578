//! SRT and WebVTT: file → [`cues`] → each one's [`rows`] → segments, which join the rows of a sentence.

mod cues;
mod rows;
mod write;

use neroli_text::{Segment, TranslatedSegment};

use crate::DocumentError;
use crate::plain::Plain;
use crate::prose::{self, Break, Kind, Unit};
use crate::splice::{Content, Slot, extent, is_changed};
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
    breaks: Vec<Vec<Break>>,
}

pub(crate) fn parse(source: &str, dialect: Dialect) -> Result<(Vec<Segment>, Layout), DocumentError> {
    let cues = cues::find(source, dialect)?;
    let rows: Vec<Row> =
        cues.iter().enumerate().flat_map(|(index, cue)| rows::of(source, index, cue, dialect)).collect();
    let (mut segments, mut all_breaks, mut rest) = (Vec::new(), Vec::new(), &rows[..]);
    while !rest.is_empty() {
        let continues = |&count: &usize| {
            let (row, next) = (&rest[count - 1], &rest[count]);
            let pause = cues[next.cue].start_ms.saturating_sub(cues[row.cue].end_ms);
            let same_voice = next.voice.is_none() || next.voice == rest[0].voice;
            row.open_marks > 0
                || (row.has_letters() && next.has_letters() && !next.starts_turn && same_voice)
                    && (row.cue == next.cue && !row.is_remark()
                        || count < MOST_ROWS && pause <= LONGEST_PAUSE_MS && runs_on(row, &rest[count..]))
        };
        let (joined, later) = rest.split_at(1 + (1..rest.len()).take_while(continues).count());
        rest = later;
        let mut units = joined[0].units.clone();
        for pair in joined.windows(2) {
            let kind = if pair[1].starts_turn { Kind::Character('\n') } else { Kind::Wrap };
            units.push(Unit { kind, source: pair[0].text.end..pair[1].text.start });
            units.extend_from_slice(&pair[1].units);
        }
        if prose::has_letters(&units) {
            let (segment, wraps) = prose::segment(source, &units);
            let holds_more = |at: usize| !source[segment.origins().range(at..at + 1)].trim().is_empty();
            all_breaks.push(wraps.into_iter().map(|at| Break { at, required: holds_more(at) }).collect());
            segments.push(segment);
        }
    }
    Ok((segments, Layout { dialect, breaks: all_breaks }))
}

/// Whether the sentence of a cue's last row goes on in the `next` rows.
fn runs_on(row: &Row, next: &[Row]) -> bool {
    let starts_small = !next[0].first_letter().is_some_and(char::is_uppercase);
    match row.last_sign() {
        _ if row.is_remark() || row.is_timed || next[0].is_timed => false,
        '…' => next[0].first_letter().is_some_and(char::is_lowercase),
        _ if row.ends_sentence() => false,
        ',' | ';' => true,
        // Lines of a song start with capitals too, but never come to a full stop.
        _ => starts_small || next.iter().take(MOST_ROWS / 2).take_while(|row| !row.starts_turn).any(Row::ends_sentence),
    }
}

impl Layout {
    pub fn slots(&self, source: &str, segments: &[Segment], translated: &[TranslatedSegment]) -> Vec<Slot<'_>> {
        let slot = |(index, (segment, translated))| Slot {
            source: extent(segment),
            content: match is_changed(segment, translated) {
                true => {
                    Content::Draft(index, write::write(source, segment, translated, &self.breaks[index], self.dialect))
                }
                false => Content::Segment(index, &Plain),
            },
        };
        segments.iter().zip(translated).enumerate().map(slot).collect()
    }
}
