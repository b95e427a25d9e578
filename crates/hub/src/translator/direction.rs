//! From what into what.

use neroli::Route;

use crate::Language;

/// The languages to translate between, or the models to translate with: a [`Route`] converts into it.
#[derive(Clone, Debug)]
pub struct Direction(pub(super) Way);

#[derive(Clone, Debug)]
pub(super) enum Way {
    Between(Language, Language),
    Detecting(Language),
    Guessing(Language),
    Fixed(Route),
}

impl Direction {
    /// From one language into another. If they are alike, text stays as it is.
    pub fn new(from: Language, to: Language) -> Self {
        Self(Way::Between(from, to))
    }

    /// From each text's own language, and a refusal if that is in doubt. A text without words stays as it is.
    pub fn detecting(to: Language) -> Self {
        Self(Way::Detecting(to))
    }

    /// As [`detecting`](Self::detecting), but doubt is settled by a [guess](crate::Translator::guess).
    pub fn guessing(to: Language) -> Self {
        Self(Way::Guessing(to))
    }
}

impl From<Route> for Direction {
    fn from(route: Route) -> Self {
        Self(Way::Fixed(route))
    }
}
