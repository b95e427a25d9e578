//! A request's way from document to response: segments, sentences, translations, and back.
//!
//! It is written as one `async` function so that it reads from top to bottom. Workers poll it: it pauses while its
//! sentences are in the pool, and now and then during long work, so that urgent requests get a turn.

mod assemble;
mod leg;
mod marks;
pub(crate) mod pivot;
mod sentences;
mod translation;

use neroli_formats::{Document, Format};
use neroli_text::SplitMode;

use self::assemble::{annotate, assemble};
pub(crate) use self::leg::Input;
pub(crate) use self::translation::Translation;
use crate::service::Link;
use crate::{Alternative, Error, Options, Quality, Repair, Response, Result, Route, guard};

pub(crate) async fn run(link: Link, route: Route, text: String, options: Options) -> Result<Response> {
    let document = Document::parse(&text, options.format)
        .map_err(|error| Error::Document { line: error.line, cause: error.cause.to_string() })?;
    let mode = match options.format {
        Format::Text => options.split.unwrap_or(route.first().split_mode()),
        _ => SplitMode::Paragraph,
    };
    let (mut places, mut passages) = (Vec::new(), Vec::new());
    for segment in document.segments() {
        let (own_places, own_passages): (Vec<_>, Vec<_>) =
            sentences::find(&link, segment, route.first(), mode, &options).await.into_iter().unzip();
        places.push(own_places);
        passages.extend(own_passages);
    }
    link.expect_sentences(passages.len() * if route.is_pivot() { 2 } else { 1 });
    let ranked = guard::translate(&link, &route, &passages, &options).await?;

    let mut response = Response::default();
    for rank in 0..ranked.iter().map(Vec::len).max().unwrap_or(1) {
        let chosen: Vec<_> = ranked.iter().map(|all| &all[rank.min(all.len() - 1)]).collect();
        let target = assemble(&link, (&document, &text), &places, &chosen, route.last().target_language()).await;
        match rank {
            0 => response.target = target,
            _ => response
                .alternatives
                .push(Alternative { target, scores: chosen.iter().map(|one| one.translation.score).collect() }),
        }
    }

    let located = document
        .segments()
        .iter()
        .zip(&places)
        .flat_map(|(segment, places)| places.iter().map(move |place| (segment, place.text.start)));
    for (sentence, (((segment, start), mut all), target)) in
        located.zip(ranked).zip(response.target.sentences()).enumerate()
    {
        let guard::Restored { translation, repairs, .. } = all.swap_remove(0);
        let origins = segment.origins();
        annotate(&mut response.source, segment.text(), origins, start, &translation.source_boundaries);
        let repair = |(kind, range): (_, std::ops::Range<usize>)| Repair {
            kind,
            sentence,
            range: origins.range(start + range.start..start + range.end),
        };
        response.repairs.extend(repairs.into_iter().map(repair));
        if options.alignments {
            response.alignments.push(translation.alignment);
        }
        if options.quality {
            response.quality.push(Quality::estimate(
                target,
                translation.log_probabilities,
                route.last().parts.regression.as_ref(),
            ));
        }
    }
    response.source.text = text;
    Ok(response)
}
