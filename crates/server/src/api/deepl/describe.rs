//! Languages and usage.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use neroli_hub::Language;
use serde_json::{Value, json};

use super::options::choose;
use crate::Server;
use crate::admission::Admitted;
use crate::refusal::Refusal;

/// What DeepL reports where there is no limit.
const NO_LIMIT: u64 = 1_000_000_000_000;

/// The clients refuse bare `EN` and `PT` as targets. One model serves both regions.
const REGIONS: [(&str, [(&str, &str); 2]); 2] = [
    (
        "en",
        [
            ("en-GB", "English (British)"),
            ("en-US", "English (American)"),
        ],
    ),
    (
        "pt",
        [
            ("pt-BR", "Portuguese (Brazilian)"),
            ("pt-PT", "Portuguese (European)"),
        ],
    ),
];

/// Names by their codes.
#[derive(Default)]
struct Offer {
    sources: BTreeMap<String, String>,
    targets: BTreeMap<String, String>,
    /// Without regions or scripts.
    pairs: BTreeSet<(String, String)>,
}

async fn offer(server: &Server) -> Result<Offer, Refusal> {
    let base_name = |language: &Language| {
        if language.base() == "zh" {
            "Chinese"
        } else {
            language.name()
        }
        .to_owned()
    };
    let mut offer = Offer::default();
    for (source, targets) in server.languages.pairs().await? {
        for target in targets
            .iter()
            .filter(|target| target.base() != source.base())
        {
            offer
                .sources
                .entry(source.base().to_owned())
                .or_insert_with(|| base_name(&source));
            offer
                .pairs
                .insert((source.base().to_owned(), target.base().to_owned()));
            match REGIONS.iter().find(|(base, _)| *base == target.base()) {
                Some((_, regions)) => offer
                    .targets
                    .extend(regions.map(|(code, name)| (code.to_owned(), name.to_owned()))),
                None => drop(
                    offer
                        .targets
                        .insert(target.code().to_owned(), target.name().to_owned()),
                ),
            }
            if target.code() == "zh-Hans" {
                offer.targets.insert("zh".to_owned(), base_name(target));
            }
        }
    }
    Ok(offer)
}

pub async fn languages(
    State(server): State<Arc<Server>>,
    request: Admitted,
) -> Result<Json<Value>, Refusal> {
    let of_targets = choose(
        &request.parameters,
        "type",
        &[("source", false), ("target", true)],
    )?
    .unwrap_or(false);
    let offer = offer(&server).await?;
    let describe = |(code, name): (String, String)| {
        let mut language = json!({ "language": code.to_uppercase(), "name": name });
        if of_targets {
            language["supports_formality"] = false.into();
        }
        language
    };
    Ok(Json(
        if of_targets {
            offer.targets
        } else {
            offer.sources
        }
        .into_iter()
        .map(describe)
        .collect(),
    ))
}

pub async fn languages_v3(
    State(server): State<Arc<Server>>,
    request: Admitted,
) -> Result<Json<Value>, Refusal> {
    let resources = [
        ("translate_text", false),
        ("translate_document", false),
        ("glossary", true),
    ];
    let of_glossaries = choose(&request.parameters, "resource", &resources)?.unwrap_or(false);
    let Offer {
        sources,
        mut targets,
        pairs,
    } = offer(&server).await?;
    if of_glossaries {
        let name = |code: &str| {
            code.parse().map_or(code.to_owned(), |language: Language| {
                language.name().to_owned()
            })
        };
        targets = pairs
            .into_iter()
            .map(|(_, target)| (target.clone(), name(&target)))
            .collect();
    }
    let all: BTreeMap<&String, &String> = targets.iter().chain(&sources).collect();
    let describe = |(code, name): (&String, &String)| {
        json!({
            "lang": code,
            "name": name,
            "usable_as_source": sources.contains_key(code),
            "usable_as_target": targets.contains_key(code),
            "status": "stable",
            "features": { "glossary": { "status": "stable" }, "tag_handling": { "status": "stable" } },
        })
    };
    Ok(Json(all.into_iter().map(describe).collect()))
}

pub async fn glossary_pairs(
    State(server): State<Arc<Server>>,
    _: Admitted,
) -> Result<Json<Value>, Refusal> {
    let pairs = offer(&server).await?.pairs.into_iter();
    let pairs: Value = pairs
        .map(|(source, target)| json!({ "source_lang": source, "target_lang": target }))
        .collect();
    Ok(Json(json!({ "supported_languages": pairs })))
}

pub async fn usage(State(server): State<Arc<Server>>, request: Admitted) -> Json<Value> {
    Json(
        json!({ "character_count": server.metrics.characters_of(&request.caller), "character_limit": NO_LIMIT }),
    )
}
