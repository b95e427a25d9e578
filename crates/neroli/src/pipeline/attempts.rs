//! Translates masked sentences, and again where the guards find a fault that another try may mend.

use super::context::Context;
use super::cutting::Cutting;
use super::leg::Input;
use super::pivot;
use crate::Result;
use crate::guard::{
    Attempt, Contest, Masked, Passage, Restored, Style, has_spelt_number, may_be_contested,
    most_repeats,
};
use crate::translation::Translation;

/// How many translations are searched for one that is not empty and does not invent.
const CANDIDATES: usize = 12;

/// The widths of the searches for one with a glossary's terms. Each is shared by hypotheses at each stage of writing
/// them. Few sentences need the second.
const TERM_BEAMS: [usize; 2] = [4, 16];

/// For each passage, its translations, best first. There is at least one.
pub(super) async fn translate<'a>(
    context: &Context<'a>,
    passages: &[Passage<'a>],
) -> Result<Vec<Vec<Restored>>> {
    let Context {
        dispatcher,
        route,
        options,
        ..
    } = context;
    let mut masks = Vec::with_capacity(passages.len());
    for passage in passages {
        dispatcher.pace(passage.text.len()).await;
        let mut masked = Masked::new(passage, route, options.raw);
        #[cfg(feature = "files")]
        for model in [route.first(), route.last()] {
            if model.is_missing() && (masked.has_words || passage.has_words()) {
                return Err(model.refusal_of(passage.text));
            }
        }
        masked.number = masks.len();
        masked.needs_scores = !options.raw && may_be_contested(passage.text, &masked);
        masks.push(masked);
    }
    let first = run(context, masks.iter().collect(), options.alternatives).await?;
    let mut attempts = Vec::with_capacity(passages.len());
    for ((passage, masked), ranked) in passages.iter().zip(masks).zip(first) {
        attempts.push(Attempt::new(passage.text, masked, ranked));
    }

    attempts.iter_mut().for_each(Attempt::release_verbs);
    for beam in TERM_BEAMS {
        require_terms(context, &mut attempts, beam).await?;
    }
    for style in [Style::Framed, Style::Numeric] {
        retry_lost_atoms(context, &mut attempts, style).await?;
    }
    if !options.raw {
        attempts = try_other_forms(context, attempts).await?;
        retry_in_halves(context, &mut attempts).await?;
        retry_wording(context, &mut attempts).await?;
        retry_spelt_numbers(context, &mut attempts).await?;
    }

    let mut restored = Vec::with_capacity(passages.len());
    for attempt in attempts {
        dispatcher.pace(attempt.len()).await;
        restored.push(attempt.restore(options.raw));
    }
    Ok(restored)
}

/// Gives the best attempt for each sentence, among those in the forms that are worth trying.
async fn try_other_forms<'a>(
    context: &Context<'a>,
    attempts: Vec<Attempt<'a>>,
) -> Result<Vec<Attempt<'a>>> {
    let Context {
        dispatcher,
        route,
        options,
        ..
    } = context;
    let vocabulary = route.first().parts.source_vocabulary();
    let has_shortlist = [route.first(), route.last()]
        .iter()
        .any(|model| model.parts.engine.has_shortlist());
    let mut contests = Vec::with_capacity(attempts.len());
    for attempt in attempts {
        dispatcher.pace(attempt.len()).await;
        contests.push(Contest::new(
            attempt,
            vocabulary,
            has_shortlist && !options.ignores_shortlist,
        ));
    }
    while play_round(context, &mut contests, Contest::next_form).await? {}
    // Each step reads the whole vocabulary once for all of its sentences, so these tries go together.
    play_round(context, &mut contests, Contest::with_whole_vocabulary).await?;
    Ok(contests.into_iter().map(Contest::into_winner).collect())
}

/// Translates the `next` form of each contest that has one, and says whether any had.
async fn play_round<'a>(
    context: &Context<'a>,
    contests: &mut [Contest<'a>],
    next: fn(&mut Contest<'a>) -> Option<Masked>,
) -> Result<bool> {
    let mut open = Vec::new();
    for contest in contests {
        if let Some(masked) = next(contest) {
            context.dispatcher.pace(masked.text.len()).await;
            open.push((contest, masked));
        }
    }
    if open.is_empty() {
        return Ok(false);
    }
    let masks = open.iter().map(|(_, masked)| masked).collect();
    let results = run(context, masks, context.options.alternatives).await?;
    for ((contest, masked), ranked) in open.into_iter().zip(results) {
        context.dispatcher.pace(masked.text.len()).await;
        contest.add(masked, ranked);
    }
    Ok(true)
}

/// A model that passes over a clause of a long sentence seldom does so in a shorter one.
async fn retry_in_halves(context: &Context<'_>, attempts: &mut [Attempt<'_>]) -> Result<()> {
    let mut retries = Vec::new();
    for attempt in attempts {
        if let Some(masked) = attempt.halving() {
            retries.push((attempt, masked));
        }
    }
    let masks = retries.iter().map(|(_, masked)| masked).collect();
    let results = run(context, masks, context.options.alternatives).await?;
    for ((attempt, masked), ranked) in retries.into_iter().zip(results) {
        context.dispatcher.pace(attempt.len()).await;
        attempt.keep_if_fuller(masked, ranked);
    }
    Ok(())
}

