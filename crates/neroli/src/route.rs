//! The models that a text goes through.

use crate::Model;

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
}

impl Route {
    /// Translates with `first`, and its output with `second`. Alignments lead from the source to the final target.
    pub fn pivot(first: &Model, second: &Model) -> Self {
        Self { first: first.clone(), second: Some(second.clone()) }
    }

    /// The model that reads the source.
    pub fn first(&self) -> &Model {
        &self.first
    }

    /// The model that writes the target.
    pub fn last(&self) -> &Model {
        self.second.as_ref().unwrap_or(&self.first)
    }

    /// Whether it has two models.
    pub fn is_pivot(&self) -> bool {
        self.second.is_some()
    }
}

impl From<Model> for Route {
    fn from(model: Model) -> Self {
        Self { first: model, second: None }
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
