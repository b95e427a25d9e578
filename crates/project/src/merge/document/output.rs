//! Finds the recorded passages in a document's output, and gives each the text that a person has left for it.
//!
//! First the output is *straightened*: blocks that were moved go back to their places, and those that are missing are
//! put back. Then it is cut where the recorded text is.

use std::collections::HashSet;
use std::ops::Range;

use super::adoption;
use super::blocks::BlockReader;
use super::links::{self, Between, Side};
use crate::merge::diff::{Change, follow, starts, text_changes};
use crate::merge::matching::Matching;
use crate::merge::outcome::{Note, UpdateError};
use crate::merge::record::{Passage, SetAside, quote, text_of};
use crate::merge::words::{Words, words};

/// What straightening did.
#[derive(Default)]
pub(super) struct Findings {
    pub notes: Vec<Note>,
    /// A person's text from beside a block that was moved or removed, where it has no place any more.
    pub displaced: Vec<SetAside>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pairing {
    ByText,
    /// For a translation that was not made from the recorded one, and may be of an older source.
    ByMeaning,
}

/// Blocks and the gaps between them in turn, as bytes of the recorded and of the straightened text.
#[derive(Default)]
struct Straightened {
    text: String,
    stretches: Vec<Stretch>,
}

struct Stretch {
    old: Range<usize>,
    new: Range<usize>,
    /// Whether several recorded blocks have become one text.
    is_joined: bool,
}

pub(super) fn take_corrections(
    passages: &mut [Passage],
    output: &str,
    reader: BlockReader,
    pairing: Pairing,
) -> Result<Findings, UpdateError> {
    let recorded = text_of(passages);
    if recorded == output {
        return Ok(Findings::default());
    }
    let side = |text, places| Side::new(text, places, reader.wrapping());
    let old = side(&recorded, reader.places(&recorded).unwrap_or_default());
    let new = side(output, reader.places(output).map_err(UpdateError::Output)?);
    let (links, has_moves) = match pairing {
        Pairing::ByText => {
            let matching = Matching::find(&old.items, &new.items);
            (links::find(&old, &new, &matching), matching.has_moves())
        }
        Pairing::ByMeaning => (
            adoption::find_links(&old, &new).ok_or(UpdateError::Unrecorded)?,
            false,
        ),
    };
    let offsets = starts(passages.iter().map(Passage::text));
    let mut straightener = Straightener {
        passages,
        offsets: &offsets,
        old: &old,
        new: &new,
        missing: Vec::new(),
    };
    let (straightened, mut findings) = straightener.run(&links, pairing)?;
    if has_moves {
        findings.notes.push(Note::Reordered);
    }
    straightened.share_out(passages, &recorded, &offsets);
    Ok(findings)
}

struct Straightener<'a> {
    passages: &'a [Passage],
    /// Where each passage starts in the recorded text.
    offsets: &'a [usize],
    old: &'a Side<'a>,
    new: &'a Side<'a>,
    /// The passages that are put back.
    missing: Vec<usize>,
}

