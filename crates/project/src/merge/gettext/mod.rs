//! Updates a PO file. The source's entries get the translations that still hold, and what is left empty is filled as
//! in any catalogue.

mod entry;

use std::collections::{HashMap, HashSet};

use neroli_formats::contents::line_end;

use self::entry::{Entry, Id, entries, id_of, obsolete_entries};
use super::outcome::{Earlier, Merged, Redo, UpdateError};
use super::record::{Passage, SetAside};
use super::spelling::with_line_end;

pub(super) struct GettextPlan {
    corrected: HashSet<Id>,
    /// The entries that the record does not have.
    new_ids: HashSet<Id>,
    /// Whether a person has changed the header.
    is_header_corrected: bool,
    /// In the record's order.
    set_aside: Vec<Waiting>,
}

/// A correction that the catalogue has no entry for.
struct Waiting {
    correction: SetAside,
    /// The entry that it is stored before. With none, it is stored at the end.
    home: Option<Id>,
    /// Whether it was in the output until now.
    is_new: bool,
}

/// The three versions of a catalogue, each by its ids.
struct Versions<'a> {
    recorded: HashMap<Id, &'a Passage>,
    current: HashMap<&'a Id, &'a Entry<'a>>,
    wanted: HashMap<&'a Id, &'a Entry<'a>>,
    earlier: &'a Earlier,
}

