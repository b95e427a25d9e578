//! Decides which rows make one sentence.

use neroli_text::Splitter;

use super::cues::Cue;
use super::rows::Row;

/// A longer silence ends a sentence.
const LONGEST_PAUSE_MS: u64 = 3000;
/// Captions without punctuation are cut after this many rows.
pub(super) const MOST_ROWS: usize = 12;
/// The most rows that rolling captions carry from one cue into the next.
const MOST_ROLLED: usize = 3;
/// A longer word that may start a sentence, such as "later", may as well end a caption.
const LONGEST_LEAD: usize = 4;

pub(super) struct Joiner<'a> {
    pub source: &'a str,
    pub cues: &'a [Cue],
    pub splitter: Splitter,
}

impl Joiner<'_> {
    /// How many of the `rows`, of which there is at least one, go with the first.
    pub fn count(&self, rows: &[Row]) -> usize {
        1 + (1..rows.len())
            .take_while(|&count| self.continues(rows, count))
            .count()
    }

    fn continues(&self, rows: &[Row], count: usize) -> bool {
        let (row, next) = (&rows[count - 1], &rows[count]);
        if row.open_marks > 0 {
            return true;
        }
        let same_voice = next.voice.is_none() || next.voice == rows[0].voice;
        let is_speech = |row: &Row| row.has_letters && !row.is_rolling;
        if !is_speech(row) || !is_speech(next) || next.starts_turn || !same_voice || row.is_remark()
        {
            return false;
        }
        if row.is_shouted() && row.stops_bare() && next.has_small_letters && !next.starts_small() {
            return false;
        }
        row.cue == next.cue
            || (count < MOST_ROWS
                && is_close(self.cues, row, next)
                && self.runs_on(row, &rows[count..], count == 1))
    }

    /// Whether the sentence of a cue's last row goes on in the `next` rows.
    fn runs_on(&self, row: &Row, next: &[Row], is_alone: bool) -> bool {
        // Lines of a song start with capitals too, but never come to a full stop.
        let comes_to_stop = || {
            next.iter()
                .take(MOST_ROWS / 2)
                .take_while(|row| !row.starts_turn)
                .any(Row::ends_sentence)
        };
        match row.last_sign {
            _ if row.is_timed || next[0].is_timed => false,
            '…' => row.dots.is_some() && next[0].first_letter.is_some_and(char::is_lowercase),
            _ if row.ends_sentence() => false,
            ',' | ';' => true,
            _ if next[0].starts_small() => true,
            _ => !(is_alone && self.is_caption(row, &next[0])) && comes_to_stop(),
        }
    }

    /// Whether a row with no closing sign is a place, a date or a title, and not the start of the `next` row's sentence.
    fn is_caption(&self, row: &Row, next: &Row) -> bool {
        let (text, next) = (
            &self.source[row.text.range()],
            &self.source[next.text.range()],
        );
        let mut last_word = text.rsplit(' ').next().unwrap_or_default().chars();
        let capitalised: String = last_word
            .next()
            .into_iter()
            .flat_map(char::to_uppercase)
            .chain(last_word)
            .collect();
        // "The", "and" or "that" leads into more.
        let leads_on = capitalised.chars().count() <= LONGEST_LEAD
            && self.splitter.starts_sentence(&capitalised);
        let is_title = row.has_small_letters
            && !text
                .split(' ')
                .any(|word| word.starts_with(char::is_lowercase));
        !row.starts_small() && !leads_on && (is_title || self.splitter.starts_sentence(next))
    }
}

fn is_close(cues: &[Cue], row: &Row, next: &Row) -> bool {
    cues[next.cue].start_ms.saturating_sub(cues[row.cue].end_ms) <= LONGEST_PAUSE_MS
}

/// Marks the rows of rolling captions, where a cue starts with the last rows of the one before.
pub(super) fn mark_rolling(
    cues: &[Cue],
    rows: &mut [Row],
    same_words: impl Fn(&Row, &Row) -> bool,
) {
    let mut by_cue = rows.chunk_by_mut(|row, next| row.cue == next.cue);
    let Some(mut before) = by_cue.next() else {
        return;
    };
    for own in by_cue {
        let repeats = |count: usize| {
            before[before.len() - count..]
                .iter()
                .zip(&*own)
                .all(|(a, b)| same_words(a, b))
        };
        if is_close(cues, &before[0], &own[0])
            && (1..=before.len().min(own.len()).min(MOST_ROLLED)).any(repeats)
        {
            before
                .iter_mut()
                .chain(own.iter_mut())
                .for_each(|row| row.is_rolling = true);
        }
        before = own;
    }
}
