//! What stands beside a number and is part of its meaning: a minus, a currency, a scale or a unit.

use std::ops::Range;

use super::conventions::{Conventions, Measure};
use super::currency::{Currency, CurrencyForm};
use super::digits::{after_space, before_space};
use super::scale::{Scale, ends_with_ordinal_prefix};
use crate::characters::{is_currency, is_unspaced, is_word_character};

const PERCENT_SIGNS: [char; 3] = ['%', '％', '٪'];
const DASHES: [char; 5] = ['-', '−', '–', '‑', '－'];

/// What shows whether a number is below zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sign {
    /// Nothing does.
    #[default]
    None,
    /// `-5`, `-$5` or `$-5`.
    Minus,
    /// `5 -10`, which may be a range or a minus.
    Unclear,
    /// `($5)` or `$(5)`, as accounts write a loss.
    Brackets,
}

/// How a percentage is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Percent {
    /// `5%`
    Sign,
    /// "5 percent"
    Word,
}

/// All that stands beside one number.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Beside {
    /// The number with its signs, brackets, scale and code, but without the name of a unit or a currency.
    pub extent: Range<usize>,
    /// Whether it is below zero.
    pub sign: Sign,
    /// Before it or after it.
    pub currency: Option<Currency>,
    /// A word or a symbol for a power of ten.
    pub scale: Option<Scale>,
    /// Its English name, and where it ends.
    pub unit: Option<(&'static str, usize)>,
    /// Whether it is a percentage.
    pub percent: Option<Percent>,
}

impl Beside {
    /// Reads outwards from the digits of a `number`. Minus and brackets may be on either side of a currency.
    pub fn read(text: &str, number: Range<usize>, conventions: Option<&Conventions>) -> Self {
        let mut beside = Self {
            extent: number,
            ..Self::default()
        };
        beside.take_percent_sign(text);
        beside.take_minus(text);
        beside.take_brackets(text);
        beside.take_currency(Currency::before(text, &beside.extent));
        beside.take_measure(text, conventions);
        if beside.currency.is_none() && beside.unit.is_none() && beside.percent.is_none() {
            beside.take_later_currency(text, conventions);
        }
        beside.take_minus(text);
        beside.take_brackets(text);
        beside
    }

    /// Whether something shows that the number is a quantity, and so no year, version or section.
    pub fn is_measured(&self) -> bool {
        self.currency.is_some()
            || self.scale.is_some()
            || self.unit.is_some()
            || self.percent.is_some()
    }

    /// The power of ten of its scale.
    pub fn power(&self) -> Option<usize> {
        self.scale.as_ref().map(Scale::power)
    }

    /// Its currency, unless that is written as a name.
    pub fn currency_symbol(&self) -> Option<&Currency> {
        let currency = self.currency.as_ref();
        currency.filter(|own| own.form != CurrencyForm::Name)
    }

    /// Turkish puts it first.
    fn take_percent_sign(&mut self, text: &str) {
        if let Some(rest) = after_space(&text[self.extent.end..]).strip_prefix(PERCENT_SIGNS)
            && !rest.starts_with(char::is_numeric)
        {
            self.extent.end = text.len() - rest.len();
            self.percent = Some(Percent::Sign);
        } else if let Some(rest) = text[..self.extent.start].strip_suffix(PERCENT_SIGNS) {
            self.extent.start = rest.len();
            self.percent = Some(Percent::Sign);
        }
    }

    fn take_minus(&mut self, text: &str) {
        let before = &text[..self.extent.start];
        let Some(rest) = before_space(before).strip_suffix(DASHES) else {
            return;
        };
        let dash = &before[rest.len()..];
        // A dash between spaces is punctuation, unless it can only be a minus.
        let is_apart = !dash.ends_with(DASHES);
        if is_apart && !dash.starts_with('−') && !before_space(rest).ends_with(is_currency) {
            return;
        }
        if self.sign == Sign::None {
            self.sign = sign_of_dash_after(rest);
        }
        if self.sign == Sign::Minus && closes_remark(&text[self.extent.end..]) {
            self.sign = Sign::Unclear;
        }
        if self.sign == Sign::Minus {
            self.extent.start = rest.len();
        }
    }

