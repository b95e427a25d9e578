//! Finds a source's figures among the digits of its translation.

use std::ops::Range;

use neroli_text::figures::{
    Conventions, Figure, Half, Measure, Reading, Run, currency_beside, is_neutral_group, is_point, marker_after,
    measure_after, runs,
};
use neroli_text::is_unspaced;

use crate::guard::atoms::{Rule, overlap};
use crate::guard::fact::Fact;
use crate::guard::mask::Masked;
use crate::guard::rewrite::Edit;

/// A figure with fewer digits than this, zeros at its end aside, may be spelt in words.
const SHORTEST_DEMANDED: usize = 3;

/// The runs of digits in a translation. Each accounts for one thing in the source at most.
pub(super) struct Figures<'a> {
    text: &'a str,
    conventions: Option<&'a Conventions>,
    runs: Vec<Run>,
    claimed: Vec<bool>,
}

/// How closely digits must agree with a figure. All figures look for their closest match first.
#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    /// The separators are in the same places.
    Groups,
    /// The digits are the same, wherever the separators went.
    Digits,
    /// Only zeros at the ends differ, and a word for a power of ten or a fraction explains that.
    Value,
}

impl<'a> Figures<'a> {
    pub fn new(text: &'a str, conventions: Option<&'a Conventions>) -> Self {
        let runs = runs(text);
        Self { text, conventions, claimed: vec![false; runs.len()], runs }
    }

    pub fn claim(&mut self, place: &Range<usize>) {
        for (run, claimed) in self.runs.iter().zip(&mut self.claimed) {
            *claimed |= overlap(&run.range, place);
        }
    }

    /// Where the translation has these digits, with at most one separator among them.
    pub fn with_digits(&self, digits: &str) -> Vec<Range<usize>> {
        let spans = (0..self.runs.len()).flat_map(|first| [first..first + 1, first..first + 2]);
        let is_joined = |span: &Range<usize>| {
            span.len() == 1 || (span.end <= self.runs.len() && self.is_inside_number(span.start + 1))
        };
        spans.filter(is_joined).filter(|span| self.digits(span) == digits).map(|span| self.range(&span)).collect()
    }

    /// Returns the atoms whose figures are missing or changed, and adds the forms that the others should have.
    pub fn find_all(&mut self, masked: &Masked, rewrites: &mut Vec<Edit>) -> Vec<usize> {
        let mut open: Vec<(usize, &Fact)> = Vec::new();
        for (index, atom) in masked.atoms.iter().enumerate().filter(|(_, atom)| !atom.hidden) {
            if let Rule::Figure(fact) = &atom.rule {
                open.push((index, fact));
            }
        }
        open.sort_by_key(|(_, fact)| usize::MAX - fact.figure.groups.concat().len());
        open.retain(|(_, fact)| !self.claim_time(&fact.figure));
        let mut lost = Vec::new();
        for likeness in [Likeness::Groups, Likeness::Digits, Likeness::Value] {
            open.retain(|&(index, fact)| {
                let spans = self.matches(&fact.figure, likeness);
                let sound = spans.iter().find(|span| self.keeps_measure(fact, span, likeness));
                let Some(span) = sound.or(spans.first()) else { return true };
                if sound.is_none() {
                    lost.push(index);
                } else if likeness != Likeness::Value {
                    rewrites.extend(self.rewrite(fact, span));
                }
                self.claimed[span.clone()].fill(true);
                false
            });
        }
        lost.extend(open.iter().filter(|(_, fact)| !self.may_be_in_words(&fact.figure)).map(|&(index, _)| index));
        lost
    }

    /// The long figures that are left. Words such as "two hundred" become round ones, which do not count.
    pub fn additions(&self, source: &str) -> Vec<Range<usize>> {
        let own = runs(source);
        let is_added = |span: &Range<usize>| {
            let is_repeated = span.len() == 1 && own.iter().any(|run| run.digits == self.runs[span.start].digits);
            significant(&self.digits(span)).len() >= SHORTEST_DEMANDED && !is_repeated
        };
        self.free_numbers().filter(is_added).map(|span| self.range(&span)).collect()
    }

    fn separator_before(&self, run: usize) -> &str {
        &self.text[self.runs[run - 1].range.end..self.runs[run].range.start]
    }

    /// Whether the run continues the number before it.
    fn is_inside_number(&self, run: usize) -> bool {
        if run == 0 || run >= self.runs.len() {
            return false;
        }
        let separator = self.separator_before(run);
        matches!(separator, "." | ",") || (self.runs[run].digits.len() == 3 && is_neutral_group(separator))
    }

    fn digits(&self, span: &Range<usize>) -> String {
        self.runs[span.clone()].iter().map(|run| run.digits.as_str()).collect()
    }

    fn range(&self, span: &Range<usize>) -> Range<usize> {
        self.runs[span.start].range.start..self.runs[span.end - 1].range.end
    }

