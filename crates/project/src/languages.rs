//! The languages that a task asks for, and those that a record names.

use std::path::Path;
use std::rc::Rc;

use neroli::Route;
use neroli_hub::Language;

use crate::error::{Error, Result};

/// BCP 47's code for a language that is not known: that of a text without words, or of a model that names none.
const UNDETERMINED: &str = "und";

#[derive(Clone)]
pub enum Languages {
    /// Without `from`, each file's language is detected.
    Named {
        from: Option<Language>,
        to: Language,
    },
    /// Those of the models that this loads. It is called only once there is something to translate.
    OfModels(Rc<dyn Fn() -> neroli::Result<Route>>),
}

impl Languages {
    pub(crate) fn source(&self) -> Option<&Language> {
        match self {
            Self::Named { from, .. } => from.as_ref(),
            Self::OfModels(_) => None,
        }
    }

    pub(crate) fn target(&self) -> Option<&Language> {
        match self {
            Self::Named { to, .. } => Some(to),
            Self::OfModels(_) => None,
        }
    }

    pub(crate) fn detects(&self) -> bool {
        matches!(self, Self::Named { from: None, .. })
    }

    /// As far as they are known without a text or a model.
    pub(crate) fn pair(&self) -> Pair {
        Pair::new(
            self.source().map(Language::code),
            self.target().map(Language::code),
        )
    }
}

/// The codes of the languages that one file is translated between.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pair {
    pub from: Option<String>,
    pub to: Option<String>,
}

impl Pair {
    pub fn new(from: Option<&str>, to: Option<&str>) -> Self {
        let known =
            |code: Option<&str>| code.filter(|&code| code != UNDETERMINED).map(str::to_owned);
        Self {
            from: known(from),
            to: known(to),
        }
    }

    pub fn of_route(route: &Route) -> Self {
        Self::new(route.first().source_language(), route.locale())
    }

    /// Takes from `other` what is not known here.
    pub fn or(self, other: Self) -> Self {
        Self {
            from: self.from.or(other.from),
            to: self.to.or(other.to),
        }
    }

    pub fn recorded_from(&self) -> String {
        self.from.as_deref().unwrap_or(UNDETERMINED).to_owned()
    }

    pub fn recorded_to(&self) -> String {
        self.to.as_deref().unwrap_or(UNDETERMINED).to_owned()
    }

    pub fn source(&self) -> Option<Language> {
        self.from.as_deref()?.parse().ok()
    }

    fn target(&self) -> Option<Language> {
        self.to.as_deref()?.parse().ok()
    }

    /// Whether the source is in the target language already.
    pub fn is_one_language(&self) -> bool {
        self.source()
            .zip(self.target())
            .is_some_and(|(from, to)| from.is_like(&to))
    }

    pub fn has_other_source_than(&self, other: &Self) -> bool {
        self.source()
            .zip(other.source())
            .is_some_and(|(own, other)| !own.is_like(&other))
    }

    pub fn has_other_target_than(&self, other: &Self) -> bool {
        self.target()
            .zip(other.target())
            .is_some_and(|(own, other)| !own.is_like(&other))
    }

    /// Refuses to bring the `wanted` language into the output at `path`, which has these.
    pub fn check_target(&self, wanted: &Self, path: &Path) -> Result<()> {
        if !self.has_other_target_than(wanted) {
            return Ok(());
        }
        let name = |pair: &Self| {
            pair.target()
                .map(|language| language.name().to_owned())
                .unwrap_or_default()
        };
        Err(Error::OtherLanguage {
            path: path.to_owned(),
            recorded: name(self),
            wanted: name(wanted),
        })
    }
}
