//! Translates sentences with the entries of a memory that are like them, and checks that those changed no fact.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::context::Context;
use super::{attempts, leg};
use crate::guard::{Masked, Passage, Restored};
use crate::memory::{BYTES_PER_ENTRY, Entries};
use crate::precedent::{
    Difference, Doubts, Plain, Precedent, Units, close_entries, find_doubts, followed, omissions,
};
use crate::translation::Translation;
use crate::{MemoryMatch, Origin, RepairKind, Result};

/// As [`attempts::translate`].
pub(super) async fn translate<'a>(
    context: &Context<'a>,
    entries: &Arc<Entries>,
    passages: &[Passage<'a>],
) -> Result<Vec<Vec<Restored>>> {
    // A pivot's second model reads no text that the memory has.
    if passages.is_empty() || context.route.is_pivot() || context.route.first().is_missing() {
        return attempts::translate(context, passages).await;
    }
    let precedents = find_precedents(context, entries, passages).await;
    let mut results = Vec::from_iter(passages.iter().map(|_| Vec::new()));
    let mut tries = Vec::from_iter(precedents.into_iter().enumerate().map(
        |(index, precedents)| Try {
            index,
            precedents,
            is_first: true,
        },
    ));
    while !tries.is_empty() {
        let steered = Context {
            precedents: tries.iter().map(|own| own.precedents.clone()).collect(),
            ..context.clone()
        };
        let texts = Vec::from_iter(tries.iter().map(|own| passages[own.index].clone()));
        let mut doubted = Vec::new();
        for (own, mut ranked) in tries
            .into_iter()
            .zip(attempts::translate(&steered, &texts).await?)
        {
            let (text, best) = (passages[own.index].text, &mut ranked[0]);
            context
                .dispatcher
                .pace(text.len() * own.precedents.len())
                .await;
            // Otherwise the model has written just what it would have alone.
            if !own.precedents.is_empty()
                && (best.translation.followed != 0 || !best.repairs.is_empty())
            {
                if context.options.wants_review_rows() {
                    best.origin = origin(text, &best.translation, entries, &own.precedents);
                }
                doubted.extend(Doubted::find(&own, text, best));
            }
            results[own.index] = ranked;
        }
        tries = settle(context, entries, passages, doubted, &mut results).await?;
    }
    Ok(results)
}

/// A sentence that is to be translated with some entries.
#[derive(Clone)]
struct Try {
    index: usize,
    precedents: Vec<Arc<Precedent>>,
    is_first: bool,
}

/// A try whose result must be compared with what the model says alone.
struct Doubted {
    tried: Try,
    doubts: Doubts,
    close: Vec<Arc<Precedent>>,
    omitted: Vec<Range<usize>>,
}

impl Doubted {
    fn find(tried: &Try, text: &str, result: &Restored) -> Option<Self> {
        let (translation, precedents) = (&result.translation, &tried.precedents);
        let own = Self {
            tried: tried.clone(),
            doubts: find_doubts(text, translation, precedents),
            close: close_entries(text, translation, precedents),
            omitted: omissions::find_omissions(text, translation, precedents),
        };
        let is_clear = own.doubts.is_empty() && own.omitted.is_empty() && own.close.is_empty();
        (!is_clear || count_faults(result) > 0).then_some(own)
    }
}