    fn free_numbers(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = (0..self.runs.len()).filter(|&run| !self.is_inside_number(run));
        let whole = |first: usize| first..(first + 1..).find(|&run| !self.is_inside_number(run)).unwrap_or(first + 1);
        starts.map(whole).filter(|span| !self.claimed[span.clone()].contains(&true))
    }

    fn scale_after(&self, end: usize) -> Option<usize> {
        match measure_after(self.text, end, self.conventions?)? {
            (Measure::Scale(power), _) => Some(power),
            (Measure::Unit(_), _) => None,
        }
    }

    /// The spans of free runs that could be `figure`.
    fn matches(&self, figure: &Figure, likeness: Likeness) -> Vec<Range<usize>> {
        let (mut found, wanted) = (Vec::new(), figure.groups.concat());
        if matches!(figure.reading, Reading::Time { .. }) {
            return found;
        }
        let is_edge = |run: usize| {
            !self.is_inside_number(run) || !is_point(self.separator_before(run)) || figure.reading == Reading::Code
        };
        for first in (0..self.runs.len()).filter(|&run| is_edge(run)) {
            for last in (first..self.runs.len()).take_while(|&run| !self.claimed[run]).take(wanted.len() + 1) {
                let span = first..last + 1;
                if last > first && !self.may_join(last, figure, likeness) {
                    break;
                }
                if is_edge(span.end) && self.is_like(figure, &span, likeness) {
                    found.push(span);
                }
            }
        }
        found
    }

    fn may_join(&self, run: usize, figure: &Figure, likeness: Likeness) -> bool {
        let separator = self.separator_before(run);
        match likeness {
            // A model may put a space after a separator, or write a code with others.
            Likeness::Groups => {
                let sign = separator.trim_end_matches(' ');
                is_point(sign)
                    || is_neutral_group(separator)
                    || (figure.reading == Reading::Code && matches!(sign, "-" | "–" | "/" | ":"))
            }
            Likeness::Digits => self.is_inside_number(run),
            // 123万4567, and 1 million 200 thousand.
            Likeness::Value => {
                let is_one_word = !separator.trim().contains(|character: char| !character.is_alphabetic());
                self.is_inside_number(run)
                    || (is_one_word && (self.is_scaled(run - 1) || separator.chars().count() == 1))
            }
        }
    }

    /// Without CLDR's words, any letter of a script that counts in ten thousands may be a scale.
    fn is_scaled(&self, run: usize) -> bool {
        let end = self.runs[run].range.end;
        self.scale_after(end).is_some()
            || self.text[end..].starts_with(['千', '百', '백'])
            || (self.conventions.is_none() && self.text[end..].starts_with(is_unspaced))
    }

    fn is_like(&self, figure: &Figure, span: &Range<usize>, likeness: Likeness) -> bool {
        let (digits, wanted) = (self.digits(span), figure.groups.concat());
        let scale = self.scale_after(self.range(span).end);
        let is_rescaled = span.clone().any(|run| self.is_scaled(run)) && (scale.is_none() || scale != figure.scale);
        match likeness {
            Likeness::Groups => self.runs[span.clone()].iter().map(|run| &run.digits).eq(&figure.groups),
            Likeness::Digits => digits == wanted && !is_rescaled,
            Likeness::Value if is_rescaled || figure.scale.is_some() => {
                digits.replace('0', "") == wanted.replace('0', "") && (is_rescaled || scale.is_none())
            }
            // 2.50 is 2.5, and 05 is 5.
            Likeness::Value => {
                let has_fraction =
                    matches!(figure.reading, Reading::Amount { has_fraction: true } | Reading::AmountOrLabel);
                let whole = figure.groups[..figure.groups.len() - usize::from(has_fraction)].concat();
                let (own, is_zero) =
                    (self.runs[span.start..span.end - 1].iter().map(|run| run.digits.as_str()), |d: &str| {
                        d.bytes().all(|b| b == b'0')
                    });
                let last = &self.runs[span.end - 1].digits;
                let fraction = if has_fraction { figure.groups[figure.groups.len() - 1].as_str() } else { "" };
                let is_same = |one: &str, other: &str| one.trim_start_matches('0') == other.trim_start_matches('0');
                (is_same(&digits, &whole) && is_zero(fraction))
                    || (span.len() > 1
                        && last.len() != 3
                        && is_same(&own.collect::<String>(), &whole)
                        && last.trim_end_matches('0') == fraction.trim_end_matches('0'))
            }
        }
    }

    /// Whether the same digits also have the same unit, scale and currency.
    fn keeps_measure(&self, fact: &Fact, span: &Range<usize>, likeness: Likeness) -> bool {
        let range = self.range(span);
        let measure = self.conventions.and_then(|conventions| measure_after(self.text, range.end, conventions));
        let is_same = match (measure, fact.figure.unit, fact.figure.scale) {
            (Some((Measure::Unit(unit), _)), Some((own, _)), _) => unit == own,
            // Some languages say "thousand million".
            (Some((Measure::Scale(power), end)), _, Some(own)) if likeness != Likeness::Value => {
                power == own
                    || (power < own
                        && self.text[end..].trim_start().starts_with(char::is_alphabetic)
                        && self.has_scale_near(end))
            }
            _ => true,
        };
        is_same && fact.currency.as_deref().is_none_or(|currency| self.keeps_currency(currency, &range))
    }

