//! Texts in a format: parsed into segments, and rendered again around their translations.

use std::sync::Arc;

use neroli_formats::Document;
use neroli_scheduler::Dispatcher;
use neroli_text::SplitMode;

use super::assembly::{Assembly, Version, annotate};
use super::context::Context;
use super::flow::Flow;
use crate::{
    Alternative, AnnotatedText, Error, Options, Quality, Response, Result, Route, WordLink,
};

/// Texts are parsed in groups of about this size. Those of a group share batches.
const GROUP_BYTES: usize = 512 << 10;

pub(crate) async fn translate_text(
    dispatcher: Dispatcher,
    route: Route,
    text: String,
    options: Options,
) -> Result<Response> {
    let mut only_result = Err(Error::Cancelled);
    let deliver = |result| only_result = result;
    translate_texts(dispatcher, route, vec![text], options, deliver).await?;
    only_result
}

/// Hands each text's response, or the reason why it cannot be read, to `deliver`, in order.
pub(crate) async fn translate_texts(
    dispatcher: Dispatcher,
    route: Route,
    texts: Vec<String>,
    options: Options,
    mut deliver: impl FnMut(Result<Response>) + Send,
) -> Result<()> {
    options.check_columns(options.text_format())?;
    #[cfg(feature = "files")]
    let options = options.for_route(&route)?;
    let context = Context::of_format(dispatcher, &route, &options)
        .with_memory()
        .await?;
    let mode = context.mode;
    let mut bytes_left: usize = texts.iter().map(String::len).sum();
    let mut texts = texts.into_iter().peekable();
    while texts.peek().is_some() {
        let (mut group, mut bytes) = (Vec::new(), 0);
        while let Some(text) = texts.next_if(|_| bytes < GROUP_BYTES) {
            bytes += text.len();
            let (options, route) = (options.clone(), route.clone());
            group.push(
                context
                    .dispatcher
                    .step(text.len(), move || parse(text, &options, mode, &route))
                    .await,
            );
        }
        bytes_left -= bytes;

        let documents: Vec<_> = group
            .iter()
            .flatten()
            .map(|parsed| Arc::clone(&parsed.1))
            .collect();
        let mut flow = Flow::new(
            &context,
            documents
                .iter()
                .map(|document| document.segments())
                .collect(),
            bytes_left,
        );
        for parsed in group {
            deliver(match parsed {
                Ok((source, document)) => {
                    Ok(respond(&context, source, document, flow.next_text().await?).await)
                }
                Err(error) => Err(error),
            });
        }
    }
    Ok(())
}

fn parse(
    source: String,
    options: &Options,
    mode: SplitMode,
    route: &Route,
) -> Result<(String, Arc<Document>)> {
    let model = route.first();
    let is_common_word = |word: &str| {
        model
            .parts
            .source_vocabulary()
            .encode(&word.to_lowercase())
            .ids
            .len()
            == 1
    };
    let mut hints = options.hints(mode);
    hints.languages.source = model.source_language();
    hints.languages.target = route.locale();
    hints.plain_text.is_common_word = Some(&is_common_word);
    match Document::parse_with(&source, options.text_format(), hints) {
        Ok(document) => Ok((source, Arc::new(document))),
        Err(error) => Err(Error::Document {
            line: error.line,
            cause: error.cause,
        }),
    }
}

async fn respond(
    context: &Context<'_>,
    source: String,
    document: Arc<Document>,
    assembly: Assembly,
) -> Response {
    let (bytes, route) = (source.len(), context.route.clone());
    #[cfg(feature = "files")]
    let format = context.options.text_format();
    let work = move || {
        let Assembly {
            mut response,
            versions,
            log_probabilities,
            ..
        } = assembly;
        for (rank, mut version) in versions.into_iter().enumerate() {
            let scores = std::mem::take(&mut version.scores);
            let links = if rank == 0 {
                response.links.as_mut_slice()
            } else {
                &mut []
            };
            let target = render(&document, &source, version, route.locale(), links);
            if rank == 0 {
                response.target = target;
            } else {
                response.alternatives.push(Alternative { target, scores });
            }
        }
        let regression = route.last().parts.regression.as_ref();
        let scored = response.target.sentences().zip(log_probabilities);
        response.quality = scored
            .map(|(sentence, scores)| Quality::estimate(sentence, scores, regression))
            .collect();
        #[cfg(feature = "files")]
        crate::ReviewRow::locate(&mut response.review_rows, &source, format);
        response.source.text = source;
        response
    };
    context.dispatcher.step(bytes, work).await
}

/// Also moves the targets of each sentence's `links` from its segment into the document.
fn render(
    document: &Document,
    source: &str,
    version: Version,
    language: Option<&str>,
    links: &mut [Vec<WordLink>],
) -> AnnotatedText {
    let rendered = document.render(source, &version.segments, language);
    for (sentence, links) in version.sentences.iter().zip(links) {
        for link in links {
            link.target = rendered.maps[sentence.segment].range(link.target.clone());
        }
    }
    let mut target = AnnotatedText::default();
    for sentence in version
        .sentences
        .iter()
        .filter(|sentence| !sentence.boundaries.is_empty())
    {
        let (text, map) = (
            &version.segments[sentence.segment].text,
            &rendered.maps[sentence.segment],
        );
        annotate(&mut target, text, map, sentence.start, &sentence.boundaries);
    }
    target.text = rendered.text;
    target
}