impl Straightener<'_> {
    fn run(
        &mut self,
        links: &[Change],
        pairing: Pairing,
    ) -> Result<(Straightened, Findings), UpdateError> {
        let mut straightened = Straightened::default();
        // The output's gaps that stay, each by the index of the block that follows it.
        let mut kept_gaps = HashSet::new();
        for (index, gap) in links::between(links, self.old, self.new)
            .into_iter()
            .enumerate()
        {
            let recorded = self.old.around(&gap.missing);
            match gap
                .added
                .as_ref()
                .filter(|added| !self.has_lost_prose(&gap, added))
            {
                Some(added) => {
                    kept_gaps.insert(added.end);
                    straightened.push(recorded, &self.new.text[self.new.around(added)], false);
                }
                None => {
                    self.missing.extend(self.prose_within(&recorded));
                    straightened.push(recorded.clone(), &self.old.text[recorded], false);
                }
            }
            if let Some(link) = links.get(index) {
                straightened.push(
                    self.old.range(&link.old),
                    &self.new.text[self.new.range(&link.new)],
                    link.old.len() > 1,
                );
            }
        }
        let gaps = gaps_of_output(links, self.new.places.len());
        let mut findings = Findings::default();
        let block = |index: usize| quote(&self.new.text[self.new.places[index].clone()]);
        let kept = gaps.iter().filter(|blocks| kept_gaps.contains(&blocks.end));
        let mut extra = kept.flat_map(Range::clone);
        if pairing == Pairing::ByMeaning
            && let Some(first) = extra.next()
        {
            findings.notes.push(Note::Extra {
                count: 1 + extra.count(),
                first: block(first),
            });
        }
        if let Some(&first) = self.missing.first() {
            let missing = quote(self.passages[first].text());
            if pairing == Pairing::ByText
                && let Some(added) = gaps.iter().find(|blocks| !blocks.is_empty())
            {
                let added = block(added.start);
                return Err(UpdateError::Doubtful { missing, added });
            }
            findings.notes.push(Note::PutBack {
                count: self.missing.len(),
                first: missing,
            });
        }
        let dropped = gaps
            .iter()
            .filter(|blocks| !kept_gaps.contains(&blocks.end));
        findings.displaced = self.new_lines(
            dropped
                .map(|blocks| &self.new.text[self.new.around(blocks)])
                .collect(),
        );
        Ok((straightened, findings))
    }

    /// Whether a passage was removed here. One that became code or a number is no block either, but it leaves words.
    fn has_lost_prose(&self, gap: &Between, added: &Range<usize>) -> bool {
        let recorded = self.old.around(&gap.missing);
        if gap.missing.is_empty() || self.prose_within(&recorded).is_empty() {
            return false;
        }
        let count = |text: &str| words(text).count();
        let in_blocks: usize = gap
            .missing
            .clone()
            .map(|block| count(&self.old.text[self.old.places[block].clone()]))
            .sum();
        let in_markup = count(&self.old.text[recorded]).saturating_sub(in_blocks);
        !added.is_empty() || count(&self.new.text[self.new.around(added)]) <= in_markup
    }

    /// The passages of prose that lie wholly in a `range` of the recorded text, and have words.
    fn prose_within(&self, range: &Range<usize>) -> Vec<usize> {
        let first = self.offsets.partition_point(|&offset| offset < range.start);
        let within =
            (first..self.passages.len()).take_while(|&index| self.offsets[index + 1] <= range.end);
        let is_prose =
            |passage: &Passage| !passage.markup && passage.text().contains(char::is_alphabetic);
        within
            .filter(|&index| is_prose(&self.passages[index]))
            .collect()
    }

    /// For each of the `gaps`, its lines that the recorded text does not have.
    fn new_lines(&self, gaps: Vec<&str>) -> Vec<SetAside> {
        if gaps.is_empty() {
            return Vec::new();
        }
        let old_gaps = (0..=self.old.places.len())
            .map(|block| &self.old.text[self.old.around(&(block..block))]);
        let known_lines: HashSet<&str> = old_gaps
            .clone()
            .flat_map(str::lines)
            .map(str::trim)
            .collect();
        let known_words = Words::of(&old_gaps.collect::<Vec<_>>().join(" "));
        let mut additions = Vec::new();
        for gap in gaps {
            // Within one line, tags that were never neighbours come together.
            if !gap.contains('\n') && Words::of(gap).without(&known_words).len() == 0 {
                continue;
            }
            let is_new = |line: &&str| {
                line.contains(char::is_alphanumeric) && !known_lines.contains(line.trim())
            };
            let lines: Vec<&str> = gap.lines().filter(is_new).collect();
            if !lines.is_empty() {
                additions.push(SetAside::addition(&lines.join("\n")));
            }
        }
        additions
    }
}

