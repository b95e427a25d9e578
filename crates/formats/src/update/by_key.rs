//! Updates a file of messages, which are known by their keys. So the output may be sorted or indented in any way.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use neroli_text::ATOM;

use super::record::{Passage, SetAside};
use super::{Earlier, Merged, UpdateError, plain, with_line_end};
use crate::catalogues::{Entry, translations};
use crate::error::DocumentError;
use crate::{Format, Rendered};

pub(super) struct Plan {
    /// One for each message. Those that are not kept have only their sources yet.
    passages: Vec<Passage>,
    is_kept: Vec<bool>,
    set_aside: Vec<SetAside>,
    /// The output's messages.
    current: Vec<Message>,
}

struct Message {
    key: String,
    /// Decoded.
    text: String,
    place: Range<usize>,
}

fn messages(file: &str, format: Format) -> Result<Vec<Message>, DocumentError> {
    let mut counts: HashMap<String, usize> = HashMap::new();
    let message = |Entry { key, value, whole_value, .. }| {
        let count = counts.entry(String::clone(&key)).and_modify(|count| *count += 1).or_insert(1);
        let mut text = String::new();
        for (at, character) in value.text.text().char_indices() {
            match character {
                ATOM => text += &file[value.text.origins().range(at..at + ATOM.len_utf8())],
                _ => text.push(character),
            }
        }
        Message { key: if *count > 1 { format!("{key}#{count}") } else { key }, text: plain(&text), place: whole_value }
    };
    Ok(translations(file, format)?.into_iter().map(message).collect())
}

/// `draft` is the file as it is rendered without any translation, so it has the target's keys and the source's texts.
pub(super) fn plan(
    draft: &Rendered,
    format: Format,
    earlier: &Earlier,
    kept: &mut [Option<bool>],
) -> Result<Plan, UpdateError> {
    let (wanted, output) = (messages(&draft.text, format)?, earlier.output.as_deref().unwrap_or_default());
    let current =
        if output.trim().is_empty() { Vec::new() } else { messages(output, format).map_err(UpdateError::Output)? };
    let mut old = known_messages(earlier, &current, &wanted);
    let passage = |message: &Message| Passage {
        key: Some(message.key.clone()),
        source: message.text.clone(),
        ..Passage::default()
    };
    let mut passages: Vec<Passage> = wanted.iter().map(passage).collect();
    let mut is_kept = vec![false; passages.len()];

    let mut by_key: HashMap<_, usize> = old.iter().enumerate().map(|(index, one)| (one.key.clone(), index)).collect();
    by_key.retain(|_, index| old[*index].corrected || !earlier.is_stale);
    let mut is_used = vec![false; old.len()];
    for (passage, is_kept) in passages.iter_mut().zip(&mut is_kept) {
        if let Some(&index) = by_key.get(&passage.key).filter(|&&index| old[index].source == passage.source) {
            (*passage, *is_kept, is_used[index]) = (old[index].clone(), true, true);
        }
    }
    // A key may be renamed, and a source may come back.
    let keys: HashSet<&str> = wanted.iter().map(|message| &*message.key).collect();
    let is_gone =
        |index: &usize| old[*index].corrected && old[*index].key.as_deref().is_some_and(|key| !keys.contains(key));
    let mut renamed: HashMap<&str, usize> =
        (0..old.len()).filter(is_gone).map(|index| (&*old[index].source, index)).collect();
    let set_aside = earlier.record.iter().flat_map(|record| &record.set_aside);
    let restored: HashMap<_, _> =
        set_aside.map(|one| ((one.key.clone(), one.source.clone()), &*one.correction)).collect();
    for (passage, is_kept) in passages.iter_mut().zip(&mut is_kept).filter(|(_, is_kept)| !**is_kept) {
        let moved =
            || renamed.remove(&*passage.source).inspect(|&index| is_used[index] = true).map(|index| old[index].text());
        if let Some(text) = restored.get(&(passage.key.clone(), passage.source.clone())).copied().or_else(moved) {
            passage.set_text(text.to_owned());
            (passage.corrected, *is_kept) = (true, true);
        }
    }
    let mut is_used = is_used.into_iter();
    old.retain(|one| is_used.next() == Some(false) && one.corrected);

    for (place, kept) in draft.places.iter().zip(kept) {
        let message = wanted.partition_point(|message| message.place.start <= place.start()).checked_sub(1);
        *kept = message.is_some_and(|index| is_kept[index]).then_some(false);
    }
    Ok(Plan { passages, is_kept, set_aside: old.iter().map(Passage::set_aside).collect(), current })
}

