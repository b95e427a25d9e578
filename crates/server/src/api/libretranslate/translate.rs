//! `/translate` and `/detect`.

use std::sync::Arc;

use axum::extract::State;
use neroli::{Options, Response};

use super::{describe_guess, read_pair_and_terms};
use crate::Server;
use crate::admission::Admitted;
use crate::api::repairs;
use crate::languages::sample;
use crate::refusal::Refusal;
use crate::reply::Reply;

const MOST_ALTERNATIVES: usize = 10;
/// Writing the reply to a longer text would hold up other connections.
const QUICK_BYTES: usize = 16 << 10;

/// One member of the reply, with what has been written of it.
struct Member<'a> {
    name: &'static str,
    write: &'a (dyn Fn(&Response, &mut Reply) + Sync),
    written: Reply,
}

/// Dropping this, as happens when the client leaves, cancels the work.
pub async fn translate(
    State(server): State<Arc<Server>>,
    mut request: Admitted,
) -> Result<axum::response::Response, Refusal> {
    let (texts, is_array) = request
        .parameters
        .take_texts("q", server.limits.text_characters)?;
    let parameters = &request.parameters;
    let format = parameters.text("format")?.unwrap_or("text");
    let format = format
        .parse()
        .map_err(|_| Refusal::unsupported(format, " format"))?;
    let alternatives = parameters
        .parsed::<i64>("alternatives", "a number")?
        .unwrap_or(0)
        .try_into()
        .unwrap_or(0);
    if alternatives > MOST_ALTERNATIVES {
        return Err(Refusal::invalid(format!(
            "alternatives parameter must be <= {MOST_ALTERNATIVES}"
        )));
    }
    let alignments = parameters.switch("alignments", false)?;
    let quality = parameters.switch("quality", false)?;
    let options = Options::new()
        .format(format)
        .text_only(true)
        .alternatives(alternatives)
        .word_links(alignments)
        .quality(quality)
        .shortlist(parameters.switch("shortlist", server.shortlist)?)
        .priority(request.priority(1 + alternatives));
    let (pair, terms) = read_pair_and_terms(&server, &request).await?;
    let (plan, route) = server
        .languages
        .route(&pair, || sample(&texts), format)
        .await?;
    let options = if route.is_some() {
        terms.apply(&options, pair.source_in(&plan), &pair.target)?
    } else {
        options
    };
    let characters = texts.iter().map(|text| text.chars().count()).sum();

    let detected = plan.detected().map(describe_guess);
    let write_detected = |_: &Response, reply: &mut Reply| reply.value(&detected);
    let mut members = Vec::new();
    let mut add = |wanted: bool, name, write| {
        if wanted {
            members.push(Member {
                name,
                write,
                written: Reply::default(),
            });
        }
    };
    add(alignments, "alignments", &write_links);
    add(alternatives > 0, "alternatives", &write_alternatives);
    add(detected.is_some(), "detectedLanguage", &write_detected);
    add(quality, "quality", &write_quality);
    add(
        parameters.switch("repairs", false)?,
        "repairs",
        &write_repairs,
    );
    add(true, "translatedText", &write_text);

    if let Some(route) = route {
        let mut tally = server.metrics.texts.start(texts.len());
        let mut responses = server
            .languages
            .0
            .service()
            .translate_each(route, texts, &options);
        while let Some(response) = responses.next_async().await {
            write_members(&mut members, &tally.count(response)?);
        }
    } else {
        for text in texts {
            write_members(&mut members, &Response::unchanged(text, &options));
        }
    }

    server.metrics.count_use(&request.caller, characters);

    let mut reply = Reply::default();
    let [open, close] = if is_array { ["[", "]"] } else { ["", ""] };
    for (index, member) in members.into_iter().enumerate() {
        reply.syntax(&format!(
            "{}\"{}\":{open}",
            if index == 0 { '{' } else { ',' },
            member.name
        ));
        reply.append(member.written);
        reply.syntax(close);
    }
    reply.syntax("}");
    Ok(request.reply(reply))
}

pub async fn detect(
    State(server): State<Arc<Server>>,
    mut request: Admitted,
) -> Result<axum::response::Response, Refusal> {
    let (texts, _) = request
        .parameters
        .take_texts("q", server.limits.text_characters)?;
    let guess = server.languages.guess(sample(&texts)).await?;
    Ok(request.reply(Reply::of(&[describe_guess(&guess)])))
}

fn write_members(members: &mut [Member], response: &Response) {
    let mut write = || {
        for Member { write, written, .. } in members.iter_mut() {
            written.syntax(if written.is_empty() { "" } else { "," });
            write(response, written);
        }
    };
    if response.source.text().len() <= QUICK_BYTES {
        write()
    } else {
        tokio::task::block_in_place(write)
    }
}

fn write_text(response: &Response, reply: &mut Reply) {
    reply.value(&response.target.text());
}

fn write_links(response: &Response, reply: &mut Reply) {
    reply.array(response.all_word_links().flatten());
}

fn write_quality(response: &Response, reply: &mut Reply) {
    reply.value(&response.quality);
}

fn write_repairs(response: &Response, reply: &mut Reply) {
    reply.array(repairs::doubtful(&response.repairs));
}

fn write_alternatives(response: &Response, reply: &mut Reply) {
    let mut distinct = vec![response.target.text()];
    for text in response
        .alternatives
        .iter()
        .map(|alternative| alternative.target.text())
    {
        if !distinct.contains(&text) {
            distinct.push(text);
        }
    }
    reply.array(distinct[1..].iter());
}