/// Compares the `doubted` results with the plain translations. One that is worse is tried once more, without the
/// entries that seem to have misled the model, and then gives way to the plain one.
async fn settle(
    context: &Context<'_>,
    entries: &Entries,
    passages: &[Passage<'_>],
    doubted: Vec<Doubted>,
    results: &mut [Vec<Restored>],
) -> Result<Vec<Try>> {
    let mut texts = Vec::from_iter(doubted.iter().map(|own| passages[own.tried.index].clone()));
    for precedent in doubted.iter().flat_map(|own| &own.close) {
        texts.push(Passage::of_entry(
            &entries.get(precedent.entry).source,
            context.options.raw,
        ));
    }
    // That asks for an alignment.
    texts.iter_mut().for_each(|own| own.has_marks = true);
    let mut of_sentences = attempts::translate(context, &texts).await?;
    let mut of_entries = of_sentences.split_off(doubted.len()).into_iter();

    let mut again = Vec::new();
    for (
        Doubted {
            mut tried,
            doubts,
            close,
            omitted,
        },
        plain,
    ) in doubted.into_iter().zip(of_sentences)
    {
        let steered = &results[tried.index][0];
        let mut suspects = Vec::new();
        for (precedent, of_entry) in close.iter().zip(&mut of_entries) {
            let sentence = Plain {
                source: passages[tried.index].text,
                translation: &plain[0].translation,
            };
            let entry = Plain {
                source: &entries.get(precedent.entry).source.text,
                translation: &of_entry[0].translation,
            };
            if precedent.has_misled(&steered.translation.text, &sentence, &entry) {
                suspects.push(precedent.entry);
            }
        }
        if doubts.are_borne_out(&plain[0].translation) {
            suspects.extend(doubts.suspects);
        }
        if omissions::are_real(&omitted, &steered.translation, &plain[0].translation) {
            suspects.extend(followed(&steered.translation, &tried.precedents).map(|own| own.entry));
        }
        if suspects.is_empty() && count_faults(steered) <= count_faults(&plain[0]) {
            continue;
        }
        tried
            .precedents
            .retain(|precedent| !suspects.contains(&precedent.entry));
        results[tried.index] = plain;
        if tried.is_first && !suspects.is_empty() && !tried.precedents.is_empty() {
            again.push(Try {
                is_first: false,
                ..tried
            });
        }
    }
    Ok(again)
}

/// What the guards found and could not mend, or a loop.
fn count_faults(restored: &Restored) -> usize {
    let is_fault = |kind: RepairKind| kind.is_doubtful() || kind == RepairKind::Repetition;
    let is_short = restored.translation.skipped.is_some();
    restored
        .repairs
        .iter()
        .filter(|repair| is_fault(repair.0))
        .count()
        + usize::from(is_short)
}

/// For each passage, those of the similar entries that the model can read.
async fn find_precedents(
    context: &Context<'_>,
    entries: &Arc<Entries>,
    passages: &[Passage<'_>],
) -> Vec<Vec<Arc<Precedent>>> {
    if !entries.has_index() {
        let entries = Arc::clone(entries);
        let work = entries.len() * BYTES_PER_ENTRY;
        context
            .dispatcher
            .step(work, move || _ = entries.index())
            .await;
    }
    let mut similar = Vec::with_capacity(passages.len());
    for passage in passages {
        context.dispatcher.pace(passage.text.len()).await;
        // A language token chooses another language than the memory's.
        let is_translated = passage.stay.is_none()
            && passage.target_token.is_none()
            && passage.text.contains(char::is_alphabetic);
        similar.push(if is_translated {
            entries.index().similar(passage.text)
        } else {
            Vec::new()
        });
    }
    let ready = prepare(context, entries, similar.iter().flatten().copied()).await;
    let of = |numbers: Vec<usize>| {
        numbers
            .iter()
            .filter_map(|entry| ready[entry].clone())
            .collect()
    };
    similar.into_iter().map(of).collect()
}

/// Has the model write those of the `wanted` entries that it has not written lately.
async fn prepare(
    context: &Context<'_>,
    entries: &Entries,
    wanted: impl Iterator<Item = usize>,
) -> BTreeMap<usize, Option<Arc<Precedent>>> {
    let (model, raw) = (context.route.first(), context.options.raw);
    let (mut ready, mut masked) = (BTreeMap::new(), Vec::new());
    for number in wanted {
        if ready.contains_key(&number) {
            continue;
        }
        let known = entries.precedent((model.id(), raw, number));
        if known.is_none() {
            let entry = entries.get(number);
            context.dispatcher.pace(entry.source.text.len()).await;
            match Masked::of_entry(&entry.source, &entry.target, context.route, raw) {
                Some((source, target)) => masked.push((number, source.text, target)),
                None => entries.keep_precedent((model.id(), raw, number), None),
            }
        }
        ready.insert(number, known.flatten());
    }
    let pairs = Vec::from_iter(
        masked
            .iter()
            .map(|(_, source, target)| [source.as_str(), target]),
    );
    let forced = leg::force(&context.dispatcher, model, &pairs).await;
    let unknown = model.parts.target_vocabulary().unknown_id();
    for ((number, source, _), forced) in masked.iter().zip(forced) {
        let precedent = forced.map(|(translation, states)| {
            Arc::new(Precedent::new(
                *number,
                source,
                translation,
                states,
                unknown,
            ))
        });
        entries.keep_precedent((model.id(), raw, *number), precedent.clone());
        ready.insert(*number, precedent);
    }
    ready
}

fn origin(
    sentence: &str,
    translation: &Translation,
    entries: &Entries,
    precedents: &[Arc<Precedent>],
) -> Origin {
    let units = Units::new(sentence);
    let mut matches = Vec::new();
    for precedent in followed(translation, precedents) {
        let entry = entries.get(precedent.entry);
        let difference = Difference::new(&units, &Units::new(&entry.source.text));
        matches.push(MemoryMatch {
            source: entry.source.text.clone(),
            translation: entry.target.text.clone(),
            new_words: difference.new,
            old_words: difference.old,
        });
    }
    if matches.is_empty() {
        Origin::Model
    } else {
        Origin::Steered(matches)
    }
}
