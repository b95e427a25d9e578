//! Keeps intact what models damage: protected spans, rare characters, capitals, and the length of short text.
//!
//! A sentence is *masked*, translated, checked, translated again if that may help, and then *restored*.

mod atoms;
mod case;
mod divide;
mod mask;
mod restore;
mod rewrite;
mod typography;
mod wording;
mod words;

use std::ops::Range;

pub(crate) use self::atoms::{Atom, find_atoms, touching};
pub(crate) use self::divide::divide;
use self::mask::{Masked, Style};
pub(crate) use self::restore::Restored;
pub(crate) use self::words::{is_word_character, words};
use crate::pipeline::{Input, Translation, pivot};
use crate::service::Link;
use crate::{Options, RepairKind, Result, Route};

/// How many translations are searched for one that neither loops nor invents.
const CANDIDATES: usize = 6;

/// One sentence to translate.
pub(crate) struct Passage<'a> {
    pub text: &'a str,
    /// Their ranges count from the start of the sentence.
    pub atoms: Vec<Atom>,
    /// Whether marks will be placed in its translation.
    pub has_marks: bool,
    /// The language token that its line starts with, and how many of its own bytes that takes.
    pub target_token: Option<(u32, usize)>,
}

struct Attempt {
    masked: Masked,
    /// Best first.
    ranked: Vec<Translation>,
    repairs: Vec<(RepairKind, Range<usize>)>,
}

/// For each passage, its translations, best first. There is at least one.
pub(crate) async fn translate(
    link: &Link,
    route: &Route,
    passages: &[Passage<'_>],
    options: &Options,
) -> Result<Vec<Vec<Restored>>> {
    let mut attempts = Vec::with_capacity(passages.len());
    for passage in passages {
        link.pace(passage.text.len()).await;
        let masked = Masked::new(passage, route, options.raw);
        attempts.push(Attempt { masked, ranked: Vec::new(), repairs: Vec::new() });
    }
    let first = run(link, route, attempts.iter().map(|attempt| &attempt.masked), options).await?;
    attempts.iter_mut().zip(first).for_each(|(attempt, ranked)| attempt.ranked = ranked);

    for style in [Style::Framed, Style::Numeric] {
        retry_lost_atoms(link, route, passages, &mut attempts, style, options).await?;
    }
    if !options.raw {
        retry_wording(link, route, &mut attempts, options).await?;
    }

    let mut restored = Vec::with_capacity(passages.len());
    for (passage, Attempt { masked, ranked, repairs }) in passages.iter().zip(attempts) {
        link.pace(passage.text.len()).await;
        let restore = |translation| restore::restore(passage.text, &masked, translation, repairs.clone(), options.raw);
        restored.push(ranked.into_iter().map(restore).collect());
    }
    Ok(restored)
}

/// Sends to the model what has words, and passes the rest through.
async fn run<'a>(
    link: &Link,
    route: &Route,
    all: impl Iterator<Item = &'a Masked> + Clone,
    options: &Options,
) -> Result<Vec<Vec<Translation>>> {
    let worded = all.clone().filter(|masked| masked.has_words);
    let inputs: Vec<_> = worded
        .map(|masked| Input {
            text: &masked.text,
            aligned: masked.aligned || options.alignments,
            target_token: masked.target_token,
        })
        .collect();
    let mut translated = pivot::translate(link, route, &inputs, options).await?.into_iter();
    let next = |masked: &Masked| {
        masked
            .has_words
            .then(|| translated.next())
            .flatten()
            .unwrap_or_else(|| vec![Translation::identity(&masked.text)])
    };
    Ok(all.map(next).collect())
}

/// Hides the atoms that did not come back, and keeps the new translation unless it loses more.
async fn retry_lost_atoms(
    link: &Link,
    route: &Route,
    passages: &[Passage<'_>],
    attempts: &mut [Attempt],
    style: Style,
    options: &Options,
) -> Result<()> {
    let mut retries = Vec::new();
    for (index, (passage, attempt)) in passages.iter().zip(&*attempts).enumerate() {
        link.pace(passage.text.len()).await;
        let lost = attempt.masked.lost_atoms(&attempt.ranked[0].text);
        if !lost.is_empty() {
            retries.push((index, attempt.masked.hiding(passage.text, &lost, style), lost));
        }
    }
    let results = run(link, route, retries.iter().map(|(_, masked, _)| masked), options).await?;
    for ((index, masked, lost), ranked) in retries.into_iter().zip(results) {
        if masked.lost_atoms(&ranked[0].text).len() <= lost.len() {
            let attempt = &mut attempts[index];
            attempt.repairs.extend(
                lost.into_iter().map(|atom| (RepairKind::Retranslated, attempt.masked.atoms[atom].range.clone())),
            );
            (attempt.masked, attempt.ranked) = (masked, ranked);
        }
    }
    Ok(())
}

/// Replaces a translation that loops, invents or is empty with the best sound one that a beam finds.
async fn retry_wording(link: &Link, route: &Route, attempts: &mut [Attempt], options: &Options) -> Result<()> {
    let mut faulty = Vec::new();
    for attempt in attempts {
        link.pace(attempt.masked.text.len()).await;
        faulty.extend(wording::needs_search(&attempt.masked.text, &attempt.ranked[0]).map(|fault| (attempt, fault)));
    }
    let wide = options.clone().alternatives(options.alternatives.max(CANDIDATES - 1));
    let results = run(link, route, faulty.iter().map(|(attempt, _)| &attempt.masked), &wide).await?;
    for ((attempt, fault), candidates) in faulty.into_iter().zip(results) {
        let masked = &attempt.masked;
        let lost = |translation: &Translation| masked.lost_atoms(&translation.text).len();
        let allowed = lost(&attempt.ranked[0]);
        let is_sound =
            |candidate: &Translation| wording::is_sound(&masked.text, candidate) && lost(candidate) <= allowed;
        // A beam favours long translations, which is the very fault when a model invents.
        let length =
            |candidate: &Translation| if fault == RepairKind::Invention { candidate.boundaries.len() } else { 0 };
        if let Some(sound) = candidates.into_iter().filter(is_sound).min_by_key(length) {
            attempt.ranked[0] = sound;
            attempt.repairs.push((fault, masked.origins.range(0..masked.text.len())));
        }
    }
    Ok(())
}