/// The messages as the output has them now, each with the source that it translates. One that a person has removed or
/// emptied is left out, and so translated again.
fn known_messages(earlier: &Earlier, current: &[Message], wanted: &[Message]) -> Vec<Passage> {
    let recorded = earlier.record.iter().flat_map(|record| &record.passages).filter(|passage| !passage.markup);
    let Some(output) = &earlier.output else { return recorded.cloned().collect() };
    let recorded: HashMap<&str, &Passage> = recorded.filter_map(|one| Some((one.key.as_deref()?, one))).collect();
    let sources: HashMap<&str, &str> = wanted.iter().map(|message| (&*message.key, &*message.text)).collect();
    let mut known = Vec::new();
    for message in current {
        let (spelling, source) = (plain(&output[message.place.clone()]), sources.get(&*message.key).copied());
        let mut passage = match recorded.get(&*message.key) {
            _ if message.text.is_empty() && source != Some("") => continue,
            Some(&passage) => passage.clone(),
            // Some tools fill a gap with the source's text.
            None if source == Some(&message.text) => continue,
            None => {
                let source = source.unwrap_or_default().to_owned();
                Passage { key: Some(message.key.clone()), source, corrected: true, ..Passage::default() }
            }
        };
        passage.corrected |= passage.text() != spelling;
        passage.set_text(spelling);
        known.push(passage);
    }
    known
}

impl Plan {
    pub fn finish(
        mut self,
        rendered: &str,
        format: Format,
        line_end: &str,
        earlier: &Earlier,
    ) -> Result<Merged, UpdateError> {
        let (mut merged, mut done) = (Merged::default(), 0);
        let add_markup = |merged: &mut Merged, markup: &str| {
            merged.text += markup;
            merged.passages.push(Passage { markup: true, source: plain(markup), ..Passage::default() });
        };
        let mut planned: HashMap<_, _> = self
            .passages
            .drain(..)
            .zip(&self.is_kept)
            .map(|(one, &is_kept)| (one.key.clone(), (one, is_kept)))
            .collect();
        for message in messages(rendered, format)? {
            let Some((mut passage, is_kept)) = planned.remove(&Some(message.key)) else { continue };
            add_markup(&mut merged, &rendered[done..message.place.start]);
            done = message.place.end;
            if is_kept {
                merged.text += &with_line_end(passage.text(), line_end);
            } else {
                merged.text += &rendered[message.place.clone()];
                passage.set_text(plain(&rendered[message.place]));
            }
            merged.passages.push(passage);
        }
        add_markup(&mut merged, &rendered[done..]);

        let Some(output) = &earlier.output else { return Ok(merged) };
        let recorded = earlier.record.as_ref().map_or(&[][..], |record| &record.passages);
        let has_same_sources = recorded
            .iter()
            .map(|one| (&one.key, &one.source))
            .eq(merged.passages.iter().map(|one| (&one.key, &one.source)));
        if has_same_sources && self.is_kept.iter().all(|&is_kept| is_kept) {
            return Ok(Merged { text: output.clone(), ..merged });
        }
        // A value that a person spelt for another place, or at another indent, may not fit.
        messages(&merged.text, format).map_err(UpdateError::Output)?;
        self.set_aside.extend(added_lines(output, &self.current, recorded.iter().chain(&merged.passages)));
        Ok(Merged { set_aside: self.set_aside, ..merged })
    }
}

/// The lines between the messages of the `output`, such as comments, that came from no source.
fn added_lines<'a>(output: &str, messages: &[Message], known: impl Iterator<Item = &'a Passage>) -> Vec<SetAside> {
    fn bare(line: &str) -> &str {
        line.trim_matches(|sign: char| sign.is_whitespace() || ",\u{FEFF}".contains(sign))
    }
    let known: HashSet<&str> = known.filter(|one| one.markup).flat_map(|one| one.source.lines().map(bare)).collect();
    let (mut added, mut done) = (Vec::new(), 0);
    for place in messages.iter().map(|message| message.place.clone()).chain(std::iter::once(output.len()..output.len()))
    {
        let markup = &output[done.min(place.start)..place.start];
        // Its last line is a message's key.
        let markup = if place.is_empty() { markup } else { markup.rsplit_once('\n').map_or("", |(lines, _)| lines) };
        let lines =
            markup.lines().map(bare).filter(|line| line.contains(char::is_alphanumeric) && !known.contains(line));
        added.extend(lines.map(|line| SetAside { key: None, source: String::new(), correction: line.to_owned() }));
        done = place.end;
    }
    added
}