    fn has_scale_near(&self, end: usize) -> bool {
        self.scale_after(end).is_some()
    }

    /// A bare dollar sign may gain a "US", but no other country.
    fn keeps_currency(&self, currency: &str, range: &Range<usize>) -> bool {
        let Some((at, sign)) = currency.char_indices().next_back() else { return true };
        if let Some(found) = currency_beside(self.text, range).map(|found| &self.text[found]) {
            let is_same_country = |country: &str| {
                country.is_empty() || country.starts_with(&currency[..at]) && (at > 0 || country == "US")
            };
            return found.strip_suffix(sign).is_some_and(is_same_country);
        }
        // A code such as USD, or the currency's name, does as well as its sign.
        let is_code = |word: &str| word.len() == 3 && word.bytes().all(|byte| byte.is_ascii_uppercase());
        let beside =
            [self.text[..range.start].split_whitespace().next_back(), self.text[range.end..].split_whitespace().next()];
        self.text.contains(sign)
            || beside.into_iter().flatten().any(|word| is_code(word.trim_matches(|c: char| !c.is_alphabetic())))
            || self.conventions.is_some_and(|conventions| conventions.mentions_currency(self.text, sign))
    }

    fn rewrite(&self, fact: &Fact, span: &Range<usize>) -> Option<Edit> {
        let (range, written) = (self.range(span), &self.text[self.range(span)]);
        let is_in_own_digits = self.runs[span.clone()].iter().any(|run| run.range.len() != run.digits.len());
        let is_label = fact.figure.reading == Reading::AmountOrLabel && written == fact.typed;
        (written != fact.number && !is_in_own_digits && !is_label).then(|| (range, fact.number.clone()))
    }

    /// Whether the translation has the time, on either clock.
    fn claim_time(&mut self, figure: &Figure) -> bool {
        let Reading::Time { hour, minute, is_sure } = figure.reading else { return false };
        let number = |run: usize| {
            self.runs.get(run).filter(|_| !self.claimed[run]).and_then(|run| run.digits.parse::<usize>().ok())
        };
        let found = (0..self.runs.len()).find_map(|first| {
            let written = number(first).filter(|&written| written <= 24 && written % 12 == hour % 12)?;
            let is_close =
                first + 1 < self.runs.len() && self.separator_before(first + 1).split_whitespace().count() <= 2;
            let has_minutes = is_close && number(first + 1) == Some(minute);
            let has_other_minutes = is_close && matches!(self.separator_before(first + 1), ":" | "h" | ".");
            if !has_minutes && (minute > 0 || has_other_minutes) {
                return None;
            }
            let span = first..first + 1 + usize::from(has_minutes);
            (!is_sure || self.is_in_half(written, hour, self.range(&span).end)).then_some(span)
        });
        found.map(|span| self.claimed[span].fill(true)).is_some()
    }

    fn is_in_half(&self, written: usize, hour: usize, end: usize) -> bool {
        let half = if hour < 12 { Half::Morning } else { Half::Afternoon };
        match marker_after(self.text, end) {
            Some((marked, _)) => marked == half,
            None if written % 24 == hour => {
                hour >= 12 || hour == 0 || self.mentions(half) || !self.mentions(Half::Afternoon)
            }
            None => written <= 12 && self.mentions(half),
        }
    }

    fn mentions(&self, half: Half) -> bool {
        self.conventions.is_some_and(|conventions| conventions.mentions_half(self.text, half))
    }

    /// Whether a figure that was not found can have become words, rather than other digits or nothing.
    fn may_be_in_words(&self, figure: &Figure) -> bool {
        match figure.reading {
            Reading::Time { hour, minute: 0, .. } => {
                self.free_numbers().next().is_none()
                    && self.mentions(if hour < 12 { Half::Morning } else { Half::Afternoon })
            }
            Reading::Amount { has_fraction: false } => {
                let digits = figure.groups.concat();
                // A measure with other digits in its place was converted, and seldom rightly.
                let is_measured = |span: Range<usize>| {
                    let range = self.range(&span);
                    let unit =
                        self.conventions.and_then(|conventions| measure_after(self.text, range.end, conventions));
                    (figure.unit.is_some() && matches!(unit, Some((Measure::Unit(_), _))))
                        || (figure.currency.is_some() && currency_beside(self.text, &range).is_some())
                        || (digits.len() > 1 && significant(&self.digits(&span)) == significant(&digits))
                };
                let is_year = digits.len() == 4 && figure.groups.len() == 1 && !digits.ends_with('0');
                significant(&digits).len() < SHORTEST_DEMANDED && !is_year && !self.free_numbers().any(is_measured)
                    || (digits.len() == 4
                        && digits.ends_with('0')
                        && self.runs.iter().any(|run| run.digits == digits[2..]))
            }
            _ => false,
        }
    }
}

fn significant(digits: &str) -> &str {
    digits.trim_matches('0')
}