fn by_id<'a>(entries: &'a [Entry<'a>]) -> HashMap<&'a Id, &'a Entry<'a>> {
    entries.iter().map(|entry| (&entry.id, entry)).collect()
}

fn recorded_by_id(passages: &[Passage]) -> HashMap<Id, &Passage> {
    passages
        .iter()
        .filter(|passage| !passage.markup)
        .map(|passage| (id_of(passage), passage))
        .collect()
}

/// Gives the catalogue to fill.
pub(super) fn plan(source: &str, earlier: &Earlier) -> Result<(String, GettextPlan), UpdateError> {
    let output = earlier.output.as_deref().unwrap_or_default();
    let current = entries(output).map_err(UpdateError::Output)?;
    let source: &str = &with_header(source, &current, earlier)?;
    let wanted = entries(source)?;
    let recorded = recorded_by_id(earlier.passages());
    let versions = Versions {
        recorded,
        current: by_id(&current),
        wanted: by_id(&wanted),
        earlier,
    };
    let mut plan = GettextPlan {
        corrected: HashSet::new(),
        new_ids: wanted
            .iter()
            .map(|entry| entry.id.clone())
            .filter(|id| !versions.recorded.contains_key(id))
            .collect(),
        is_header_corrected: current
            .iter()
            .any(|entry| is_corrected_header(entry, earlier.passages())),
        set_aside: versions.without_a_place(&current),
    };
    let mut obsolete = obsolete_entries(output);
    let mut spare: HashMap<Id, String> = HashMap::new();
    if earlier.redo != Redo::Everything {
        spare.extend(
            obsolete
                .iter()
                .filter_map(|one| Some((one.id.clone()?, one.revived.clone()))),
        );
        for Waiting { correction, .. } in &plan.set_aside {
            let id = (correction.key.clone(), correction.source.clone());
            if let Some(entry) = versions.wanted.get(&id) {
                spare.insert(id, entry.spell_correction(correction));
            }
        }
    }

    // With the same entries, the output keeps its own layout.
    let has_same_entries = wanted
        .iter()
        .map(|entry| &entry.id)
        .eq(current.iter().map(|entry| &entry.id));
    let (base, file) = if has_same_entries && !current.is_empty() {
        (&current, output)
    } else {
        (&wanted, source)
    };
    let line_end = line_end(file);
    let mut catalogue = String::new();
    let mut done = 0;
    for (own, given) in base.iter().zip(&wanted) {
        let returned = spare
            .get(&given.id)
            .and_then(|spelling| entries(spelling).ok()?.pop());
        let returned = returned.filter(|entry| !entry.text.is_empty() && !entry.has_previous_id());
        if let Some(new) = plan.merge_entry(own, given, returned.as_ref(), &versions, line_end) {
            catalogue += &file[done..own.place().start];
            catalogue += &new;
            done = own.place().end;
        }
    }
    catalogue += &file[done..];
    if !has_same_entries && !source.contains("\n#~") {
        // `msgfmt` refuses an entry that is both in use and obsolete.
        obsolete.retain(|one| {
            one.id
                .as_ref()
                .is_none_or(|id| !versions.wanted.contains_key(id))
        });
        for one in obsolete {
            catalogue += &with_line_end(&format!("\n{}\n", one.spelling), line_end);
        }
    }
    Ok((catalogue, plan))
}

/// A catalogue's header is about the translation, so the `source` gives one only if there is none yet.
fn with_header(source: &str, current: &[Entry], earlier: &Earlier) -> Result<String, UpdateError> {
    let own = entries(source)?
        .iter()
        .find(|entry| entry.parts.is_header)
        .map(Entry::place);
    let recorded = recorded_header(earlier.passages()).filter(|_| earlier.redo != Redo::Everything);
    let in_output = current
        .iter()
        .find(|entry| entry.parts.is_header)
        .map(Entry::spelling);
    let Some(header) = in_output.or(recorded.map(|header| header.text().to_owned())) else {
        return Ok(source.to_owned());
    };
    let start = neroli_text::start_of_text(source);
    let (place, gap) = own.map_or((start..start, "\n\n"), |place| (place, ""));
    let header = with_line_end(&(header + gap), line_end(source));
    Ok([&source[..place.start], &header, &source[place.end..]].concat())
}

/// Records of version 1 do not have it.
fn recorded_header(passages: &[Passage]) -> Option<&Passage> {
    passages
        .first()
        .filter(|first| first.markup && first.translation.is_some())
}

impl Versions<'_> {
    /// `msgmerge` makes a fuzzy entry for a new `msgid`, from the translation of a similar one. With no record, only
    /// its comment tells that from a person's draft.
    fn is_rough(&self, entry: &Entry) -> bool {
        let may_be_rough = self.earlier.record.is_some() || entry.has_previous_id();
        entry.parts.is_fuzzy && may_be_rough && !self.recorded.contains_key(&entry.id)
    }

    /// Whether a person wrote its translation, or has approved it since the last update.
    fn is_corrected(&self, entry: &Entry) -> bool {
        is_corrected(entry, self.recorded.get(&entry.id).copied())
    }

    /// What was set aside earlier, and then what a person wrote and the new catalogue may not have.
    fn without_a_place(&self, current: &[Entry]) -> Vec<Waiting> {
        let mut waiting = Vec::new();
        let mut homeless = 0;
        for passage in self.earlier.passages() {
            let id = id_of(passage);
            let entry = self.current.get(&id).filter(|_| !passage.markup);
            let is_dealt_with = entry.is_some_and(|it| {
                !passage.corrected && !self.is_rough(it) && self.is_corrected(it)
            });
            for correction in &passage.set_aside {
                let correction = SetAside {
                    settled: correction.settled || is_dealt_with,
                    ..correction.clone()
                };
                waiting.push(Waiting {
                    correction,
                    home: None,
                    is_new: false,
                });
            }
            let correction = match entry {
                _ if self.earlier.redo == Redo::Everything => None,
                Some(entry) if self.is_persons_work(entry) => {
                    Some(entry.passage(true).to_set_aside())
                }
                // One that a person has removed or emptied is translated again.
                _ if self.earlier.output.is_some() && self.wanted.contains_key(&id) => None,
                None if passage.corrected && !passage.markup => Some(passage.to_set_aside()),
                _ => None,
            };
            waiting.extend(correction.map(|correction| Waiting {
                correction,
                home: None,
                is_new: true,
            }));
            if !passage.markup && self.wanted.contains_key(&id) {
                waiting[homeless..]
                    .iter_mut()
                    .for_each(|one| one.home = Some(id.clone()));
                homeless = waiting.len();
            }
        }
        // A rough match holds a copy of another entry's translation, unless a person has changed it since.
        let mut known: HashSet<&str> = self
            .recorded
            .values()
            .map(|passage| passage.text())
            .collect();
        known.extend(
            current
                .iter()
                .filter(|entry| !self.is_rough(entry))
                .map(|entry| entry.text.as_str()),
        );
        for entry in current
            .iter()
            .filter(|entry| !entry.parts.is_header && !entry.text.is_empty())
        {
            let is_rough = self.is_rough(entry);
            if (is_rough && !known.contains(entry.text.as_str()))
                || (!is_rough && !self.recorded.contains_key(&entry.id))
            {
                let home = Some(entry.id.clone());
                waiting.push(Waiting {
                    correction: entry.passage(true).to_set_aside(),
                    home,
                    is_new: true,
                });
            }
        }
        waiting
    }

    fn is_persons_work(&self, entry: &Entry) -> bool {
        let is_translated = !entry.text.is_empty() && !self.is_rough(entry);
        is_translated && (self.is_corrected(entry) || entry.notes().next().is_some())
    }
}

