//! The `Translate` command. It never downloads.

use std::sync::Arc;

use neroli::{Format, Options, Route, Service};
use neroli_hub::{Direction, Hub, Translator};
use serde::Deserialize;
use serde_json::json;

use super::frames::Answer;
use crate::arguments::NativeMessaging;
use crate::failure::Failure;

/// translateLocally's words, which clients may look for.
const NOT_FOUND: &str = "Could not find the necessary translation models.";
const NOT_LOADED: &str = "Failed to load the necessary translation models.";
const CACHED_SENTENCES: usize = 65_536;
/// Room for the models of a few pairs.
const MODEL_BYTES: u64 = 256 << 20;

#[derive(Deserialize)]
pub struct Request {
    text: String,
    src: Option<String>,
    trg: Option<String>,
    model: Option<String>,
    /// The second model.
    pivot: Option<String>,
    html: Option<bool>,
}

/// Dropping it finishes the requests that are pending.
pub struct Session {
    hub: Arc<Hub>,
    translator: Translator,
    /// The models that were last asked for by their ids.
    last: Option<(Vec<String>, Route)>,
}

impl Session {
    pub fn new(arguments: &NativeMessaging) -> Result<Self, Failure> {
        let hub = Arc::new(arguments.store.hub_builder().build()?);
        let mut service = Service::builder().cache_size(CACHED_SENTENCES);
        if let Some(threads) = arguments.threads {
            service = service.workers(threads);
        }
        let builder = Translator::builder()
            .hub(Arc::clone(&hub))
            .service(service)
            .memory_budget(MODEL_BYTES);
        Ok(Self {
            hub,
            translator: builder.installed_only(true).build()?,
            last: None,
        })
    }

    pub fn translate(&mut self, request: Request, answer: Answer) -> Result<(), String> {
        let given = |field: Option<String>| field.filter(|value| !value.is_empty());
        let route = match (
            given(request.src),
            given(request.trg),
            given(request.model),
            given(request.pivot),
        ) {
            (Some(source), Some(target), None, None) => self.route_between(&source, &target)?,
            (None, None, Some(first), second) => {
                Some(self.route_of([first].into_iter().chain(second).collect())?)
            }
            _ => return Err("Give either src and trg, or model and perhaps pivot.".to_owned()),
        };
        let reply = |text: &str| json!({ "target": { "text": text } });
        let Some(route) = route else {
            answer.finish(Ok(reply(&request.text)));
            return Ok(());
        };
        let options = Options::new()
            .text_only(true)
            .format(if request.html == Some(true) {
                Format::Html
            } else {
                Format::Text
            });
        self.translator
            .service()
            .translate_then(route, request.text, &options, move |result| {
                answer.finish(
                    result
                        .map(|response| reply(response.target.text()))
                        .map_err(|error| error.to_string()),
                );
            });
        Ok(())
    }

    fn route_between(&self, source: &str, target: &str) -> Result<Option<Route>, String> {
        let direction = source
            .parse()
            .and_then(|source| Ok(Direction::new(source, target.parse()?)));
        let plan =
            direction.and_then(|direction| self.translator.plan(&direction, "", Format::Text));
        plan.map_err(logged(NOT_FOUND))?
            .route()
            .map_err(logged(NOT_LOADED))
    }

    fn route_of(&mut self, ids: Vec<String>) -> Result<Route, String> {
        if let Some((_, route)) = self.last.as_ref().filter(|(last, _)| *last == ids) {
            return Ok(route.clone());
        }
        let (installed, mut models) =
            (self.hub.installed().map_err(logged(NOT_FOUND))?, Vec::new());
        for id in &ids {
            let model = installed
                .iter()
                .find(|model| model.name == *id)
                .ok_or(NOT_FOUND)?;
            models.push(self.hub.load(model).map_err(logged(NOT_LOADED))?);
        }
        let route = Route::chain(models).map_err(|error| error.to_string())?;
        self.last = Some((ids, route.clone()));
        Ok(route)
    }
}

/// The cause goes to the log, which a browser shows in its console.
fn logged(message: &str) -> impl FnOnce(neroli_hub::Error) -> String {
    move |cause| {
        log::warn!("{cause}");
        message.to_owned()
    }
}
