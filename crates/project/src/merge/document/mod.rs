//! Updates a document, whose passages are known only by their text and their order.

mod adoption;
mod blocks;
mod links;
mod markup;
mod output;
mod source;

use std::ops::Range;

use neroli_formats::contents::line_end;
use neroli_formats::{Format, Hints, Rendered};

use self::blocks::Block;
pub(super) use self::blocks::BlockReader;
pub(super) use self::links::link_lines;
use self::output::{Findings, Pairing, take_corrections};
use super::fate::Fate;
use super::matching::Matching;
use super::outcome::{Earlier, Merged, Note, Redo, Task, UpdateError};
use super::pool::{Need, Pool};
use super::record::{Passage, SetAside, source_of, text_of};
use super::spelling::{plain, sign_after, with_line_end};

pub(super) struct DocumentPlan {
    reader: BlockReader,
    blocks: Vec<Block>,
    /// Those of the new source. Each block is one, and one or more of markup lie around each.
    passages: Vec<Passage>,
    /// One for each passage.
    fates: Vec<Fate>,
    pool: Pool,
    findings: Findings,
    /// The output as it is now, in the source's order.
    straightened: String,
}

/// `draft` is the document as it is rendered without any translation.
pub(super) fn plan(
    draft: &Rendered,
    reader: BlockReader,
    earlier: &Earlier,
    pool: Pool,
) -> Result<(DocumentPlan, Vec<Task>), UpdateError> {
    let mut old = markup::divided(earlier.passages());
    let findings = match earlier.output.as_ref().filter(|_| earlier.record.is_some()) {
        Some(output) => take_corrections(&mut old, &plain(output), reader, Pairing::ByText)?,
        None => Findings::default(),
    };
    let blocks = blocks::blocks(draft);
    let passages = divide(&draft.text, &blocks);
    let fates = passages.iter().map(|_| Fate::Translate).collect();
    let mut plan = DocumentPlan {
        reader,
        blocks,
        passages,
        fates,
        pool,
        findings,
        straightened: text_of(&old),
    };

    let matching = source::match_passages(&old, &plan.passages, reader.wrapping());
    let homes = matching.places();
    plan.pool.add_set_aside(&old, &homes);
    if earlier.redo != Redo::Everything {
        let is_unchanged = plan.keep_unchanged(&old, &matching, &homes, earlier.redo);
        plan.claim_corrections(&is_unchanged);
    }
    let tasks = plan.tasks(draft.places.len());
    Ok((plan, tasks))
}

/// The source and the text of each paragraph that a person has corrected, as the file spells them.
pub(super) fn corrections(recorded: &[Passage], output: &str, format: Format) -> Vec<[String; 2]> {
    let mut passages = markup::divided(recorded);
    let reader = BlockReader::new(format, Hints::default());
    if take_corrections(&mut passages, &plain(output), reader, Pairing::ByText).is_err() {
        return Vec::new();
    }
    let mut found = Vec::new();
    for old in passages.iter().flat_map(|own| &own.set_aside) {
        if !old.markup && old.after.is_none() {
            found.push([old.source.clone(), old.correction.clone()]);
        }
    }
    for (index, passage) in passages.iter().enumerate() {
        // A value has escapes of its own.
        let is_prose = !passage.markup && sign_before(&passages, index).is_none();
        let is_joined = passages.get(index + 1).is_some_and(|next| next.joined);
        if passage.corrected && is_prose && !is_joined {
            found.push([passage.source.clone(), passage.text().to_owned()]);
        }
    }
    found
}

fn divide(text: &str, blocks: &[Block]) -> Vec<Passage> {
    let mut passages = Vec::new();
    let mut done = 0;
    for block in blocks {
        passages.extend(markup::passages(&plain(&text[done..block.place.start])));
        passages.push(Passage {
            source: plain(&text[block.place.clone()]),
            ..Passage::default()
        });
        done = block.place.end;
    }
    passages.extend(markup::passages(&plain(&text[done..])));
    passages
}

/// The markup before a passage in its own line, such as a list's bullet or a value's key.
fn lead(passages: &[Passage], index: usize) -> &str {
    let before = passages[..index]
        .last()
        .filter(|before| before.markup)
        .map_or("", |markup| &markup.source);
    before.rsplit('\n').next().unwrap_or_default()
}

fn sign_before(passages: &[Passage], index: usize) -> Option<char> {
    sign_after(lead(passages, index)).filter(|_| !passages[index].markup)
}

impl DocumentPlan {
    /// Carries over the `old` passages that the source still has, and puts the others' corrections into the pool. It
    /// says for each new passage whether it is one of the old.
    fn keep_unchanged(
        &mut self,
        old: &[Passage],
        matching: &Matching,
        homes: &[usize],
        redo: Redo,
    ) -> Vec<bool> {
        let mut is_unchanged = vec![false; self.passages.len()];
        let mut start = 0;
        for group in old.chunk_by(|_, next| next.joined) {
            let own = start..start + group.len();
            start = own.end;
            if let Some(first) = self.place_of_group(old, own.clone(), matching) {
                is_unchanged[first..first + group.len()].fill(true);
                if group.len() == 1 {
                    self.keep_one(old, own.start, first, redo);
                } else {
                    self.keep_joined(group, first);
                }
            } else if group[0].corrected {
                let source = source_of(group);
                let machine = group[0].machine.clone().filter(|_| group.len() == 1);
                let after = sign_before(old, own.start);
                let correction = SetAside {
                    source,
                    machine,
                    after,
                    ..group[0].to_set_aside()
                };
                self.pool.add(correction, homes[own.start]);
            }
        }
        is_unchanged
    }

