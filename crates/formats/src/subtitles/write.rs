//! Shares a translation out among its cues.

use neroli_text::{Segment, TranslatedSegment, is_line_end};

use super::cues::Dialect;
use super::rows::is_timestamp;
use super::sentences::MOST_ROWS;
use crate::draft::Draft;
use crate::prose::TranslatedInline::{self, Close, New, Open};
use crate::prose::{Break, lay_out, reflow};

/// What a cue shows when no word is left for it. Players take an empty one for the end of the file.
const FILLER: &str = "…";
/// Marks that are nested deeper than this are not reopened in the next cue, which keeps the size linear.
const DEEPEST: usize = 4;

pub(super) fn write(
    source: &str,
    segment: &Segment,
    translated: &TranslatedSegment,
    breaks: &[Break],
    dialect: Dialect,
) -> Draft {
    let mut inlines = lay_out(translated);
    reflow(segment, &mut inlines, breaks, |first| {
        !"?!:;»-".contains(first)
    });
    let marks = segment.marks();
    let is_time = |mark: usize| is_timestamp(&source[marks[mark].opening.clone()]);
    // Words change places, and times must not.
    let mut times = (0..marks.len()).filter(|&mark| is_time(mark));
    let (mut draft, mut open, mut row_is_blank) = (Draft::default(), Vec::new(), true);
    let mut rows = 0;
    let wraps_at_dots = |inline: &TranslatedInline| {
        let origin = &source[inline.origin(segment).unwrap_or_default()];
        inline.is_moved_wrap() && origin.trim_start().starts_with(['.', '…'])
    };
    for (index, &inline) in inlines.iter().enumerate() {
        let origin = inline.origin(segment).unwrap_or_default();
        let ends_row = !inline.is_edge() && source[origin.clone()].contains(['\n', '\r']);
        match inline {
            _ if ends_row => {
                draft.spelt(0, if row_is_blank { FILLER } else { "" });
                // Later rows are all in one cue, and repeating tags for each could multiply its size.
                rows += 1;
                let is_moved = rows <= MOST_ROWS
                    && inline.is_moved_wrap()
                    && !source[origin.clone()].trim().is_empty();
                let crossing: &[usize] = if is_moved {
                    &open[..open.len().min(DEEPEST)]
                } else {
                    &[]
                };
                crossing
                    .iter()
                    .rev()
                    .for_each(|&mark| draft.source(0, marks[mark].closing.clone()));
                draft.source(inline.len(), origin);
                crossing
                    .iter()
                    .for_each(|&mark| draft.source(0, marks[mark].opening.clone()));
                row_is_blank = true;
            }
            // An ellipsis is pause enough.
            New(',') if inlines.get(index + 1).is_some_and(wraps_at_dots) => {
                draft.spelt(inline.len(), "")
            }
            Open(mark) => {
                let mark = mark as usize;
                open.push(mark);
                draft.source(
                    0,
                    is_time(mark)
                        .then(|| times.next())
                        .flatten()
                        .map_or(origin, |time| marks[time].opening.clone()),
                );
            }
            Close(_) => {
                open.pop();
                draft.source(0, origin);
            }
            _ => {
                row_is_blank &= inline.character().is_none_or(char::is_whitespace);
                match inline.bare(source, segment) {
                    Some(character) => {
                        match escape(character, &inlines[..index], &inlines[index + 1..], dialect) {
                            Some(spelling) => draft.spelt(inline.len(), spelling),
                            None => draft.plain(character),
                        }
                    }
                    None => draft.source(inline.len(), origin),
                }
            }
        }
    }
    draft.spelt(0, if row_is_blank { FILLER } else { "" });
    draft
}

fn escape(
    character: char,
    before: &[TranslatedInline],
    after: &[TranslatedInline],
    dialect: Dialect,
) -> Option<&'static str> {
    let next = after.first().and_then(|inline| inline.character());
    let follows_dashes = before
        .iter()
        .rev()
        .take(2)
        .filter(|inline| inline.character() == Some('-'))
        .count()
        == 2;
    match (character, dialect) {
        _ if is_line_end(character) => Some(" "),
        ('&', Dialect::WebVtt) => Some("&amp;"),
        ('<', Dialect::WebVtt) => Some("&lt;"),
        ('>', Dialect::WebVtt) if follows_dashes => Some("&gt;"),
        // SRT has no escapes, so look-alikes stand in.
        ('<', _) if next.is_some_and(|next| next.is_ascii_alphabetic() || next == '/') => Some("‹"),
        ('>', _) if follows_dashes => Some("›"),
        ('{', _) if next == Some('\\') => Some("{ "),
        _ => None,
    }
}
