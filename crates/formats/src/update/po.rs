//! Updates a PO file. The source's entries get the translations that still hold, and what is left empty is filled as
//! in any catalogue.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::record::{Passage, SetAside};
use super::{Earlier, Merged, UpdateError};
use crate::error::DocumentError;
use crate::inline;
use crate::po::entries::{self, Entry, Field, Flags};
use crate::prose::{line_end, lines};

/// An entry's context and its `msgid`s.
type Id = (Option<String>, String);

pub(super) struct Plan {
    corrected: HashSet<Id>,
    set_aside: Vec<SetAside>,
}

struct Message<'a> {
    file: &'a str,
    id: Id,
    /// Decoded, with a line for each form. It is empty if they all are.
    text: String,
    entry: Entry,
}

fn messages(file: &str) -> Result<Vec<Message<'_>>, DocumentError> {
    let decode = |field: &Field| inline::segment(file, field.inlines.iter().copied()).0.text().to_owned();
    let mut messages = Vec::new();
    entries::for_each(file, |entry| {
        let ids: Vec<String> = [&entry.id].into_iter().chain(&entry.plural).map(decode).collect();
        let forms: Vec<String> = entry.forms.iter().map(decode).collect();
        let text = if forms.iter().all(String::is_empty) { String::new() } else { forms.join("\n") };
        messages.push(Message { file, id: (entry.context.as_ref().map(decode), ids.join("\n")), text, entry });
    })?;
    Ok(messages)
}

impl Message<'_> {
    fn whole(&self) -> Range<usize> {
        self.entry.start..self.entry.translation().end
    }

    fn first_keyword(&self) -> usize {
        self.entry.context.as_ref().unwrap_or(&self.entry.id).keyword
    }

    fn comments(&self) -> impl Iterator<Item = &str> {
        lines(&self.file[self.entry.start..self.first_keyword()]).map(|line| line.text).filter(|it| !it.is_empty())
    }

    fn is_fuzzy(&self) -> bool {
        matches!(self.entry.flags, Flags::Fuzzy)
    }

    fn passage(&self) -> Passage {
        let mut passage = Passage { key: self.id.0.clone(), source: self.id.1.clone(), ..Passage::default() };
        passage.set_text(self.text.clone());
        passage
    }

    /// This entry, with the translators' comments of `noted` and the translation of `translated`.
    fn rewritten(&self, noted: &Self, translated: Option<&Self>) -> String {
        let is_note = |line: &&str| !line[1..].starts_with(['.', ':', ',', '|']);
        let flags = self.comments().filter_map(|line| line.strip_prefix("#,")).flat_map(|flags| flags.split(','));
        let fuzzy = translated.is_some_and(Self::is_fuzzy).then_some("fuzzy");
        let flags: Vec<&str> = fuzzy.into_iter().chain(flags.map(str::trim).filter(|flag| *flag != "fuzzy")).collect();
        let flags = Some(format!("#, {}", flags.join(", "))).filter(|_| !flags.is_empty());
        let references = self.comments().filter(|line| line[1..].starts_with(['.', ':']));
        let line_end = line_end(self.file);
        let comments = noted.comments().filter(is_note).chain(references).chain(flags.as_deref());
        let mut text: String = comments.flat_map(|line| [line, line_end]).collect();
        text += &self.file[self.first_keyword()..self.entry.translation().start];
        match translated {
            Some(other) => text + &other.file[other.entry.translation()].replace("\r\n", "\n").replace('\n', line_end),
            None if self.entry.plural.is_some() => text + &format!("msgstr[0] \"\"{line_end}msgstr[1] \"\""),
            None => text + "msgstr \"\"",
        }
    }
}

