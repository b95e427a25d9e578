//! A request's way from text to response.
//!
//! It is written as one `async` function so that it reads from top to bottom. Workers poll it: it pauses while its
//! sentences are in the pool, and now and then during long work, so that urgent requests get a turn.

mod leg;
mod pivot;
mod translation;

use std::ops::Range;

use neroli_text::{is_line_end, wrap};

use self::leg::Input;
use self::translation::Translation;
use crate::service::Link;
use crate::{Alternative, AnnotatedText, Model, Options, Quality, Response, Result, Route};

pub(crate) async fn run(link: Link, route: Route, text: String, options: Options) -> Result<Response> {
    let ranges = sentences(&link, route.first(), &text, &options).await;
    link.expect_sentences(ranges.len() * if route.is_pivot() { 2 } else { 1 });
    let input = |range: &Range<usize>| Input { text: &text[range.clone()], aligned: options.alignments };
    let mut ranked = pivot::translate(&link, &route, &ranges.iter().map(input).collect::<Vec<_>>(), &options).await?;

    let mut response = Response { target: assemble(&text, &ranges, &ranked, 0, route.last()), ..Response::default() };
    for rank in 1..ranked.iter().map(Vec::len).max().unwrap_or(0) {
        let scores = ranked.iter().map(|translations| at_rank(translations, rank).score).collect();
        response
            .alternatives
            .push(Alternative { target: assemble(&text, &ranges, &ranked, rank, route.last()), scores });
    }
    for ((range, translations), sentence) in ranges.into_iter().zip(&mut ranked).zip(response.target.sentences()) {
        let best = translations.swap_remove(0);
        response.source.push_sentence(range.clone(), tokens(&best.source_boundaries, range.start));
        if options.alignments {
            response.alignments.push(best.alignment);
        }
        if options.quality {
            response.quality.push(Quality::estimate(
                sentence,
                best.log_probabilities,
                route.last().parts.regression.as_ref(),
            ));
        }
    }
    response.source.text = text;
    Ok(response)
}

/// The sentences that have tokens, with over-long ones cut into parts.
async fn sentences(link: &Link, model: &Model, text: &str, options: &Options) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    for range in model.parts.splitter.split(text, options.split.unwrap_or(model.split_mode())) {
        let sentence = &text[range.clone()];
        link.pace(sentence.len()).await;
        let tokens = model.parts.source_vocabulary().encode(sentence);
        for part in wrap(sentence, &tokens, model.parts.token_limit()) {
            let end = tokens.boundaries[part.end];
            let start = end - sentence[tokens.boundaries[part.start]..end].trim_start().len();
            ranges.extend((start < end).then_some(range.start + start..range.start + end));
        }
    }
    ranges
}

fn at_rank(translations: &[Translation], rank: usize) -> &Translation {
    &translations[rank.min(translations.len() - 1)]
}

fn tokens(boundaries: &[usize], offset: usize) -> impl Iterator<Item = Range<usize>> {
    boundaries.windows(2).map(move |pair| offset + pair[0]..offset + pair[1])
}

fn assemble(
    source: &str,
    ranges: &[Range<usize>],
    ranked: &[Vec<Translation>],
    rank: usize,
    model: &Model,
) -> AnnotatedText {
    let mut target = AnnotatedText::default();
    let mut copied = 0;
    for (range, translations) in ranges.iter().zip(ranked) {
        let gap = &source[copied..range.start];
        target.text += if copied == 0 { gap } else { gap_between(gap, model.target_language()) };
        let (translation, start) = (at_rank(translations, rank), target.text.len());
        target.text += &translation.text;
        target.push_sentence(start..target.text.len(), tokens(&translation.boundaries, start));
        copied = range.end;
    }
    target.text += &source[copied..];
    target
}

/// Chinese and Japanese put no space between sentences, and other languages need one.
fn gap_between<'a>(gap: &'a str, language: Option<&str>) -> &'a str {
    let unspaced = language.is_some_and(|code| matches!(code.split(['-', '_']).next(), Some("zh" | "ja")));
    match gap {
        _ if gap.contains(is_line_end) => gap,
        _ if unspaced => gap.trim_matches(' '),
        "" => " ",
        _ => gap,
    }
}
