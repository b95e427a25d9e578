//! Finds the models for each input.

use std::collections::HashMap;

use neroli::{Bundle, Config, Model, Route};
use neroli_hub::{Hub, Language};

use crate::arguments::{Engine, Source};
use crate::failure::Failure;

/// A route is `None` if the text needs no translation.
pub enum Router {
    Fixed(Option<Route>),
    Detecting { hub: Box<Hub>, to: Language, loaded: HashMap<Language, Option<Route>> },
}

impl Router {
    pub fn new(engine: &Engine) -> Result<Self, Failure> {
        let last = |path| {
            let config = engine.target_token.iter().fold(Config::open(path)?, Config::target_token);
            Model::new(&config, Bundle::new())
        };
        Ok(match (&engine.from, &engine.to, engine.model.as_slice()) {
            (Some(Source::Given(from)), Some(to), _) => Self::Fixed(engine.store.hub()?.route(from, to)?),
            (_, Some(to), _) => {
                Self::Detecting { hub: engine.store.hub()?.into(), to: to.clone(), loaded: HashMap::new() }
            }
            (_, _, [only]) => Self::Fixed(Some(last(only)?.into())),
            (_, _, [first, second]) => Self::Fixed(Some(Route::pivot(&Model::open(first)?, &last(second)?))),
            _ => return Err(Failure::Usage("give --model once, or twice to pivot".to_owned())),
        })
    }

    /// `detect` is called only if the source language was not given.
    pub fn route(
        &mut self,
        detect: impl FnOnce(&Hub) -> Result<Option<Language>, Failure>,
    ) -> Result<Option<Route>, Failure> {
        let (hub, to, loaded) = match self {
            Self::Fixed(route) => return Ok(route.clone()),
            Self::Detecting { hub, to, loaded } => (hub, to, loaded),
        };
        let Some(from) = detect(hub)? else { return Ok(None) };
        if !loaded.contains_key(&from) {
            loaded.insert(from.clone(), hub.route(&from, to)?);
        }
        Ok(loaded[&from].clone())
    }
}
