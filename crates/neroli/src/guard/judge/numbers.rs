//! The digits of a translation, and which of them are accounted for.

use std::ops::Range;

use neroli_text::figures::{Conventions, Measure, Run, is_neutral_group, measure_after, runs};

use crate::guard::atoms::overlap;

/// A *span* is a range of its runs. Each run accounts for one thing in the source at most.
pub(super) struct Numbers<'a> {
    pub text: &'a str,
    pub conventions: Option<&'a Conventions>,
    pub runs: Vec<Run>,
    pub claimed: Vec<bool>,
}

impl<'a> Numbers<'a> {
    pub fn new(text: &'a str, conventions: Option<&'a Conventions>) -> Self {
        let runs = runs(text);
        Self {
            text,
            conventions,
            claimed: vec![false; runs.len()],
            runs,
        }
    }

    /// Claims the runs in these bytes.
    pub fn claim(&mut self, place: &Range<usize>) {
        for (run, claimed) in self.runs.iter().zip(&mut self.claimed) {
            *claimed |= overlap(&run.range, place);
        }
    }

    /// Where the translation has these digits, with at most one separator among them.
    pub fn with_digits(&self, digits: &str) -> Vec<Range<usize>> {
        let spans = (0..self.runs.len()).flat_map(|first| [first..first + 1, first..first + 2]);
        let is_joined =
            |span: &Range<usize>| span.len() == 1 || self.is_inside_number(span.start + 1);
        spans
            .filter(is_joined)
            .filter(|span| self.digits(span) == digits)
            .map(|span| self.range(&span))
            .collect()
    }

    pub fn separator_before(&self, run: usize) -> &str {
        &self.text[self.runs[run - 1].range.end..self.runs[run].range.start]
    }

    /// Whether the run continues the number before it. The parts of a date such as 17.9.1939 are numbers of their own.
    pub fn is_inside_number(&self, run: usize) -> bool {
        if run == 0 || run >= self.runs.len() {
            return false;
        }
        match self.separator_before(run) {
            "." => !(self.starts_date(run - 1) || (run > 1 && self.starts_date(run - 2))),
            "," => true,
            other => self.runs[run].digits.len() == 3 && is_neutral_group(other),
        }
    }

    fn starts_date(&self, run: usize) -> bool {
        let Some([first, second, third]) = self.runs.get(run..run + 3) else {
            return false;
        };
        matches!(
            [first, second, third].map(|part| part.digits.len()),
            [1 | 2, 1 | 2, 4] | [4, 1 | 2, 1 | 2]
        ) && self.separator_before(run + 1) == "."
            && self.separator_before(run + 2) == "."
    }

    pub fn digits(&self, span: &Range<usize>) -> String {
        self.runs[span.clone()]
            .iter()
            .map(|run| run.digits.as_str())
            .collect()
    }

    /// The bytes of a span.
    pub fn range(&self, span: &Range<usize>) -> Range<usize> {
        self.runs[span.start].range.start..self.runs[span.end - 1].range.end
    }

    /// The spans of the whole numbers that nothing has claimed.
    pub fn free(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = (0..self.runs.len()).filter(|&run| !self.is_inside_number(run));
        let whole = |first: usize| {
            first
                ..(first + 1..)
                    .find(|&run| !self.is_inside_number(run))
                    .unwrap_or(first + 1)
        };
        starts
            .map(whole)
            .filter(|span| !self.claimed[span.clone()].contains(&true))
    }

    /// The power of ten that a word after the byte `end` gives.
    pub fn scale_after(&self, end: usize) -> Option<usize> {
        match measure_after(self.text, end, self.conventions?)? {
            (Measure::Scale(power), _) => Some(power),
            (Measure::Unit(_), _) => None,
        }
    }
}
