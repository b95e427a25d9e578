//! Updates a file of messages, which are known by their keys. So the output may be sorted or indented in any way.

mod branches;
mod draft;
mod known;
mod remarks;
mod write;

use std::collections::HashMap;

use neroli_formats::contents::{Message, messages, with_plural_forms};
use neroli_formats::{Document, Format, Hints};

use self::draft::Draft;
use super::fate::Fate;
use super::matching::Matching;
use super::outcome::{Earlier, Merged, Redo, Task, UpdateError};
use super::pool::{Need, Pool};
use super::record::{Passage, SetAside};
use super::spelling::{AFTER_KEY, plain};

pub(super) struct MessagesPlan {
    format: Format,
    /// One for each message of the new source.
    passages: Vec<Passage>,
    fates: Vec<Fate>,
    pool: Pool,
    /// The output's messages.
    current: Vec<Message>,
}

/// The index of a message among the record's passages, where markup lies before and after each.
fn home(message: usize) -> usize {
    2 * message + 1
}

/// Also gives the source that is to be translated, which may have gained plural forms, and its document.
pub(super) fn plan(
    source: String,
    format: Format,
    hints: Hints,
    earlier: &Earlier,
    pool: Pool,
) -> Result<(String, Document, MessagesPlan, Vec<Task>), UpdateError> {
    let current = match &earlier.output {
        Some(output) => messages(output, format).map_err(UpdateError::Output)?,
        None => Vec::new(),
    };
    let mut draft = Draft::new(source, format, hints)?;
    let mut added_keys = known::added_keys(earlier, &current);
    let own_keys = draft.keys();
    added_keys.retain(|key| !own_keys.contains(key));
    if !added_keys.is_empty() {
        draft = Draft::new(
            with_plural_forms(&draft.source, format, &added_keys)?,
            format,
            hints,
        )?;
    }
    let passage = |message: &Message| Passage {
        key: Some(message.key.clone()),
        source: plain(&message.text),
        added: added_keys.contains(message.key.as_str()),
        ..Passage::default()
    };
    let passages: Vec<Passage> = draft.messages.iter().map(passage).collect();
    let mut old = known::messages(earlier, &current, &passages);
    let matching = match_messages(&old, &passages);
    for (known, successor) in old.iter_mut().zip(&matching.successors) {
        if let Some(index) = *successor {
            branches::bring_up_to_date(&mut known.passage, &passages[index].source, format, hints);
        }
    }
    let fates = passages.iter().map(|_| Fate::Translate).collect();
    let mut plan = MessagesPlan {
        format,
        passages,
        fates,
        pool,
        current,
    };
    plan.carry_over(&old, &matching, earlier.redo);
    let tasks = plan.tasks(&draft);
    Ok((draft.source, draft.document, plan, tasks))
}

/// Pairs messages by their keys. One whose key is gone is paired with a new one that has its source.
fn match_messages(old: &[known::Known], new: &[Passage]) -> Matching {
    let mut matching = Matching::empty(old.len(), new.len());
    let by_key: HashMap<_, usize> = new
        .iter()
        .enumerate()
        .map(|(index, passage)| (&passage.key, index))
        .collect();
    let mut gone: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, known) in old.iter().enumerate().rev() {
        match by_key.get(&known.passage.key) {
            Some(&successor) => matching.pair(index, successor),
            None if known.passage.corrected && known.is_present => {
                gone.entry(&known.passage.source).or_default().push(index);
            }
            None => {}
        }
    }
    for (successor, passage) in new.iter().enumerate() {
        if matching.predecessors[successor].is_none()
            && let Some(index) = gone.get_mut(passage.source.as_str()).and_then(Vec::pop)
        {
            matching.pair(index, successor);
        }
    }
    matching
}

