//! Sentences through one model: tokenise, hand to the pool, detokenise.

use std::ops::Range;
use std::sync::Arc;

use neroli_engine::{Hypothesis, Phrase, Search};
use neroli_scheduler::{Dispatcher, Job};

use super::cutting::Cutting;
use crate::Model;
use crate::model::Lexicon;
use crate::precedent::{self, Precedent};
use crate::translation::Translation;

pub(super) struct Input<'a> {
    pub text: &'a str,
    /// Whether its alignment is needed.
    pub aligned: bool,
    /// Whether the log-probabilities of its tokens are needed.
    pub scored: bool,
    /// The language token that it chooses in place of the model's.
    pub target_token: Option<u32>,
    /// How often its translation may say a phrase in a row, unless its own tokens do so more often.
    pub most_repeats: Option<usize>,
    /// Ranges of the text, each with the spellings of what it must be translated as. They need an alignment.
    pub terms: &'a [(Range<usize>, Vec<String>)],
    pub cutting: Cutting,
    /// Whether it does without the shortlist.
    pub needs_whole_vocabulary: bool,
    /// The entries of a memory that steer it. They need scores and an alignment.
    pub precedents: &'a [Arc<Precedent>],
}

/// For each input, its best translations, from one to `count` of them.
pub(super) async fn translate(
    dispatcher: &Dispatcher,
    model: &Model,
    inputs: &[Input<'_>],
    search: Search,
    count: usize,
) -> Vec<Vec<Translation>> {
    let (source, target) = (
        model.parts.source_vocabulary(),
        model.parts.target_vocabulary(),
    );
    let (mut jobs, mut sentences) = (Vec::new(), Vec::new());
    for input in inputs {
        dispatcher.pace(input.text.len()).await;
        let tokens = source.encode(input.text);
        // Sources come already cut to size, but a pivot's middle text may be longer.
        let parts = input
            .cutting
            .parts(input.text, &tokens.boundaries, model.parts.token_limit());
        let prefix = input.target_token.or(model.parts.target_token);
        let most_repeats = |part: &Range<usize>| {
            Some(
                input
                    .most_repeats?
                    .max(neroli_engine::most_repeats(&tokens.ids[part.clone()])),
            )
        };
        jobs.extend(parts.iter().map(|part| {
            Job {
                tokens: prefix
                    .into_iter()
                    .chain(tokens.ids[part.clone()].iter().copied())
                    .chain([source.end_id()])
                    .collect(),
                search: Search {
                    alignments: input.aligned,
                    scores: input.scored,
                    most_repeats: most_repeats(part),
                    shortlist: search.shortlist && !input.needs_whole_vocabulary,
                    ..search
                },
                phrases: phrases(
                    input,
                    &tokens.boundaries[part.start..=part.end],
                    usize::from(prefix.is_some()),
                    target,
                ),
                guide: precedent::guide(
                    input.precedents,
                    input.text,
                    &tokens.boundaries[part.start..=part.end],
                    usize::from(prefix.is_some()),
                ),
            }
        }));
        sentences.push((tiling(tokens.boundaries, input.text), parts));
    }

    let results = dispatcher.run(&model.parts.engine, jobs).await;
    let mut results = results.as_slice();
    let mut translations = Vec::with_capacity(inputs.len());
    for (input, (boundaries, parts)) in inputs.iter().zip(sentences) {
        dispatcher.pace(input.text.len()).await;
        let ranked = results.split_off(..parts.len()).unwrap_or_default();
        let translation = |rank: usize| {
            let hypotheses: Vec<_> = ranked
                .iter()
                .map(|all| &all[rank.min(all.len() - 1)])
                .collect();
            let joined = join(
                &hypotheses,
                &parts,
                target.end_id(),
                Search {
                    alignments: input.aligned,
                    scores: input.scored,
                    ..search
                },
            );
            Translation::decode(input.text, boundaries.clone(), joined, target)
        };
        let available = ranked.iter().map(|all| all.len()).max().unwrap_or(1);
        translations.push((0..count.min(available)).map(translation).collect());
    }
    translations
}

/// Has the model write a given translation of each text, which gives its alignment and the decoder's states.
///
/// There is nothing for a pair that is longer than the model reads at once.
#[cfg(feature = "files")]
pub(super) async fn force(
    dispatcher: &Dispatcher,
    model: &Model,
    pairs: &[[&str; 2]],
) -> Vec<Option<(Translation, neroli_engine::States)>> {
    let (source, target) = (
        model.parts.source_vocabulary(),
        model.parts.target_vocabulary(),
    );
    let limit = model.parts.token_limit();
    let search = Search {
        alignments: true,
        ..Search::GREEDY
    };
    let (mut jobs, mut all_boundaries) = (Vec::new(), Vec::new());
    for &[text, translation] in pairs {
        dispatcher.pace(text.len() + translation.len()).await;
        let (read, written) = (source.encode(text), target.encode(translation));
        if !(1..=limit).contains(&read.ids.len()) || !(1..=2 * limit).contains(&written.ids.len()) {
            all_boundaries.push(None);
            continue;
        }
        let prefix = model.parts.target_token.into_iter();
        jobs.push(Job {
            tokens: prefix.chain(read.ids).chain([source.end_id()]).collect(),
            search,
            phrases: Vec::new(),
            guide: neroli_engine::Guide::Forced(
                written.ids.into_iter().chain([target.end_id()]).collect(),
            ),
        });
        all_boundaries.push(Some([
            tiling(read.boundaries, text),
            tiling(written.boundaries, translation),
        ]));
    }

    let mut results = dispatcher.run(&model.parts.engine, jobs).await.into_iter();
    let mut forced = Vec::with_capacity(pairs.len());
    for (&[_, text], boundaries) in pairs.iter().zip(all_boundaries) {
        forced.push(boundaries.and_then(|[source_boundaries, boundaries]| {
            let hypothesis = &results.next()?[0];
            let columns = source_boundaries.len() - 1;
            let joined = join(
                &[hypothesis],
                std::slice::from_ref(&(0..columns - 1)),
                target.end_id(),
                search,
            );
            let translation = Translation {
                source_boundaries,
                text: text.to_owned(),
                log_probabilities: vec![0.0; boundaries.len() - 1],
                boundaries,
                alignment: crate::Alignment::new(columns, joined.alignments),
                ..Translation::identity("")
            };
            Some((translation, hypothesis.states.clone()))
        }));
    }
    forced
}

/// Makes the `boundaries` of a text's tokens cover all of it, and adds the end token's.
fn tiling(mut boundaries: Vec<usize>, text: &str) -> Vec<usize> {
    boundaries.pop();
    if let Some(first) = boundaries.first_mut() {
        *first = 0;
    }
    boundaries.extend([text.len(); 2]);
    boundaries
}

/// The terms that start among the tokens with these `boundaries`, which come after `skipped` others.
fn phrases(input: &Input, boundaries: &[usize], skipped: usize, target: &Lexicon) -> Vec<Phrase> {
    let mut phrases = Vec::new();
    for (range, spellings) in input.terms {
        if (boundaries[0]..boundaries[boundaries.len() - 1]).contains(&range.start) {
            let first = boundaries.partition_point(|&boundary| boundary <= range.start) - 1;
            let end = boundaries
                .partition_point(|&boundary| boundary < range.end)
                .min(boundaries.len() - 1);
            let spellings = spellings
                .iter()
                .map(|spelling| target.encode(spelling).ids)
                .collect();
            phrases.push(Phrase {
                source: skipped + first..skipped + end,
                spellings,
            });
        }
    }
    phrases
}

/// Joins the translations of a sentence's parts, which had the source tokens `parts`, as if it had been one.
fn join(
    hypotheses: &[&Hypothesis],
    parts: &[Range<usize>],
    end: u32,
    search: Search,
) -> Hypothesis {
    let Some(last) = parts.last() else {
        let (log_probabilities, alignments) = (
            vec![0.0; search.scores.into()],
            vec![1.0; search.alignments.into()],
        );
        return Hypothesis {
            tokens: vec![end],
            log_probabilities,
            alignments,
            ..Hypothesis::default()
        };
    };
    let mut joined = Hypothesis::default();
    // A list that doubled as it grew would take up to twice the room, and leave gaps behind.
    let aligned = hypotheses
        .iter()
        .filter(|hypothesis| !hypothesis.alignments.is_empty());
    let most_rows: usize = aligned.map(|hypothesis| hypothesis.tokens.len()).sum();
    joined.alignments.reserve_exact(most_rows * (last.end + 1));
    for (hypothesis, part) in hypotheses.iter().zip(parts) {
        let kept = hypothesis.tokens.len()
            - usize::from(part != last && hypothesis.tokens.last() == Some(&end));
        joined.tokens.extend(&hypothesis.tokens[..kept]);
        joined
            .log_probabilities
            .extend(hypothesis.log_probabilities.iter().take(kept));
        // Neither a language token nor the end token has text.
        let text_end = hypothesis.coverage.len().saturating_sub(1);
        joined
            .coverage
            .extend(&hypothesis.coverage[text_end.saturating_sub(part.len())..text_end]);
        joined.followed |= hypothesis.followed;
        joined.left_loop |= hypothesis.left_loop;
        joined.score += hypothesis.score / parts.len() as f32;
        for row in hypothesis
            .alignments
            .chunks_exact((hypothesis.alignments.len() / hypothesis.tokens.len()).max(1))
            .take(kept)
        {
            // A language token has no text, so its share goes to the end token.
            let (prefix, row) = row.split_at(row.len() - part.len() - 1);
            let start = joined.alignments.len();
            joined.alignments.resize(start + last.end, 0.0);
            joined.alignments[start..][part.clone()].copy_from_slice(&row[..part.len()]);
            joined.alignments.push(
                prefix
                    .iter()
                    .fold(row[part.len()], |total, share| total + share),
            );
        }
    }
    joined
}
