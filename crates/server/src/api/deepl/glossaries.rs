//! `/v2/glossaries` and `/v3/glossaries`. They share the store: version 2 sees the glossaries that have one dictionary.

use std::collections::BTreeSet;
use std::sync::Arc;

use axum::Json;
use axum::extract::{FromRequest, Path, Request};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::entries::{as_tsv, read_dictionary, read_pair};
use crate::Server;
use crate::admission::Admitted;
use crate::glossaries::{DictionarySummary, Record, Store, Summary};
use crate::languages::Pair;
use crate::parameters::{Parameters, missing};
use crate::refusal::Refusal;

pub const V2: u8 = 2;
pub const V3: u8 = 3;
const LONGEST_NAME: usize = 1024;

/// A request for its caller's glossaries.
pub struct Visit {
    server: Arc<Server>,
    request: Admitted,
}

impl FromRequest<Arc<Server>> for Visit {
    type Rejection = Refusal;

    /// Without keys, even the server's own page only lists the glossaries, and browsers send no `Origin` for that.
    async fn from_request(request: Request, server: &Arc<Server>) -> Result<Self, Refusal> {
        if request.headers().contains_key(header::ORIGIN) && !server.gate.keys.are_needed() {
            let cause = "A web page may manage glossaries only on a server that has API keys";
            return Err(Refusal(StatusCode::FORBIDDEN, cause.to_owned()));
        }
        Ok(Self {
            server: Arc::clone(server),
            request: Admitted::from_request(request, server).await?,
        })
    }
}

impl Visit {
    /// `work` gets the store, the owner and the parameters.
    async fn run<T: Send + 'static>(
        mut self,
        work: impl FnOnce(&Store, &str, &Parameters) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let parameters = std::mem::take(&mut self.request.parameters);
        self.server
            .glossaries
            .manage(&self.request.caller.owner, move |store, owner| {
                work(store, owner, &parameters)
            })
            .await
    }

    /// What goes before the fields of each dictionary that was sent. Their pairs must be among the server's.
    async fn dictionary_paths(&self, is_nested: bool) -> Result<Vec<String>, Refusal> {
        let parameters = &self.request.parameters;
        let paths: Vec<String> = match is_nested {
            true => {
                let sent = parameters
                    .names()
                    .filter_map(|name| name.strip_prefix("dictionaries[")?.split_once("]."));
                let indices: BTreeSet<usize> =
                    sent.filter_map(|(index, _)| index.parse().ok()).collect();
                indices
                    .iter()
                    .map(|index| format!("dictionaries[{index}]."))
                    .collect()
            }
            false => vec![String::new()],
        };
        for path in &paths {
            let (source, target) = read_pair(parameters, path)?;
            self.server
                .languages
                .check_served(&Pair {
                    source: Some(source),
                    target,
                })
                .await?;
        }
        Ok(paths)
    }
}

pub async fn create<const VERSION: u8>(visit: Visit) -> Result<(StatusCode, Json<Value>), Refusal> {
    let paths = visit.dictionary_paths(VERSION == V3).await?;
    let create = move |store: &Store, owner: &str, parameters: &Parameters| {
        let mut record = Record::new(read_name(parameters)?.ok_or_else(|| missing("name"))?)?;
        if paths.is_empty() {
            return Err(missing("dictionaries"));
        }
        for path in paths {
            record.merge(read_dictionary(parameters, &path)?)?;
        }
        describe(&store.add(owner, &record)?, VERSION)
    };
    Ok((StatusCode::CREATED, Json(visit.run(create).await?)))
}

pub async fn list<const VERSION: u8>(visit: Visit) -> Result<Json<Value>, Refusal> {
    let summaries = visit.run(|store, owner, _| store.list(owner)).await?;
    let described: Value = summaries
        .iter()
        .filter_map(|summary| describe(summary, VERSION).ok())
        .collect();
    Ok(Json(json!({ "glossaries": described })))
}

pub async fn get<const VERSION: u8>(
    Path(id): Path<String>,
    visit: Visit,
) -> Result<Json<Value>, Refusal> {
    visit
        .run(move |store, owner, _| describe(&*store.summary(owner, &id)?, VERSION))
        .await
        .map(Json)
}

pub async fn delete(Path(id): Path<String>, visit: Visit) -> Result<StatusCode, Refusal> {
    visit
        .run(move |store, owner, _| store.remove(owner, &id))
        .await?;
    Ok(StatusCode::NO_CONTENT)
}

