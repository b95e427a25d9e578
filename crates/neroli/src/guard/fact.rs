//! A figure of the source, with the forms that it takes in the target's language.

use std::ops::Range;
use std::sync::Arc;

use neroli_text::figures::{Conventions, Figure, Reading};

use crate::Route;

/// The conventions of a route's two ends, where CLDR knows them.
#[derive(Clone, Default)]
pub(crate) struct Languages {
    pub source: Option<Arc<Conventions>>,
    pub target: Option<Arc<Conventions>>,
}

impl Languages {
    pub fn of(route: &Route) -> Self {
        Self {
            source: route.first().parts.source_conventions.clone(),
            target: route.last().parts.target_conventions.clone(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Fact {
    pub figure: Figure,
    /// Its digits and separators, as the source has them and as the target should.
    pub typed: String,
    pub number: String,
    pub currency: Option<String>,
    /// What to write where a stand-in took its place: the number with its currency or unit.
    pub whole: String,
}

impl Fact {
    /// Also gives all that a stand-in would cover.
    pub fn new(sentence: &str, figure: Figure, languages: &Languages) -> (Self, Range<usize>) {
        let (target, typed) = (
            languages.target.as_deref(),
            sentence[figure.range.clone()].to_owned(),
        );
        let number = match figure.reading {
            // The clock of 24 hours needs no word, and is understood everywhere.
            Reading::Time {
                hour,
                minute,
                is_sure: true,
            } => format!("{hour:02}:{minute:02}"),
            Reading::Time { hour, minute, .. } => format!("{hour}:{minute:02}"),
            _ => target
                .and_then(|conventions| figure.spelling(conventions))
                .unwrap_or_else(|| typed.clone()),
        };
        let mut covered = figure.range.clone();
        if let Some(currency) = &figure.currency {
            covered = covered.start.min(currency.start)..covered.end.max(currency.end);
        }
        let mut after = sentence[figure.range.end..covered.end].to_owned();
        if let Some((unit, end)) = figure.unit.filter(|_| figure.currency.is_none()) {
            let own = &sentence[figure.range.end..end];
            let is_symbol = own.trim_start().chars().count() <= 3;
            let name = target
                .and_then(|conventions| conventions.name_of(unit, typed == "1"))
                .filter(|_| !is_symbol);
            if name.is_some() || is_symbol {
                (after, covered.end) = (
                    name.map_or_else(|| own.to_owned(), |name| format!(" {name}")),
                    end,
                );
            }
        }
        let shown = if figure.reading == Reading::AmountOrLabel {
            &typed
        } else {
            &number
        };
        let whole = [&sentence[covered.start..figure.range.start], shown, &after].concat();
        let currency = figure
            .currency
            .clone()
            .map(|currency| sentence[currency].to_owned());
        (
            Self {
                figure,
                typed,
                number,
                currency,
                whole,
            },
            covered,
        )
    }

    /// A plainer spelling that is worth a try before a stand-in.
    pub fn respelling(&self) -> Option<&str> {
        (matches!(self.figure.reading, Reading::Time { .. }) && self.number != self.typed)
            .then_some(&self.number)
    }
}
