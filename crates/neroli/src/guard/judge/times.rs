//! Finds a time of day in a translation.

use neroli_text::figures::{Figure, Half, Reading, find_figures, marker_after};

use super::numbers::Numbers;

impl Numbers<'_> {
    /// Whether the translation has the time, on either clock.
    pub fn claim_time(&mut self, figure: &Figure) -> bool {
        let Some((hour, minute, is_sure)) = as_time(figure, self.text) else {
            return false;
        };
        let number = |run: usize| {
            self.runs
                .get(run)
                .filter(|_| !self.claimed[run])
                .and_then(|run| run.digits.parse::<usize>().ok())
        };
        let is_same_time = |own: &Figure| own.reading == figure.reading;
        let as_written: Vec<Figure> = find_figures(self.text, None)
            .into_iter()
            .filter(is_same_time)
            .collect();
        let found = (0..self.runs.len()).find_map(|first| {
            let written =
                number(first).filter(|&written| written <= 24 && written % 12 == hour % 12)?;
            let is_close = first + 1 < self.runs.len()
                && self.separator_before(first + 1).split_whitespace().count() <= 2;
            let has_minutes = is_close && number(first + 1) == Some(minute);
            let has_other_minutes =
                is_close && matches!(self.separator_before(first + 1), ":" | "h" | ".");
            if !has_minutes && (minute > 0 || has_other_minutes) {
                return None;
            }
            let span = first..first + 1 + usize::from(has_minutes);
            let is_as_written = as_written
                .iter()
                .any(|own| own.range.start == self.runs[first].range.start);
            (!is_sure || is_as_written || self.is_in_half(written, hour, self.range(&span).end))
                .then_some(span)
        });
        found.map(|span| self.claimed[span].fill(true)).is_some()
    }

    fn is_in_half(&self, written: usize, hour: usize, end: usize) -> bool {
        let half = if hour < 12 {
            Half::Morning
        } else {
            Half::Afternoon
        };
        match marker_after(self.text, end) {
            Some((marked, _)) => marked == half,
            None if written % 24 == hour => {
                hour >= 12 || hour == 0 || self.mentions(half) || !self.mentions(Half::Afternoon)
            }
            None => written <= 12 && self.mentions(half),
        }
    }

    pub fn mentions(&self, half: Half) -> bool {
        self.conventions
            .is_some_and(|conventions| conventions.mentions_half(self.text, half))
    }
}

/// The hour, the minute, and whether the half of the day is sure. Some languages write 22.08, which is read as a code,
/// and may become a time if the `target` does not keep it.
fn as_time(figure: &Figure, target: &str) -> Option<(usize, usize, bool)> {
    match (figure.reading, figure.groups.as_slice()) {
        (
            Reading::Time {
                hour,
                minute,
                is_sure,
            },
            _,
        ) => Some((hour, minute, is_sure)),
        (Reading::Code, [hour, minute])
            if minute.len() == 2 && target.contains(&format!(":{minute}")) =>
        {
            let (hour, minute) = (hour.parse().ok()?, minute.parse().ok()?);
            (hour < 24 && minute < 60).then_some((hour, minute, hour > 12))
        }
        _ => None,
    }
}