pub async fn entries_v2(Path(id): Path<String>, visit: Visit) -> Result<Response, Refusal> {
    let entries = visit
        .run(move |store, owner, _| {
            only_dictionary(&store.get(owner, &id)?.dictionaries).map(as_tsv)
        })
        .await?;
    Ok((
        [(
            header::CONTENT_TYPE,
            "text/tab-separated-values; charset=utf-8",
        )],
        entries,
    )
        .into_response())
}

pub async fn entries_v3(Path(id): Path<String>, visit: Visit) -> Result<Json<Value>, Refusal> {
    let read = move |store: &Store, owner: &str, parameters: &Parameters| {
        let record = store.get(owner, &id)?;
        let dictionary = &record.dictionaries[position(&record, parameters)?];
        let mut described = describe_dictionary(&dictionary.summary());
        (described["entries"], described["entries_format"]) =
            (as_tsv(dictionary).into(), "tsv".into());
        Ok(Json(json!({ "dictionaries": [described] })))
    };
    visit.run(read).await
}

/// Renames it, or adds entries.
pub async fn update(Path(id): Path<String>, visit: Visit) -> Result<Json<Value>, Refusal> {
    let paths = visit.dictionary_paths(true).await?;
    let update = move |store: &Store, owner: &str, parameters: &Parameters| {
        let summary = store.change(owner, &id, |record| {
            if let Some(name) = read_name(parameters)? {
                record.name = name;
            }
            paths
                .iter()
                .try_for_each(|path| record.merge(read_dictionary(parameters, path)?))
        })?;
        describe(&summary, V3)
    };
    visit.run(update).await.map(Json)
}

pub async fn put_dictionary(Path(id): Path<String>, visit: Visit) -> Result<Json<Value>, Refusal> {
    visit.dictionary_paths(false).await?;
    let put = move |store: &Store, owner: &str, parameters: &Parameters| {
        let dictionary = read_dictionary(parameters, "")?;
        let described = describe_dictionary(&dictionary.summary());
        store.change(owner, &id, |record| {
            record.put(dictionary);
            Ok(())
        })?;
        Ok(Json(described))
    };
    visit.run(put).await
}

pub async fn delete_dictionary(
    Path(id): Path<String>,
    visit: Visit,
) -> Result<StatusCode, Refusal> {
    let delete = move |store: &Store, owner: &str, parameters: &Parameters| {
        store.change(owner, &id, |record| {
            record.dictionaries.remove(position(record, parameters)?);
            Ok(())
        })
    };
    visit.run(delete).await?;
    Ok(StatusCode::NO_CONTENT)
}

fn read_name(parameters: &Parameters) -> Result<Option<String>, Refusal> {
    match parameters.text("name")? {
        Some(name) if name.len() > LONGEST_NAME => {
            Err(Refusal::too_large(name.len(), "name", LONGEST_NAME))
        }
        name => Ok(name.map(str::to_owned)),
    }
}

fn position(record: &Record, parameters: &Parameters) -> Result<usize, Refusal> {
    let (source, target) = read_pair(parameters, "")?;
    let lacking = || {
        Refusal::not_found(format!(
            "The glossary has no dictionary from {source} into {target}"
        ))
    };
    record.position(&source, &target).ok_or_else(lacking)
}

fn only_dictionary<T>(dictionaries: &[T]) -> Result<&T, Refusal> {
    match dictionaries {
        [only] => Ok(only),
        all => Err(Refusal::bad(format!(
            "The glossary has {} dictionaries; use /v3/glossaries",
            all.len()
        ))),
    }
}

fn describe(summary: &Summary, version: u8) -> Result<Value, Refusal> {
    let mut described = match version {
        V2 => describe_dictionary(only_dictionary(&summary.dictionaries)?),
        _ => {
            json!({ "dictionaries": Value::from_iter(summary.dictionaries.iter().map(describe_dictionary)) })
        }
    };
    described["glossary_id"] = summary.id.as_str().into();
    described["name"] = summary.name.as_str().into();
    described["creation_time"] = summary.created.as_str().into();
    described["ready"] = true.into();
    Ok(described)
}

fn describe_dictionary(dictionary: &DictionarySummary) -> Value {
    let (source, target) = (dictionary.source.base(), dictionary.target.base());
    json!({ "source_lang": source, "target_lang": target, "entry_count": dictionary.entry_count })
}