    /// Where the new source has all the `own` passages of the `old` one, unchanged and together.
    fn place_of_group(
        &self,
        old: &[Passage],
        own: Range<usize>,
        matching: &Matching,
    ) -> Option<usize> {
        let first = matching.successors[own.start]?;
        let wrapping = self.reader.wrapping();
        let is_same = |(index, successor): (usize, usize)| {
            matching.successors[index] == Some(successor)
                && sign_before(old, index) == sign_before(&self.passages, successor)
                && wrapping.unwrapped(&old[index].source)
                    == wrapping.unwrapped(&self.passages[successor].source)
        };
        own.zip(first..).all(is_same).then_some(first)
    }

    fn keep_one(&mut self, old: &[Passage], index: usize, successor: usize, redo: Redo) {
        let recorded = &old[index];
        // The lines of a paragraph that has moved into a list or a quotation need other prefixes.
        let after = sign_before(old, index);
        let has_new_lead = !recorded.markup
            && after.is_none()
            && lead(old, index) != lead(&self.passages, successor);
        let must_unwrap = has_new_lead && recorded.text().contains('\n');
        // The rendering has the markup that the other passages need now, such as a heading's anchor.
        if !recorded.corrected && (recorded.markup || must_unwrap) {
            return;
        }
        let passage = &mut self.passages[successor];
        self.fates[successor] = Fate::of_unchanged(passage, recorded, redo, after);
        if must_unwrap {
            passage.set_text(self.reader.wrapping().unwrapped(recorded.text()));
        }
    }

    fn keep_joined(&mut self, group: &[Passage], first: usize) {
        for (recorded, successor) in group.iter().zip(first..) {
            self.passages[successor].keep(recorded);
            self.fates[successor] = Fate::Keep;
        }
    }

    fn claim_corrections(&mut self, is_unchanged: &[bool]) {
        let changed: Vec<usize> = (0..self.passages.len())
            .filter(|&index| !is_unchanged[index])
            .collect();
        let need = |&index: &usize| Need {
            home: index,
            key: None,
            source: &self.passages[index].source,
            is_markup: self.passages[index].markup,
            after: sign_before(&self.passages, index),
        };
        let claims = self
            .pool
            .claim(&changed.iter().map(need).collect::<Vec<_>>());
        for (index, claim) in changed.into_iter().zip(claims) {
            self.fates[index] = Fate::of_claim(&mut self.passages[index], claim);
        }
    }

    fn tasks(&self, segment_count: usize) -> Vec<Task> {
        let mut tasks = vec![Task::Translate; segment_count];
        let prose = self
            .passages
            .iter()
            .zip(&self.fates)
            .filter(|(passage, _)| !passage.markup);
        for ((passage, fate), block) in prose.zip(&self.blocks) {
            if !fate.needs_machine() {
                let task = if passage.translation.is_some() {
                    Task::SkipAsChanged
                } else {
                    Task::Skip
                };
                block
                    .segments
                    .iter()
                    .for_each(|&segment| tasks[segment] = task);
            }
        }
        tasks
    }

    pub fn finish(mut self, rendered: &Rendered, earlier: &Earlier) -> Result<Merged, UpdateError> {
        let line_end = line_end(&rendered.text);
        let machine_texts = self.texts_in(rendered);
        let mut text = String::new();
        for ((passage, fate), machine) in
            self.passages.iter_mut().zip(self.fates).zip(machine_texts)
        {
            let plain_machine = plain(machine);
            fate.complete(passage, plain_machine.clone(), &mut self.pool);
            if passage.text() == plain_machine {
                text += machine;
            } else {
                text += &with_line_end(passage.text(), line_end);
            }
        }
        let mut findings = self.findings;
        if let Some(output) = earlier.output_to_adopt() {
            let own = plain(output);
            findings = take_corrections(&mut self.passages, &own, self.reader, Pairing::ByMeaning)?;
            let adopted = text_of(&self.passages);
            text = if adopted == own {
                output.to_owned()
            } else {
                with_line_end(&adopted, line_end)
            };
        } else if let Some(output) = &earlier.output
            && findings.notes == [Note::Reordered]
            && plain(&text) == self.straightened
            && source_of(&self.passages) == source_of(earlier.passages())
        {
            // With nothing to change, a person's order stays.
            return Ok(Merged {
                text: output.clone(),
                passages: earlier.passages().to_vec(),
                ..Merged::default()
            });
        }
        for addition in findings.displaced {
            self.pool.add(addition, 0);
        }
        let set_aside = self.pool.set_aside(&mut self.passages);
        Ok(Merged {
            text,
            passages: self.passages,
            set_aside,
            notes: findings.notes,
        })
    }

    /// The part of the `rendered` text that stands for each passage.
    fn texts_in<'a>(&self, rendered: &'a Rendered) -> Vec<&'a str> {
        let mut places = blocks::places_in(rendered, &self.blocks).into_iter();
        let mut texts = Vec::new();
        let mut done = 0;
        for lines in self.passages.split(|passage| !passage.markup) {
            let block = places.next();
            let end = block
                .as_ref()
                .map_or(rendered.text.len(), |block| block.start);
            texts.extend(markup::share_out(lines, &rendered.text[done..end]));
            if let Some(block) = block {
                done = block.end;
                texts.push(&rendered.text[block]);
            }
        }
        texts
    }
}
