//! The models that were chosen for a text.

use std::fmt;
use std::sync::Arc;

use neroli::{Model, Route};

use super::loaded::Lease;
use crate::{Detection, Error, Language, Result};

/// The models for a text. Once loaded, they stay within the translator's budget for as long as this or a clone lives.
#[derive(Clone)]
pub struct Plan {
    models: Models,
    detected: Option<Detection>,
}

#[derive(Clone)]
enum Models {
    Fixed(Option<Route>),
    Leased {
        lease: Arc<Lease>,
        /// The source language, if a memory may take the place of the models.
        spared: Option<Language>,
        /// As it was asked for.
        to: Language,
    },
}

impl Plan {
    pub(super) fn fixed(route: Option<Route>, detected: Option<Detection>) -> Self {
        Self {
            models: Models::Fixed(route),
            detected,
        }
    }

    pub(super) fn of_models(
        lease: Lease,
        spared: Option<&Language>,
        to: &Language,
        detected: Option<Detection>,
    ) -> Self {
        Self {
            models: Models::Leased {
                lease: Arc::new(lease),
                spared: spared.cloned(),
                to: to.clone(),
            },
            detected,
        }
    }

    /// The source language, if it was detected or guessed.
    pub fn detected(&self) -> Option<&Detection> {
        self.detected.as_ref()
    }

    /// Whether [`route`](Self::route) would return at once.
    pub fn is_loaded(&self) -> bool {
        match &self.models {
            Models::Fixed(_) => true,
            Models::Leased { lease, .. } => lease.is_loaded(),
        }
    }

    /// Downloads and loads what is missing, once however many threads ask. It is `None` if the text needs no
    /// translation: it has no words, or is in the target language already.
    pub fn route(&self) -> Result<Option<Route>> {
        match &self.models {
            Models::Fixed(route) => Ok(route.clone()),
            Models::Leased { lease, spared, to } => Ok(Some(match lease.route() {
                Ok(route) if to.code() != to.base() => route.with_locale(to.code()),
                Ok(route) => route,
                Err(error) => stand_in(error, spared.as_ref(), to)?,
            })),
        }
    }
}

/// A route for a memory alone, if `error` says that there are no models and those from `spared` are not needed.
pub(super) fn stand_in(error: Error, spared: Option<&Language>, to: &Language) -> Result<Route> {
    match (&error, spared) {
        (Error::NoRoute { .. } | Error::Offline { .. } | Error::Unreachable { .. }, Some(from)) => {
            Ok(Model::missing(from.code(), to.code(), error.to_string())?.into())
        }
        _ => Err(error),
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Plan")
            .field("detected", &self.detected)
            .finish_non_exhaustive()
    }
}