impl MessagesPlan {
    fn carry_over(&mut self, old: &[known::Known], matching: &Matching, redo: Redo) {
        let mut is_unchanged = vec![false; self.passages.len()];
        let mut lost = Vec::new();
        for ((known, successor), place) in
            old.iter().zip(&matching.successors).zip(matching.places())
        {
            let recorded = &known.passage;
            for correction in &recorded.set_aside {
                self.pool.add_earlier(
                    SetAside {
                        after: AFTER_KEY,
                        ..correction.clone()
                    },
                    home(place),
                );
            }
            match successor.filter(|&index| self.passages[index].source == recorded.source) {
                Some(index) if known.is_present => {
                    self.fates[index] =
                        Fate::of_unchanged(&mut self.passages[index], recorded, redo, AFTER_KEY);
                    is_unchanged[index] = true;
                }
                _ if recorded.corrected && known.is_present => lost.push((recorded, place)),
                _ => {}
            }
        }
        if redo == Redo::Everything {
            return;
        }
        for (recorded, place) in lost {
            self.pool.add(
                SetAside {
                    after: AFTER_KEY,
                    ..recorded.to_set_aside()
                },
                home(place),
            );
        }
        let changed: Vec<usize> = (0..self.passages.len())
            .filter(|&index| !is_unchanged[index])
            .collect();
        let need = |&index: &usize| {
            let Passage { key, source, .. } = &self.passages[index];
            Need {
                home: home(index),
                key: key.as_deref(),
                source,
                is_markup: false,
                after: AFTER_KEY,
            }
        };
        let claims = self
            .pool
            .claim(&changed.iter().map(need).collect::<Vec<_>>());
        for (index, claim) in changed.into_iter().zip(claims) {
            self.fates[index] = Fate::of_claim(&mut self.passages[index], claim);
        }
    }

    fn tasks(&self, draft: &Draft) -> Vec<Task> {
        let task = |offset: usize| {
            let message = draft
                .messages
                .partition_point(|message| message.place.start <= offset)
                .checked_sub(1);
            if message.is_some_and(|index| !self.fates[index].needs_machine()) {
                Task::Skip
            } else {
                Task::Translate
            }
        };
        draft
            .rendered
            .places
            .iter()
            .map(|place| task(place.start()))
            .collect()
    }

    pub fn finish(mut self, rendered: &str, earlier: &Earlier) -> Result<Merged, UpdateError> {
        let has_translated = self.fates.iter().any(Fate::needs_machine);
        let places = messages(rendered, self.format)?;
        let by_key: HashMap<&str, &Message> = places
            .iter()
            .map(|message| (message.key.as_str(), message))
            .collect();
        let mut written = Vec::new();
        for (mut passage, fate) in self.passages.into_iter().zip(self.fates) {
            let Some(&message) = passage.key.as_deref().and_then(|key| by_key.get(key)) else {
                continue;
            };
            fate.complete(
                &mut passage,
                plain(&rendered[message.place.clone()]),
                &mut self.pool,
            );
            written.push((passage, message));
        }
        let (mut text, mut passages) = write::write(rendered, written);

        if let Some(output) = &earlier.output {
            let has_same_source =
                earlier.record.is_none() || write::has_same_source(&passages, earlier.passages());
            let lacks_message = self.current.len() < places.len();
            if has_same_source && !has_translated && !lacks_message {
                // With nothing to change, a person's order, indents and further keys stay.
                text.clone_from(output);
                self.pool.keep_in_output();
            } else {
                let known_markup = earlier
                    .passages()
                    .iter()
                    .chain(&passages)
                    .filter(|passage| passage.markup);
                let found = remarks::find(output, &self.current, known_markup);
                // A value that a person spelt for another place, or at another indent, may not fit.
                let (with_remarks, left_out) =
                    remarks::insert(text, self.format, found).map_err(UpdateError::Output)?;
                text = with_remarks;
                left_out
                    .into_iter()
                    .for_each(|remark| self.pool.add(SetAside::addition(&remark), 0));
            }
        }
        let set_aside = self.pool.set_aside(&mut passages);
        Ok(Merged {
            text,
            passages,
            set_aside,
            notes: Vec::new(),
        })
    }
}
