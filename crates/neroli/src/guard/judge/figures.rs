//! Finds a source's figures among the digits of its translation.

use std::ops::Range;

use neroli_text::figures::{
    Figure, Half, Measure, Reading, currency_beside, is_neutral_group, is_point, measure_after,
    runs,
};
use neroli_text::{is_unspaced, sort_by_numbers};

use super::numbers::Numbers;
use crate::guard::atoms::Rule;
use crate::guard::fact::Fact;
use crate::guard::mask::Masked;
use crate::guard::rewrite::Edit;
use crate::translation::Translation;

/// A figure with fewer digits than this, zeros at its end aside, may be spelt in words.
const SHORTEST_DEMANDED: usize = 3;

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

impl Numbers<'_> {
    /// Returns the atoms whose figures are missing or changed, and adds the forms that the others should have.
    pub fn find_all(
        &mut self,
        masked: &Masked,
        translation: &Translation,
        rewrites: &mut Vec<Edit>,
    ) -> Vec<usize> {
        let mut open: Vec<(usize, &Fact)> = Vec::new();
        for (index, atom) in masked
            .atoms
            .iter()
            .enumerate()
            .filter(|(_, atom)| !atom.hidden)
        {
            if let Rule::Figure(fact) = &atom.rule {
                open.push((index, fact));
            }
        }
        sort_by_numbers(&mut open, |(_, fact)| {
            (usize::MAX - fact.figure.groups.concat().len(), 0)
        });
        open.retain(|(_, fact)| !self.claim_time(&fact.figure));
        let mut lost = Vec::new();
        for likeness in [Likeness::Groups, Likeness::Digits, Likeness::Value] {
            open.retain(|&(index, fact)| {
                let spans = self.matches(&fact.figure, likeness);
                let sound = spans
                    .iter()
                    .find(|span| self.keeps_measure(fact, span, likeness));
                let Some(span) = sound.or(spans.first()) else {
                    return true;
                };
                if sound.is_none() {
                    lost.push(index);
                } else if likeness != Likeness::Value {
                    rewrites.extend(self.rewrite(fact, span));
                }
                self.claimed[span.clone()].fill(true);
                false
            });
        }
        for (index, fact) in open {
            if !self.may_be_in_words(&fact.figure) || !translation.covers(&masked.shown[index]) {
                lost.push(index);
            }
        }
        lost
    }

    /// The long figures that are left. Words such as "two hundred" become round ones, which do not count.
    pub fn additions(&self, source: &str) -> Vec<Range<usize>> {
        let own = runs(source);
        let is_added = |span: &Range<usize>| {
            let is_repeated = span.len() == 1
                && own
                    .iter()
                    .any(|run| run.digits == self.runs[span.start].digits)
                && !self.is_stutter(span.start);
            let digits = self.digits(span);
            let is_decade = digits.len() == 4
                && digits.ends_with('0')
                && own.iter().any(|run| run.digits == digits[2..]);
            significant(&digits).len() >= SHORTEST_DEMANDED && !is_repeated && !is_decade
        };
        self.free()
            .filter(is_added)
            .map(|span| self.range(&span))
            .collect()
    }

    /// A translator may say a figure again, but not beside itself with no word between.
    fn is_stutter(&self, run: usize) -> bool {
        let echoes = |second: usize| {
            (1..self.runs.len()).contains(&second)
                && self.runs[second].digits == self.runs[second - 1].digits
                && !self.separator_before(second).contains(char::is_alphabetic)
        };
        echoes(run) || echoes(run + 1)
    }

    /// The spans of free runs that could be `figure`.
    fn matches(&self, figure: &Figure, likeness: Likeness) -> Vec<Range<usize>> {
        let (mut found, wanted) = (Vec::new(), figure.groups.concat());
        if matches!(figure.reading, Reading::Time { .. }) {
            return found;
        }
        let is_edge = |run: usize| {
            !self.is_inside_number(run)
                || !is_point(self.separator_before(run))
                || figure.reading == Reading::Code
        };
        for first in (0..self.runs.len()).filter(|&run| is_edge(run)) {
            for last in (first..self.runs.len())
                .take_while(|&run| !self.claimed[run])
                .take(wanted.len() + 1)
            {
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
                let is_one_word = !separator
                    .trim()
                    .contains(|character: char| !character.is_alphabetic());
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
        let is_rescaled = span.clone().any(|run| self.is_scaled(run))
            && (scale.is_none() || scale != figure.scale);
        match likeness {
            Likeness::Groups => self.runs[span.clone()]
                .iter()
                .map(|run| &run.digits)
                .eq(&figure.groups),
            Likeness::Digits => digits == wanted && !is_rescaled,
            Likeness::Value if is_rescaled || figure.scale.is_some() => {
                digits.replace('0', "") == wanted.replace('0', "")
                    && (is_rescaled || scale.is_none())
            }
            // 2.50 is 2.5, and 05 is 5.
            Likeness::Value => self.differs_by_zeros(figure, span),
        }
    }

    /// 2.50 is 2.5, 3.0 is 3, and 05 is 5.
    fn differs_by_zeros(&self, figure: &Figure, span: &Range<usize>) -> bool {
        let has_fraction = matches!(
            figure.reading,
            Reading::Amount { has_fraction: true } | Reading::AmountOrLabel
        );
        let (whole, fraction) = figure
            .groups
            .split_at(figure.groups.len() - usize::from(has_fraction));
        let (whole, fraction) = (whole.concat(), fraction.concat());
        let is_same = |own_whole: &str, own_fraction: &str| {
            own_whole.trim_start_matches('0') == whole.trim_start_matches('0')
                && own_fraction.trim_end_matches('0') == fraction.trim_end_matches('0')
        };
        let last = &self.runs[span.end - 1].digits;
        is_same(&self.digits(span), "")
            || (span.len() > 1
                && last.len() != 3
                && is_same(&self.digits(&(span.start..span.end - 1)), last))
    }

    /// Whether the same digits also have the same unit, scale and currency.
    fn keeps_measure(&self, fact: &Fact, span: &Range<usize>, likeness: Likeness) -> bool {
        let range = self.range(span);
        let measure = self
            .conventions
            .and_then(|conventions| measure_after(self.text, range.end, conventions));
        let is_same = match (measure, fact.figure.unit, fact.figure.scale) {
            (Some((Measure::Unit(unit), _)), Some((own, _)), _) => unit == own,
            // Some languages say "thousand million".
            (Some((Measure::Scale(power), end)), _, Some(own)) if likeness != Likeness::Value => {
                power == own || (power < own && self.scale_after(end).is_some())
            }
            _ => true,
        };
        is_same
            && fact
                .currency
                .as_deref()
                .is_none_or(|currency| self.keeps_currency(currency, &range))
    }

    /// A bare dollar sign may gain a "US", but no other country.
    fn keeps_currency(&self, currency: &str, range: &Range<usize>) -> bool {
        let Some((at, sign)) = currency.char_indices().next_back() else {
            return true;
        };
        if let Some(found) = currency_beside(self.text, range).map(|found| &self.text[found]) {
            let is_same_country = |country: &str| {
                country.is_empty()
                    || country.starts_with(&currency[..at]) && (at > 0 || country == "US")
            };
            return found.strip_suffix(sign).is_some_and(is_same_country);
        }
        // A code such as USD, or the currency's name, does as well as its sign.
        let is_code =
            |word: &str| word.len() == 3 && word.bytes().all(|byte| byte.is_ascii_uppercase());
        let beside = [
            self.text[..range.start].split_whitespace().next_back(),
            self.text[range.end..].split_whitespace().next(),
        ];
        self.text.contains(sign)
            || beside
                .into_iter()
                .flatten()
                .any(|word| is_code(word.trim_matches(|c: char| !c.is_alphabetic())))
            || self
                .conventions
                .is_some_and(|conventions| conventions.mentions_currency(self.text, sign))
    }

    fn rewrite(&self, fact: &Fact, span: &Range<usize>) -> Option<Edit> {
        let (range, written) = (self.range(span), &self.text[self.range(span)]);
        let is_in_own_digits = self.runs[span.clone()]
            .iter()
            .any(|run| run.range.len() != run.digits.len());
        let is_label = fact.figure.reading == Reading::AmountOrLabel && written == fact.typed;
        (written != fact.number && !is_in_own_digits && !is_label)
            .then(|| (range, fact.number.clone()))
    }

    /// Whether a figure that was not found can have become words, rather than other digits or nothing.
    fn may_be_in_words(&self, figure: &Figure) -> bool {
        match figure.reading {
            Reading::Time {
                hour, minute: 0, ..
            } => {
                self.free().next().is_none()
                    && self.mentions(if hour < 12 {
                        Half::Morning
                    } else {
                        Half::Afternoon
                    })
            }
            Reading::Amount {
                has_fraction: false,
            } => {
                let digits = figure.groups.concat();
                // A measure with other digits in its place was converted, and seldom rightly.
                let is_measured = |span: Range<usize>| {
                    let range = self.range(&span);
                    let unit = self
                        .conventions
                        .and_then(|conventions| measure_after(self.text, range.end, conventions));
                    (figure.unit.is_some() && matches!(unit, Some((Measure::Unit(_), _))))
                        || (figure.currency.is_some()
                            && currency_beside(self.text, &range).is_some())
                        || (digits.len() > 1
                            && significant(&self.digits(&span)) == significant(&digits))
                };
                let is_year =
                    digits.len() == 4 && figure.groups.len() == 1 && !digits.ends_with('0');
                let is_small = significant(&digits).len() < SHORTEST_DEMANDED && !is_year;
                // The 1980s are the 80s, and 1200 hours is 12.
                let is_shortened = digits.len() == 4
                    && digits.ends_with('0')
                    && self.runs.iter().any(|run| {
                        run.digits == digits[2..] || format!("{}00", run.digits) == digits
                    });
                (is_small && !self.free().any(is_measured)) || is_shortened
            }
            _ => false,
        }
    }
}

fn significant(digits: &str) -> &str {
    digits.trim_matches('0')
}
