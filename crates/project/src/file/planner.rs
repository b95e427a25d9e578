//! Finds the models for a task's files. None is loaded until a file needs it.

use std::cell::OnceCell;
use std::path::Path;

use neroli::Format;
use neroli_hub::{Direction, Language, Plan, Translator};

use crate::error::{Error, Result};
use crate::languages::{Languages, Pair};

pub struct Planner<'a> {
    translator: &'a Translator,
    languages: &'a Languages,
    common: OnceCell<Common>,
}

/// What holds for every file of the task.
pub struct Common {
    pub direction: Direction,
    pub languages: Pair,
}

pub struct Planned {
    pub plan: Plan,
    pub languages: Pair,
}

impl<'a> Planner<'a> {
    pub fn new(translator: &'a Translator, languages: &'a Languages) -> Self {
        Self {
            translator,
            languages,
            common: OnceCell::new(),
        }
    }

    /// Loads the models, unless they depend on the text.
    pub fn common(&self) -> Result<&Common> {
        if let Some(common) = self.common.get() {
            return Ok(common);
        }
        let mut languages = self.languages.pair();
        let direction = match self.languages {
            Languages::Named { from: None, to } => Direction::detecting(to.clone()),
            Languages::Named {
                from: Some(from),
                to,
            } => {
                let direction = Direction::new(from.clone(), to.clone());
                let plan = self
                    .translator
                    .plan(&direction, "", Format::Text)
                    .map_err(Error::models)?;
                plan.route()
                    .map_err(Error::models)?
                    .map_or(direction, Direction::from)
            }
            Languages::OfModels(load) => {
                let route = load().map_err(Error::models)?;
                languages = Pair::of_route(&route);
                route.into()
            }
        };
        Ok(self.common.get_or_init(|| Common {
            direction,
            languages,
        }))
    }

    /// The language that was `detected` in an earlier run stays, since an edit may leave too little to tell it by.
    pub fn plan(
        &self,
        source: &Path,
        text: &str,
        format: Format,
        detected: Option<Language>,
    ) -> Result<Planned> {
        let mut languages = self.languages.pair();
        let direction = match (self.languages, detected) {
            (Languages::Named { from: None, to }, Some(from)) => {
                languages.from = Some(from.code().to_owned());
                Direction::new(from, to.clone())
            }
            _ => self.common()?.direction.clone(),
        };
        let plan = self
            .translator
            .plan(&direction, text, format)
            .map_err(Error::translation(source))?;
        if let Some(found) = plan.detected() {
            languages.from = Some(found.language.code().to_owned());
        }
        if let Some(route) = plan.route().map_err(Error::translation(source))? {
            languages = Pair::of_route(&route).or(languages);
        }
        Ok(Planned { plan, languages })
    }
}
