//! `/v2/translate`.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use neroli::Format;
use neroli_hub::Language;
use serde::Serialize;

use super::{options, sources};
use crate::Server;
use crate::admission::Admitted;
use crate::languages::Pair;
use crate::refusal::Refusal;
use crate::reply::Reply;

#[derive(Serialize)]
struct Translation<'a> {
    text: String,
    detected_source_language: String,
    billed_characters: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    model_type_used: Option<&'a str>,
}

pub async fn translate(
    State(server): State<Arc<Server>>,
    mut request: Admitted,
) -> Result<Response, Refusal> {
    let (texts, _) = request
        .parameters
        .take_texts("text", server.limits.text_characters)?;
    let (pair, terms) = options::read_pair_and_terms(&server, &request, options::OF_TEXT).await?;
    let options = options::of_text(&server, &request)?;
    let format = options::format_of_text(&request.parameters)?;
    let (texts, sources) = find_sources(&server, &pair, texts, format).await?;
    let is_lenient =
        format == Format::Xml && request.parameters.text("tag_handling_version")? == Some("v1");

    let model_type_used = request
        .parameters
        .text("model_type")?
        .map(|name| name.trim_start_matches("prefer_"));
    let mut translations = Vec::new();
    let mut by_source: BTreeMap<&Language, Vec<usize>> = BTreeMap::new();
    for (index, (text, source)) in texts.into_iter().zip(&sources).enumerate() {
        if pair.source.is_some() || text.contains(char::is_alphabetic) {
            by_source.entry(source).or_default().push(index);
        }
        let (detected_source_language, billed_characters) =
            (source.base().to_uppercase(), text.chars().count());
        translations.push(Translation {
            text,
            detected_source_language,
            billed_characters,
            model_type_used,
        });
    }

    for (source, indices) in by_source {
        let named = Pair {
            source: Some(source.clone()),
            target: pair.target.clone(),
        };
        let found = server.languages.route(&named, String::new, format).await;
        let (_plan, route) =
            found.map_err(|refusal| blame_detection(refusal, &pair, source, indices[0]))?;
        let Some(route) = route else { continue };
        let options = terms.apply(&options, source, &pair.target)?;
        let texts: Vec<String> = indices
            .iter()
            .map(|&index| std::mem::take(&mut translations[index].text))
            .collect();
        let spare = if is_lenient {
            texts.clone()
        } else {
            Vec::new()
        };
        let (service, mut spare) = (server.languages.0.service(), spare.into_iter());
        let mut tally = server.metrics.texts.start(texts.len());
        let mut responses = service.translate_each(route.clone(), texts, &options);
        for index in indices {
            let mut response = responses
                .next_async()
                .await
                .unwrap_or(Err(neroli::Error::Cancelled));
            // The parser of HTML takes any tags in any order.
            if let (Some(text), Err(neroli::Error::Document { .. })) = (spare.next(), &response) {
                response = service
                    .translate(route.clone(), text, &options.clone().format(Format::Html))
                    .await;
            }
            let response = tally.count(response);
            translations[index].text = response
                .map_err(|error| of_text(error, index))?
                .target
                .into_text();
        }
    }

    server.metrics.count_use(
        &request.caller,
        translations.iter().map(|one| one.billed_characters).sum(),
    );
    let mut reply = Reply::default();
    reply.syntax("{\"translations\":");
    reply.array(translations.into_iter());
    reply.syntax("}");
    Ok(request.reply(reply))
}

async fn find_sources(
    server: &Server,
    pair: &Pair,
    texts: Vec<String>,
    format: Format,
) -> Result<(Vec<String>, Vec<Language>), Refusal> {
    if let Some(source) = &pair.source {
        let sources = vec![source.clone(); texts.len()];
        return Ok((texts, sources));
    }
    let target = pair.target.clone();
    let detect = move |translator: &_| {
        sources::detect(translator, &texts, format, &target).map(|found| (texts, found))
    };
    server.languages.blocking(detect).await
}

fn blame_detection(refusal: Refusal, pair: &Pair, source: &Language, index: usize) -> Refusal {
    if pair.source.is_some() || !refusal.0.is_client_error() {
        return refusal;
    }
    let (cause, number, language) = (refusal.1, index + 1, source.name());
    Refusal::bad(format!(
        "{cause}. Text {number} seems to be {language}; if it is not, give source_lang"
    ))
}

fn of_text(error: neroli::Error, index: usize) -> Refusal {
    match error {
        neroli::Error::Document { .. } => Refusal::invalid(format!("text {}, {error}", index + 1)),
        other => other.into(),
    }
}
