//! Compares what stands beside a number in the source and in the translation: sign, scale, unit, percent and currency.

use std::ops::Range;

use neroli_text::figures::{
    Beside, Conventions, Currency, CurrencyForm, Figure, Percent, Reading, Sign, listed_with,
};
use neroli_text::{Bracket, bracket};

use super::numbers::Numbers;
use crate::guard::fact::Fact;
use crate::guard::mask::Masked;

/// A word belongs to a number only within this many bytes.
const NEAR_BYTES: usize = 32;

/// A figure of the source, and the place in the translation that may be it.
pub(super) struct Comparison<'a> {
    masked: &'a Masked,
    fact: &'a Fact,
    numbers: &'a Numbers<'a>,
    place: Range<usize>,
    own: &'a Beside,
    found: Beside,
}

impl<'a> Comparison<'a> {
    pub fn new(
        masked: &'a Masked,
        fact: &'a Fact,
        numbers: &'a Numbers<'a>,
        place: Range<usize>,
    ) -> Self {
        Self {
            found: Beside::read(numbers.text, place.clone(), numbers.conventions),
            own: &fact.figure.beside,
            masked,
            fact,
            numbers,
            place,
        }
    }

    /// Everything but the scale, which may differ if the digits make up for it.
    pub fn keeps_signs_and_unit(&self) -> bool {
        self.keeps_sign() && self.keeps_unit() && self.keeps_percent() && self.keeps_currency()
    }

    /// For a stand-in: what it left to the model.
    pub fn keeps_what_is_uncovered(&self) -> bool {
        let scale = self.own.scale.as_ref();
        let currency = self.own.currency.as_ref();
        (scale.is_none_or(|own| self.fact.covers(&own.range)) || self.keeps_scale())
            && (currency.is_none_or(|own| self.fact.covers(&own.range)) || self.keeps_currency())
    }

    pub fn keeps_scale(&self) -> bool {
        match (self.own.power(), self.found.power()) {
            (Some(own), None) => {
                let after = &self.numbers.text[self.place.end..];
                (self.found.unit.is_none() && may_start_with_scale(self.target(), after, own))
                    || self.is_shared(|beside| beside.power() == Some(own))
            }
            (None, Some(found)) => {
                may_start_with_scale(self.source(), &self.fact.following, found)
                    || self.fact.shared_power == Some(found)
            }
            (own, found) => own == found,
        }
    }

    /// Whether a range that shares one scale has lost it: "5 to 10 thousand" is not "5 to 10,000".
    pub fn leaves_range_start_behind(&self) -> bool {
        let Some(start) = &self.fact.range_start else {
            return false;
        };
        let listed = listed_with(self.numbers.text, self.numbers.figures(), self.place.start);
        let is_bare_start =
            |figure: &Figure| figure.groups == *start && figure.beside.scale.is_none();
        self.found.power() != self.own.power() && listed.iter().any(is_bare_start)
    }

    fn keeps_sign(&self) -> bool {
        if self.fact.figure.reading == Reading::Code
            && !self.own.is_measured()
            && self.own.sign != Sign::Minus
        {
            return true;
        }
        match (self.own.sign, self.found.sign) {
            (Sign::Minus, found) => matches!(found, Sign::Minus | Sign::Unclear),
            (Sign::Unclear, _) => true,
            (_, Sign::Minus) => false,
            (Sign::Brackets, _) if self.fact.has_accounting_brackets() => {
                is_in_brackets(&self.numbers.text[..self.place.start])
            }
            // Brackets would turn a sum into a loss.
            (Sign::None, Sign::Brackets) if self.own.currency.is_some() => {
                self.masked.text.contains(['(', '（'])
            }
            _ => true,
        }
    }

    fn keeps_unit(&self) -> bool {
        match self.own.unit.zip(self.found.unit) {
            Some(((own, _), (found, _))) => own == found,
            None => true,
        }
    }

    fn keeps_percent(&self) -> bool {
        let after = &self.numbers.text[self.place.end..];
        match (self.own.percent, self.found.percent) {
            (Some(_), None) if self.found.unit.is_some() || self.found.currency.is_some() => false,
            // A word may become another that the table lacks.
            (Some(Percent::Word), None) if after.trim_start().starts_with(char::is_alphabetic) => {
                true
            }
            (Some(_), None) => {
                let near = around(self.numbers.text, &self.place);
                self.is_shared(|beside| beside.percent.is_some())
                    || mentions_percent(self.target(), near)
            }
            (None, Some(_)) if self.own.unit.is_some() || self.own.currency.is_some() => false,
            (None, Some(Percent::Sign)) => {
                let source = &self.masked.text;
                !self.source().is_some_and(Conventions::has_percent)
                    || source.contains(['%', '％', '٪'])
                    || mentions_percent(self.source(), source)
            }
            _ => true,
        }
    }

