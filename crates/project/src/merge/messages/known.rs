//! The messages as the output has them now, each with the source that it translates.

use std::collections::{HashMap, HashSet};
use std::mem::take;

use neroli_formats::contents::Message;

use crate::merge::outcome::{Earlier, Redo};
use crate::merge::record::Passage;
use crate::merge::spelling::plain;

pub(super) struct Known {
    pub passage: Passage,
    /// A message that a person has removed or emptied is translated again.
    pub is_present: bool,
}

/// The keys that a person may have added to the output, as further forms of a plural.
pub(super) fn added_keys<'a>(earlier: &'a Earlier, current: &'a [Message]) -> HashSet<&'a str> {
    let recorded_keys = |added: bool| {
        let passages = earlier
            .passages()
            .iter()
            .filter(move |passage| passage.added == added);
        passages.filter_map(|passage| passage.key.as_deref())
    };
    match &earlier.output {
        _ if earlier.redo == Redo::Everything => HashSet::new(),
        None => recorded_keys(true).collect(),
        Some(_) => {
            let from_source: HashSet<&str> = recorded_keys(false).collect();
            current
                .iter()
                .map(|message| message.key.as_str())
                .filter(|key| !from_source.contains(key))
                .collect()
        }
    }
}

/// The recorded ones in their order, and then those that only the output has. `wanted` are the new source's.
pub(super) fn messages(earlier: &Earlier, current: &[Message], wanted: &[Passage]) -> Vec<Known> {
    let mut known = recorded(earlier.passages());
    let Some(output) = &earlier.output else {
        return known;
    };
    let sources: HashMap<_, &str> = wanted
        .iter()
        .map(|it| (it.key.as_deref(), it.source.as_str()))
        .collect();
    let indices: HashMap<_, usize> = known
        .iter()
        .enumerate()
        .map(|(at, it)| (it.passage.key.clone(), at))
        .collect();
    known.iter_mut().for_each(|one| one.is_present = false);
    for message in current {
        let source = sources.get(&Some(message.key.as_str())).copied();
        if message.text.is_empty() && source != Some("") {
            continue;
        }
        let spelling = plain(&output[message.place.clone()]);
        let key = Some(message.key.clone());
        let index = indices.get(&key).copied().unwrap_or_else(|| {
            let source = source.unwrap_or_default().to_owned();
            let passage = Passage {
                key,
                source,
                corrected: true,
                ..Passage::default()
            };
            known.push(Known {
                passage,
                is_present: true,
            });
            known.len() - 1
        });
        let Known {
            passage,
            is_present,
        } = &mut known[index];
        *is_present = true;
        passage.correct(spelling);
        let is_approved = message
            .review
            .as_ref()
            .is_some_and(|review| review.is_approved);
        if is_approved && !passage.approved {
            passage.settle();
        }
        passage.approved = is_approved;
        passage.corrected |= is_approved;
    }
    known
}

/// What is set aside in the markup goes with the next message, or else with one that stands for the file's end.
fn recorded(passages: &[Passage]) -> Vec<Known> {
    let mut known = Vec::new();
    let mut waiting = Vec::new();
    for passage in passages {
        waiting.extend(passage.set_aside.iter().cloned());
        if !passage.markup {
            known.push(Known {
                passage: Passage {
                    set_aside: take(&mut waiting),
                    ..passage.clone()
                },
                is_present: true,
            });
        }
    }
    known.push(Known {
        passage: Passage {
            set_aside: waiting,
            ..Passage::default()
        },
        is_present: false,
    });
    known
}