    fn take_brackets(&mut self, text: &str) {
        let before = before_space(&text[..self.extent.start]).strip_suffix(['(', '（']);
        let after = after_space(&text[self.extent.end..]).strip_prefix([')', '）']);
        if let Some((before, after)) = before.zip(after)
            && self.sign == Sign::None
        {
            self.sign = Sign::Brackets;
            self.extent = before.len()..text.len() - after.len();
        }
    }

    fn take_currency(&mut self, currency: Option<Currency>) {
        self.currency = currency;
        if let Some(range) = self.currency_symbol().map(|own| own.range.clone()) {
            self.extent = self.extent.start.min(range.start)..self.extent.end.max(range.end);
        }
    }

    fn take_later_currency(&mut self, text: &str, conventions: Option<&Conventions>) {
        let named = || Currency::named(text, self.extent.end, self.scale.is_some(), conventions?);
        self.take_currency(Currency::after(text, &self.extent).or_else(named));
    }

    /// Takes a scale, a unit or the word for percent. What follows "thirty (30)" is not part of its brackets.
    fn take_measure(&mut self, text: &str, conventions: Option<&Conventions>) {
        if self.currency.is_some() {
            self.scale = Scale::of_symbol(text, self.extent.end);
        }
        if let Some(conventions) = conventions
            && self.scale.is_none()
            && self.percent.is_none()
        {
            self.take_word(text, conventions);
        }
        if let Some(scale) = &self.scale {
            self.extent.end = scale.range.end;
        }
    }

    fn take_word(&mut self, text: &str, conventions: &Conventions) {
        let after = &text[self.extent.end..];
        let word = after.strip_prefix('-').unwrap_or(after_space(after));
        let Some((measure, len)) = conventions.measure_at(word) else {
            return;
        };
        let start = text.len() - word.len();
        match measure {
            Measure::Scale(_) if ends_with_ordinal_prefix(&text[..self.extent.start]) => {}
            Measure::Scale(power) => {
                let first = start..start + len;
                self.scale = Some(Scale::starting_with(text, first, power, conventions));
            }
            // Money has no unit: the `mi` of "R$ 5 mi" is no mile.
            _ if self.currency.is_some() => {}
            Measure::Unit(unit) => self.unit = Some((unit, start + len)),
            Measure::Percent => self.percent = Some(Percent::Word),
        }
    }
}

/// What a dash before a number is, by the text `before` that dash.
fn sign_of_dash_after(before: &str) -> Sign {
    let is_of_number = |last: char| {
        is_currency(last) || PERCENT_SIGNS.contains(&last) || last == '°' || last == ' '
    };
    let follows_number = before
        .trim_end_matches(is_of_number)
        .ends_with(char::is_numeric);
    let Some(last) = before.chars().next_back() else {
        return Sign::Minus;
    };
    if follows_number {
        // Only a space before the dash leaves doubt that this is a range.
        return if last.is_whitespace() {
            Sign::Unclear
        } else {
            Sign::None
        };
    }
    if is_unspaced(last) {
        return Sign::Unclear;
    }
    // A hyphen joins a name to its number: COVID-19.
    let is_hyphen = last.is_alphanumeric() || DASHES.contains(&last) || ".)".contains(last);
    if is_hyphen { Sign::None } else { Sign::Minus }
}

/// Whether the word `after` a number ends in a dash. Arabic puts a remark between two such dashes.
fn closes_remark(after: &str) -> bool {
    let word = after_space(after);
    let rest = word.trim_start_matches(is_word_character);
    rest.len() < word.len() && rest.starts_with("- ")
}