    fn keeps_currency(&self) -> bool {
        let after = &self.numbers.text[self.place.end..];
        match (&self.own.currency, &self.found.currency) {
            (Some(own), Some(found)) if found.form == CurrencyForm::Name => {
                own.sign == found.sign && own.may_be_named(after)
            }
            (Some(own), Some(found)) if own.form == CurrencyForm::Name => {
                own.sign == found.sign && found.may_be_named(&self.fact.following)
            }
            (Some(own), Some(found)) => own.is_same(found),
            // A name may be another word, as "Japanese" is, and the table lacks many of its forms.
            (Some(own), None) if own.form == CurrencyForm::Name => true,
            (Some(own), None) => {
                let has_it = |beside: &Beside| {
                    beside
                        .currency
                        .as_ref()
                        .is_some_and(|other| own.is_same(other))
                };
                self.is_shared(has_it)
                    || (own.may_be_named(after)
                        && mentions_currency(self.target(), self.numbers.text, own))
            }
            // Of the units, only "pounds" may be a sum.
            (None, Some(found)) if self.own.unit.is_some() => {
                mentions_currency(self.source(), &self.fact.following, found)
            }
            (None, Some(found)) => !self.is_added(found),
            (None, None) => true,
        }
    }

    /// Whether the source surely lacks a currency. That can be told only of one whose name is known.
    fn is_added(&self, found: &Currency) -> bool {
        let Some(sign) = found.sign.filter(|sign| "$€£".contains(*sign)) else {
            return false;
        };
        let source = &self.masked.text;
        // "Pounds" may be a weight.
        let is_money = found.form != CurrencyForm::Name || sign != '£';
        let is_in_other_figure = super::facts_of(self.masked)
            .filter_map(|(_, fact)| fact.figure.beside.currency.as_ref())
            .any(|other| other.is_same(found));
        is_money
            && found.is_usual()
            && has_words(self.source())
            && !is_in_other_figure
            && !mentions_currency(self.source(), source, found)
    }

    /// Whether another figure of the same list or range has something, which then holds for this one too.
    fn is_shared(&self, has_it: impl Fn(&Beside) -> bool) -> bool {
        let listed = listed_with(self.numbers.text, self.numbers.figures(), self.place.start);
        listed.iter().any(|figure| has_it(&figure.beside))
    }

    fn source(&self) -> Option<&Conventions> {
        self.masked.languages.source.as_deref()
    }

    fn target(&self) -> Option<&Conventions> {
        self.numbers.conventions
    }
}

/// Whether a translation that has a figure in words also has the words for its currency or its percent sign.
pub(super) fn is_kept_in_words(numbers: &Numbers, fact: &Fact) -> bool {
    let own = &fact.figure.beside;
    let has_currency = own.currency_symbol().is_none_or(|currency| {
        currency.is_usual() && mentions_currency(numbers.conventions, numbers.text, currency)
    });
    let has_percent =
        own.percent != Some(Percent::Sign) || mentions_percent(numbers.conventions, numbers.text);
    own.sign != Sign::Minus && !fact.has_accounting_brackets() && has_currency && has_percent
}

fn has_words(conventions: Option<&Conventions>) -> bool {
    conventions.is_some_and(Conventions::has_words)
}

/// In a language that is not known, any word may be a scale.
fn may_start_with_scale(conventions: Option<&Conventions>, text: &str, power: usize) -> bool {
    match conventions {
        Some(conventions) => conventions.may_start_with_scale(text, power),
        None => text.trim_start().starts_with(char::is_alphabetic),
    }
}

fn mentions_percent(conventions: Option<&Conventions>, text: &str) -> bool {
    conventions.is_some_and(|own| own.mentions_percent(text))
}

fn mentions_currency(conventions: Option<&Conventions>, text: &str, currency: &Currency) -> bool {
    let Some((conventions, sign)) = conventions.zip(currency.sign) else {
        return false;
    };
    conventions.mentions_currency(text, sign)
}

/// Whether a bracket opens `before` a number, with no other number or bracket between.
fn is_in_brackets(before: &str) -> bool {
    let mut since_last_number = before.chars().rev().take_while(|own| !own.is_numeric());
    since_last_number.find_map(bracket) == Some(Bracket::Opening)
}

/// The `text` at a `place`, and a word or two on each side.
fn around<'a>(text: &'a str, place: &Range<usize>) -> &'a str {
    let start = text.floor_char_boundary(place.start.saturating_sub(NEAR_BYTES));
    &text[start..text.floor_char_boundary(place.end + NEAR_BYTES)]
}