/// A model garbles the words of "60 (sixty)", but not those of "sixty (60)".
async fn retry_spelt_numbers(context: &Context<'_>, attempts: &mut [Attempt<'_>]) -> Result<()> {
    let mut retries = Vec::new();
    for attempt in attempts {
        if let Some(masked) = attempt.with_spelt_numbers_first() {
            retries.push((attempt, masked));
        }
    }
    let masks = retries.iter().map(|(_, masked)| masked).collect();
    let results = run(context, masks, 0).await?;
    for ((attempt, _), ranked) in retries.into_iter().zip(results) {
        context.dispatcher.pace(attempt.len()).await;
        attempt.take_spelt_numbers(&ranked[0]);
    }
    Ok(())
}

/// Searches again where the model chose other words for a glossary's terms, now among translations that have them.
async fn require_terms(
    context: &Context<'_>,
    attempts: &mut [Attempt<'_>],
    beam: usize,
) -> Result<()> {
    let lacking: Vec<_> = attempts
        .iter_mut()
        .filter(|attempt| attempt.lacks_term())
        .collect();
    let terms: Vec<_> = lacking
        .iter()
        .map(|attempt| attempt.masked().shown_terms())
        .collect();
    let inputs: Vec<_> = lacking
        .iter()
        .zip(&terms)
        .map(|(attempt, terms)| Input {
            terms,
            precedents: &[],
            ..input(context, attempt.masked())
        })
        .collect();
    let results =
        pivot::translate(context, &inputs, context.options.alternatives.max(beam - 1)).await?;
    for (attempt, candidates) in lacking.into_iter().zip(results) {
        context
            .dispatcher
            .pace(attempt.len() * candidates.len())
            .await;
        attempt.choose_with_terms(candidates);
    }
    Ok(())
}

async fn retry_lost_atoms(
    context: &Context<'_>,
    attempts: &mut [Attempt<'_>],
    style: Style,
) -> Result<()> {
    let mut retries = Vec::new();
    for attempt in attempts {
        context.dispatcher.pace(attempt.len()).await;
        if let Some(masked) = attempt.hiding_lost_atoms(style) {
            retries.push((attempt, masked));
        }
    }
    let masks = retries.iter().map(|(_, masked)| masked).collect();
    let results = run(context, masks, context.options.alternatives).await?;
    for ((attempt, masked), ranked) in retries.into_iter().zip(results) {
        context.dispatcher.pace(attempt.len()).await;
        attempt.keep_unless_worse(masked, ranked);
    }
    Ok(())
}

async fn retry_wording(context: &Context<'_>, attempts: &mut [Attempt<'_>]) -> Result<()> {
    let mut faulty = Vec::new();
    for attempt in attempts {
        context.dispatcher.pace(attempt.len()).await;
        if let Some(fault) = attempt.wording_fault() {
            faulty.push((attempt, fault));
        }
    }
    let masks = faulty.iter().map(|(attempt, _)| attempt.masked()).collect();
    let results = run(
        context,
        masks,
        context.options.alternatives.max(CANDIDATES - 1),
    )
    .await?;
    for ((attempt, fault), candidates) in faulty.into_iter().zip(results) {
        context
            .dispatcher
            .pace(attempt.len() * candidates.len())
            .await;
        attempt.choose_sound(fault, candidates);
    }
    Ok(())
}

/// Sends to the model what has words, and passes the rest through.
async fn run(
    context: &Context<'_>,
    masks: Vec<&Masked>,
    alternatives: usize,
) -> Result<Vec<Vec<Translation>>> {
    let inputs: Vec<_> = masks
        .iter()
        .filter(|masked| masked.has_words)
        .map(|masked| input(context, masked))
        .collect();
    let mut translated = pivot::translate(context, &inputs, alternatives)
        .await?
        .into_iter();
    let mut all = Vec::with_capacity(masks.len());
    for masked in masks {
        let ranked = if masked.has_words {
            translated.next()
        } else {
            None
        };
        all.push(ranked.unwrap_or_else(|| vec![Translation::identity(&masked.text)]));
    }
    Ok(all)
}

fn input<'a>(context: &'a Context<'_>, masked: &'a Masked) -> Input<'a> {
    let precedents = context
        .precedents
        .get(masked.number)
        .map_or(&[][..], Vec::as_slice);
    let is_steered = !precedents.is_empty();
    Input {
        text: &masked.text,
        aligned: masked.aligned || is_steered || context.options.wants_alignment(),
        scored: masked.needs_scores
            || is_steered
            || has_spelt_number(masked)
            || context.options.wants_scores(),
        target_token: masked.target_token,
        most_repeats: if context.options.raw {
            None
        } else {
            most_repeats(&masked.text)
        },
        terms: &[],
        precedents,
        cutting: if masked.needs_halving {
            Cutting::Always
        } else {
            Cutting::of_first_try(context.options.raw)
        },
        needs_whole_vocabulary: masked.needs_whole_vocabulary,
    }
}
