//! The `ListModels` and `DownloadModel` commands. A model's id is its name.

use neroli_hub::{Hub, ModelInfo, Progress};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::frames::Answer;
use crate::arguments::Store;

#[derive(Deserialize)]
pub struct List {
    #[serde(rename = "includeRemote")]
    includes_remote: Option<bool>,
}

#[derive(Deserialize)]
pub struct Download {
    #[serde(rename = "modelID")]
    id: String,
}

/// Without the registry, the installed models are still of use.
pub fn list(store: &Store, request: List) -> Result<Value, String> {
    let hub = store
        .hub_builder()
        .build()
        .map_err(|error| error.to_string())?;
    let mut models = hub.installed().map_err(|error| error.to_string())?;
    if request.includes_remote == Some(true) {
        match hub.available() {
            Ok(offered) => models.extend(offered.into_iter().filter(|model| model.path.is_none())),
            Err(error) => log::warn!("{error}"),
        }
    }
    Ok(models
        .iter()
        .filter(|model| store.allows(model))
        .map(describe)
        .collect())
}

pub fn download(store: &Store, Download { id }: Download, answer: Answer) -> Result<Value, String> {
    let tell = move |progress: &Progress<'_>| {
        let Progress {
            model,
            file,
            done,
            total,
            ..
        } = *progress;
        answer.update(
            json!({ "id": model, "url": file, "read": done, "size": total.unwrap_or(done) }),
        );
    };
    let fetch = |hub: Hub| {
        if hub.installed()?.iter().any(|model| model.name == id) {
            return Ok(Some(json!({ "modelID": id })));
        }
        let wanted = hub.available()?.into_iter().find(|model| model.name == id);
        wanted
            .map(|model| hub.download(&model).map(|installed| describe(&installed)))
            .transpose()
    };
    let fetched = store
        .hub_builder()
        .on_progress(tell)
        .build()
        .and_then(fetch);
    fetched
        .map_err(|error| error.to_string())?
        .ok_or_else(|| "Model not found".to_owned())
}

fn describe(model: &ModelInfo) -> Value {
    let source = model
        .sources
        .iter()
        .map(|source| source.name())
        .collect::<Vec<_>>()
        .join(", ");
    let tags: Map<_, _> = model
        .sources
        .iter()
        .map(|source| (source.code().to_owned(), source.name().into()))
        .collect();
    let (target, kind) = (
        model.target.name(),
        model.architecture.as_deref().unwrap_or_default(),
    );
    json!({
        "id": model.name,
        "shortname": model.name,
        "modelName": format!("{source}-{target} {kind}").trim_end(),
        "local": model.path.is_some(),
        "src": source,
        "trg": target,
        "srcTags": tags,
        "trgTag": model.target,
        "type": kind,
        "repositoryUrl": "",
    })
}
