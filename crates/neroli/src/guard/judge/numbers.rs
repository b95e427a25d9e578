//! The digits of a translation, and which of them are accounted for.

use std::cell::OnceCell;
use std::ops::Range;

use neroli_text::figures::{Conventions, Figure, Run, find_figures, is_neutral_group, runs};

use crate::guard::atoms::overlap;

const GROUP_DIGITS: usize = 3;

/// A range of a translation's runs of digits.
pub(super) type Span = Range<usize>;

/// Each run accounts for one thing in the source at most, which *claims* it.
pub(super) struct Numbers<'a> {
    pub text: &'a str,
    pub conventions: Option<&'a Conventions>,
    pub runs: Vec<Run>,
    claimed: Vec<bool>,
    /// Most translations keep their digits, and are judged without these.
    figures: OnceCell<Vec<Figure>>,
}

impl<'a> Numbers<'a> {
    pub fn new(text: &'a str, conventions: Option<&'a Conventions>) -> Self {
        let runs = runs(text);
        Self {
            text,
            conventions,
            claimed: vec![false; runs.len()],
            runs,
            figures: OnceCell::new(),
        }
    }

    /// The translation's figures, as its own language reads them.
    pub fn figures(&self) -> &[Figure] {
        self.figures
            .get_or_init(|| find_figures(self.text, self.conventions))
    }

    /// Claims the runs in these bytes.
    pub fn claim(&mut self, place: &Range<usize>) {
        for (run, claimed) in self.runs.iter().zip(&mut self.claimed) {
            *claimed |= overlap(&run.range, place);
        }
    }

    pub fn is_claimed(&self, run: usize) -> bool {
        self.claimed[run]
    }

    /// Whether none of the runs in these bytes is claimed.
    pub fn is_free(&self, place: &Range<usize>) -> bool {
        let mut runs = self.runs.iter().zip(&self.claimed);
        !runs.any(|(run, &claimed)| claimed && overlap(&run.range, place))
    }

    /// Where the translation has these digits, with at most one separator among them.
    pub fn with_digits(&self, digits: &str) -> Vec<Range<usize>> {
        let mut places = Vec::new();
        for first in 0..self.runs.len() {
            let longest = if self.is_inside_number(first + 1) {
                2
            } else {
                1
            };
            for len in 1..=longest {
                let span = first..first + len;
                if self.digits(&span) == digits {
                    places.push(self.range(&span));
                }
            }
        }
        places
    }

    pub fn separator_before(&self, run: usize) -> &str {
        &self.text[self.runs[run - 1].range.end..self.runs[run].range.start]
    }

    /// Whether the run continues the number before it.
    pub fn is_inside_number(&self, run: usize) -> bool {
        if run == 0 || run >= self.runs.len() {
            return false;
        }
        match self.separator_before(run) {
            "." => !self.is_inside_date(run),
            "," => true,
            other => self.runs[run].digits.len() == GROUP_DIGITS && is_neutral_group(other),
        }
    }

    /// The parts of a date such as 17.9.1939 are numbers of their own.
    fn is_inside_date(&self, run: usize) -> bool {
        (run.saturating_sub(2)..run).any(|first| self.starts_date(first))
    }

    fn starts_date(&self, run: usize) -> bool {
        let Some([first, second, third]) = self.runs.get(run..run + 3) else {
            return false;
        };
        let lengths = [first, second, third].map(|part| part.digits.len());
        let has_parts = matches!(lengths, [1 | 2, 1 | 2, 4] | [4, 1 | 2, 1 | 2]);
        has_parts && self.separator_before(run + 1) == "." && self.separator_before(run + 2) == "."
    }

    pub fn digits(&self, span: &Span) -> String {
        self.runs[span.clone()]
            .iter()
            .map(|run| run.digits.as_str())
            .collect()
    }

    /// The bytes of a span.
    pub fn range(&self, span: &Span) -> Range<usize> {
        self.runs[span.start].range.start..self.runs[span.end - 1].range.end
    }

    /// The whole numbers that nothing has claimed.
    pub fn unclaimed(&self) -> Vec<Span> {
        let mut numbers: Vec<Span> = Vec::new();
        for run in 0..self.runs.len() {
            match numbers.last_mut() {
                Some(last) if self.is_inside_number(run) => last.end = run + 1,
                _ => numbers.push(run..run + 1),
            }
        }
        numbers.retain(|span| !self.claimed[span.clone()].contains(&true));
        numbers
    }
}
