//! The models that were chosen for a text.

use std::fmt;
use std::sync::Arc;

use neroli::Route;

use super::loaded::Lease;
use crate::{Detection, Language, Result};

/// The models for a text. Once loaded, they stay within the translator's budget for as long as this or a clone lives.
#[derive(Clone)]
pub struct Plan {
    models: Models,
    detected: Option<Detection>,
}

#[derive(Clone)]
enum Models {
    Fixed(Option<Route>),
    /// With the target language as it was asked for.
    Leased(Arc<Lease>, Language),
}

impl Plan {
    pub(super) fn fixed(route: Option<Route>, detected: Option<Detection>) -> Self {
        Self {
            models: Models::Fixed(route),
            detected,
        }
    }

    pub(super) fn of_models(lease: Lease, to: &Language, detected: Option<Detection>) -> Self {
        Self {
            models: Models::Leased(Arc::new(lease), to.clone()),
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
            Models::Leased(lease, _) => lease.is_loaded(),
        }
    }

    /// Downloads and loads what is missing, once however many threads ask. It is `None` if the text needs no
    /// translation: it has no words, or is in the target language already.
    pub fn route(&self) -> Result<Option<Route>> {
        match &self.models {
            Models::Fixed(route) => Ok(route.clone()),
            Models::Leased(lease, to) if to.code() != to.base() => {
                Ok(Some(lease.route()?.with_locale(to.code())))
            }
            Models::Leased(lease, _) => lease.route().map(Some),
        }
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