/// The output's blocks between each two links, in its own order.
fn gaps_of_output(links: &[Change], block_count: usize) -> Vec<Range<usize>> {
    let mut linked: Vec<&Range<usize>> = links.iter().map(|link| &link.new).collect();
    linked.sort_by_key(|blocks| blocks.start);
    let starts = [0]
        .into_iter()
        .chain(linked.iter().map(|blocks| blocks.end));
    let ends = linked
        .iter()
        .map(|blocks| blocks.start)
        .chain([block_count]);
    starts.zip(ends).map(|(start, end)| start..end).collect()
}

impl Straightened {
    fn push(&mut self, old: Range<usize>, text: &str, is_joined: bool) {
        let start = self.text.len();
        self.text += text;
        self.stretches.push(Stretch {
            old,
            new: start..self.text.len(),
            is_joined,
        });
    }

    /// Gives each passage its text. Passages that one edit runs across are joined.
    fn share_out(&self, passages: &mut [Passage], recorded: &str, offsets: &[usize]) {
        let mut cutter = Cutter {
            straightened: self,
            recorded,
            compared: None,
        };
        let mut first = 0;
        let mut done = 0;
        for index in 0..passages.len() {
            let cut = match passages.get(index + 1) {
                None => Some(self.text.len()),
                Some(next) if next.joined => None,
                Some(next) => cutter.cut(offsets[index + 1], &passages[index], next),
            };
            let Some(cut) = cut.map(|cut| cut.max(done)) else {
                continue;
            };
            let text = &self.text[done..cut];
            if text != &recorded[offsets[first]..offsets[index + 1]] {
                correct_together(&mut passages[first..=index], text);
            }
            first = index + 1;
            done = cut;
        }
    }
}

/// The first of the `passages` takes the text of all.
fn correct_together(passages: &mut [Passage], text: &str) {
    if passages.len() == 1 {
        return passages[0].correct(text.to_owned());
    }
    for (index, passage) in passages.iter_mut().enumerate() {
        passage.set_text(if index == 0 {
            text.to_owned()
        } else {
            String::new()
        });
        passage.corrected = index == 0;
        passage.joined = index > 0;
        passage.machine = None;
        passage.settle();
    }
}

struct Cutter<'a> {
    straightened: &'a Straightened,
    recorded: &'a str,
    /// The last stretch whose two texts were compared, and their changes.
    compared: Option<(usize, Vec<Change>)>,
}

impl Cutter<'_> {
    /// Where the `offset` between two passages lies in the straightened text, unless an edit runs across it.
    fn cut(&mut self, offset: usize, before: &Passage, after: &Passage) -> Option<usize> {
        let Straightened { text, stretches } = self.straightened;
        // Several stretches may meet there. The one that counts is on the side of the prose.
        let index = if after.markup {
            stretches.partition_point(|stretch| stretch.old.end < offset)
        } else {
            stretches.partition_point(|stretch| stretch.old.start <= offset) - 1
        };
        let Stretch {
            old,
            new,
            is_joined,
        } = &stretches[index];
        if offset == old.end && (after.markup || offset > old.start) {
            return Some(new.end);
        } else if offset == old.start {
            return Some(new.start);
        } else if *is_joined {
            return None;
        }
        let (old_text, new_text) = (&self.recorded[old.clone()], &text[new.clone()]);
        self.compared.take_if(|(compared, _)| *compared != index);
        let compare = || {
            (
                index,
                if old_text == new_text {
                    Vec::new()
                } else {
                    text_changes(old_text, new_text)
                },
            )
        };
        let (_, changes) = self.compared.get_or_insert_with(compare);
        let inserted = follow(changes, offset - old.start)?;
        // New lines belong to the markup, and new words to the prose.
        let is_markup =
            new_text[inserted.clone()].contains('\n') || (before.markup && after.markup);
        Some(
            new.start
                + if is_markup == before.markup {
                    inserted.end
                } else {
                    inserted.start
                },
        )
    }
}
