//! The models that a text goes through.

use std::sync::Arc;

use crate::{Error, Model, Result};

/// One model, or two that pivot through a common language. `&Model` converts into it.
///
/// ```
/// use neroli::{Model, Options, Route, Service};
/// # let folder = neroli_testkit::small_model_folder();
/// # let (german_to_english, english_to_french) = (Model::open(&folder)?, Model::open(&folder)?);
///
/// let route = Route::pivot(&german_to_english, &english_to_french);
/// let french = Service::new()?.translate(&route, "Guten Morgen", &Options::new()).wait()?;
/// # Ok::<(), neroli::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Route {
    first: Model,
    second: Option<Model>,
    locale: Option<Arc<str>>,
}

impl Route {
    /// Translates with `first`, and its output with `second`. Alignments lead from the source to the final target.
    pub fn pivot(first: &Model, second: &Model) -> Self {
        Self {
            first: first.clone(),
            second: Some(second.clone()),
            locale: None,
        }
    }

    /// Joins models or routes, of which there must be one or two models in all.
    pub fn chain(parts: impl IntoIterator<Item = impl Into<Self>>) -> Result<Self> {
        let mut models = parts
            .into_iter()
            .map(Into::into)
            .flat_map(|part| [Some(part.first), part.second])
            .flatten();
        match (models.next(), models.next(), models.next()) {
            (Some(first), second, None) => Ok(Self {
                first,
                second,
                locale: None,
            }),
            (None, ..) => Err(Error::Setting(
                "a route needs a model; give one, or two to pivot".to_owned(),
            )),
            _ => Err(Error::Setting(
                "a pivot has two models; give two single ones".to_owned(),
            )),
        }
    }

    /// The model that reads the source.
    pub fn first(&self) -> &Model {
        &self.first
    }

    /// The model that writes the target.
    pub fn last(&self) -> &Model {
        self.second.as_ref().unwrap_or(&self.first)
    }

    /// Names the target language with its region, such as `pt-BR`, for the files that declare their language. The
    /// words stay the model's.
    #[must_use]
    pub fn with_locale(mut self, code: &str) -> Self {
        self.locale = Some(code.into());
        self
    }

    /// That code, or else the one of the language that it writes.
    pub fn locale(&self) -> Option<&str> {
        self.locale.as_deref().or(self.last().target_language())
    }

    /// Whether it has two models.
    pub fn is_pivot(&self) -> bool {
        self.second.is_some()
    }

    /// The codes of the language that it reads and of the one that it writes, as far as its models name them.
    pub fn languages(&self) -> [Option<&str>; 2] {
        [
            self.first().source_language(),
            self.last().target_language(),
        ]
    }
}

impl From<Model> for Route {
    fn from(model: Model) -> Self {
        Self {
            first: model,
            second: None,
            locale: None,
        }
    }
}

impl From<&Model> for Route {
    fn from(model: &Model) -> Self {
        model.clone().into()
    }
}

impl From<&Route> for Route {
    fn from(route: &Route) -> Self {
        route.clone()
    }
}