fn is_corrected(entry: &Entry, recorded: Option<&Passage>) -> bool {
    recorded.is_none_or(|it| {
        it.corrected || it.text() != entry.text || (entry.is_approved() && !it.approved)
    })
}

fn is_corrected_header(entry: &Entry, passages: &[Passage]) -> bool {
    let is_changed = |header: &Passage| header.corrected || header.text() != entry.spelling();
    entry.parts.is_header && recorded_header(passages).is_some_and(is_changed)
}

impl GettextPlan {
    /// What to write for the `own` entry of the file that gives the layout, unless it stays as it is. The source has
    /// it as `given`, and a correction for it may have `returned`.
    fn merge_entry(
        &mut self,
        own: &Entry,
        given: &Entry,
        returned: Option<&Entry>,
        versions: &Versions,
        line_end: &str,
    ) -> Option<String> {
        let in_output = versions.current.get(&given.id).copied();
        if given.parts.is_header {
            return None;
        }
        let ours = in_output.filter(|entry| !entry.text.is_empty() && !versions.is_rough(entry));
        let theirs = Some(given).filter(|entry| entry.is_approved());
        let is_new = in_output.is_none() || !versions.recorded.contains_key(&given.id);
        let returned = returned.filter(|_| ours.is_none() && is_new);
        let persons = ours
            .filter(|entry| versions.is_corrected(entry))
            .or(returned);
        if persons.is_some() {
            self.corrected.insert(given.id.clone());
        }
        let is_stale =
            |entry: &&Entry| versions.earlier.redo == Redo::Uncorrected && entry.parts.is_fuzzy;
        let same = ours.filter(|ours| theirs.is_some_and(|theirs| theirs.text == ours.text));
        let chosen = persons
            .or(same)
            .or(theirs)
            .or(ours.filter(|entry| !is_stale(entry)));

        let noted = returned.or(in_output).unwrap_or(own);
        let is_own = |entry: &Entry| std::ptr::addr_eq(entry, own);
        let stays = chosen.map_or(own.text.is_empty(), is_own) && is_own(noted);
        (!stays).then(|| own.rewritten(noted, chosen, line_end))
    }

    pub fn finish(self, text: String) -> Result<Merged, UpdateError> {
        let mut passages = Vec::new();
        for entry in entries(&text)? {
            if entry.parts.is_header {
                let translation = Some(entry.spelling());
                passages.push(Passage {
                    translation,
                    corrected: self.is_header_corrected,
                    ..Passage::markup(String::new())
                });
            } else {
                passages.push(entry.passage(self.corrected.contains(&entry.id)));
            }
        }
        passages.push(Passage::markup(String::new()));
        let of_entries = passages
            .iter()
            .enumerate()
            .filter(|(_, passage)| !passage.markup);
        let indices: HashMap<Id, usize> = of_entries
            .map(|(index, passage)| (id_of(passage), index))
            .collect();

        let mut set_aside = Vec::new();
        let mut known = HashSet::new();
        for Waiting {
            correction,
            home,
            is_new,
        } in self.set_aside
        {
            let id = (correction.key.clone(), correction.source.clone());
            let is_in_use = indices
                .get(&id)
                .is_some_and(|&index| passages[index].text() == correction.correction);
            if is_in_use || !known.insert((id, correction.correction.clone())) {
                continue;
            }
            if is_new {
                set_aside.push(correction.clone());
            }
            let mut index = home
                .and_then(|id| indices.get(&id).copied())
                .unwrap_or(passages.len() - 1);
            // A new entry just before its home is likely to be what replaced it.
            if is_new && index > 0 && self.new_ids.contains(&id_of(&passages[index - 1])) {
                index -= 1;
            }
            passages[index].set_aside.push(correction);
        }
        Ok(Merged {
            text,
            passages,
            set_aside,
            notes: Vec::new(),
        })
    }
}

/// Whether a person has changed, approved or commented on an entry of the `output`, or changed its header.
pub(super) fn has_corrections(passages: &[Passage], output: &str) -> bool {
    let Ok(current) = entries(output) else {
        return true;
    };
    let recorded = recorded_by_id(passages);
    current.iter().any(|entry| match entry.parts.is_header {
        true => is_corrected_header(entry, passages),
        false if entry.text.is_empty() => entry.notes().next().is_some(),
        false => {
            is_corrected(entry, recorded.get(&entry.id).copied()) || entry.notes().next().is_some()
        }
    })
}
