use std::path::Path;
use std::time::Duration;

use neroli::{Format, Route, Service};
use neroli_hub::{Direction, Hub, HubBuilder, Translator};

pub fn builder(store: &Path, registry: impl AsRef<Path>) -> HubBuilder {
    let registry = registry.as_ref().to_str().unwrap();
    Hub::builder()
        .models_dir(store)
        .registry(registry)
        .timeout(Duration::from_secs(2))
}

pub fn plan(hub: &Hub, from: &str, to: &str) -> neroli_hub::Result<Vec<String>> {
    Ok(hub
        .plan(&from.parse()?, &to.parse()?)?
        .into_iter()
        .map(|model| model.name)
        .collect())
}

/// Loads the models of a pair, and downloads those that are missing.
pub fn route(hub: Hub, from: &str, to: &str) -> neroli_hub::Result<Option<Route>> {
    let translator = Translator::builder()
        .hub(hub)
        .service(Service::builder().workers(0))
        .build()?;
    let direction = Direction::new(from.parse()?, to.parse()?);
    translator.plan(&direction, "", Format::Text)?.route()
}

pub fn installed(hub: &Hub) -> Vec<String> {
    hub.installed()
        .unwrap()
        .into_iter()
        .map(|model| model.name)
        .collect()
}