/// Gives the catalogue to fill.
pub(super) fn plan(source: &str, earlier: &Earlier) -> Result<(String, Plan), UpdateError> {
    let output = earlier.output.as_deref().unwrap_or_default();
    let (wanted, current) = (messages(source)?, messages(output).map_err(UpdateError::Output)?);
    let passages = earlier.record.as_ref().map_or(&[][..], |record| &record.passages);
    let recorded: HashMap<Id, &Passage> =
        passages.iter().map(|one| ((one.key.clone(), one.source.clone()), one)).collect();
    // `msgmerge` makes a fuzzy entry for a new `msgid`, from the translation of a similar one.
    let is_rough = |message: &Message| {
        message.is_fuzzy() && (!recorded.contains_key(&message.id) || message.comments().any(|it| it.starts_with("#|")))
    };
    let is_corrected =
        |message: &Message| recorded.get(&message.id).is_none_or(|it| it.corrected || it.text() != message.text);
    let by_id: HashMap<&Id, &Message> = current.iter().map(|message| (&message.id, message)).collect();
    // With the same entries, the output keeps its own layout.
    let has_same_entries = wanted.iter().map(|message| &message.id).eq(current.iter().map(|message| &message.id));
    let (base, file) = if has_same_entries && !current.is_empty() { (&current, output) } else { (&wanted, source) };

    let (mut merged, mut done) = (String::new(), 0);
    let (mut corrected, mut kept) = (HashSet::new(), HashSet::new());
    for (own, given) in base.iter().zip(&wanted) {
        let noted = by_id.get(&given.id).copied();
        let ours = noted.filter(|it| !it.text.is_empty() && !is_rough(it));
        let theirs = Some(given).filter(|it| !it.text.is_empty() && !it.is_fuzzy());
        let chosen = match ours {
            Some(ours) if is_corrected(ours) => {
                corrected.insert(given.id.clone());
                Some(ours)
            }
            Some(ours) if theirs.is_some_and(|theirs| theirs.text == ours.text) => Some(ours),
            _ => theirs.or(ours.filter(|it| !(earlier.is_stale && it.is_fuzzy()))),
        };
        kept.extend(chosen.map(|message| &*message.text));
        let is_as_it_is = chosen.map_or(own.text.is_empty(), |it| std::ptr::eq(it, own))
            && noted.is_none_or(|it| std::ptr::eq(it, own));
        let new = match noted {
            Some(header) if own.entry.is_header() => {
                output[header.whole()].replace("\r\n", "\n").replace('\n', line_end(file))
            }
            _ if own.entry.is_header() || is_as_it_is => continue,
            _ => own.rewritten(noted.unwrap_or(own), chosen),
        };
        merged.extend([&file[done..own.whole().start], &new]);
        done = own.whole().end;
    }
    merged += &file[done..];
    if !has_same_entries && !source.contains("\n#~") {
        merged += &obsolete_entries(output, line_end(file));
    }

    // What a person wrote is set aside, under the source that it was written for if that is known.
    let machine_made = passages.iter().filter(|passage| !passage.corrected).map(Passage::text);
    kept.extend(machine_made.chain([""]));
    let known = passages
        .iter()
        .filter(|passage| passage.corrected && !by_id.contains_key(&(passage.key.clone(), passage.source.clone())));
    let written = current.iter().chain(&wanted).filter(|message| !message.entry.is_header()).map(Message::passage);
    let mut seen = HashSet::new();
    let mut set_aside: Vec<SetAside> = known.cloned().chain(written).map(|passage| passage.set_aside()).collect();
    set_aside.retain(|one| !kept.contains(&*one.correction) && seen.insert(one.correction.clone()));
    Ok((merged, Plan { corrected, set_aside }))
}

/// Those that `msgmerge` has kept as comments.
fn obsolete_entries(output: &str, line_end: &str) -> String {
    let (mut text, mut last_line) = (String::new(), None);
    for line in lines(output).filter(|line| line.text.starts_with("#~")) {
        let gap = if last_line.replace(line.number) == Some(line.number - 1) { "" } else { line_end };
        text.extend([gap, line.text, line_end]);
    }
    text
}

impl Plan {
    pub fn finish(mut self, text: String) -> Result<Merged, UpdateError> {
        let mut passages = Vec::new();
        for message in messages(&text)?.iter().filter(|message| !message.entry.is_header()) {
            passages.push(Passage { corrected: self.corrected.contains(&message.id), ..message.passage() });
        }
        let in_use: HashSet<&str> = passages.iter().map(Passage::text).collect();
        self.set_aside.retain(|one| !in_use.contains(&*one.correction));
        Ok(Merged { text, passages, set_aside: self.set_aside })
    }
}
