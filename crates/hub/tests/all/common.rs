use std::path::Path;
use std::time::Duration;

use neroli_hub::{Hub, HubBuilder};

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

pub fn installed(hub: &Hub) -> Vec<String> {
    hub.installed()
        .unwrap()
        .into_iter()
        .map(|model| model.name)
        .collect()
}
