//! Updates a document, whose passages are known only by their text and their order.

use std::collections::HashMap;
use std::ops::Range;

use super::edits::{differences, take_corrections};
use super::record::{Passage, SetAside};
use super::{Earlier, Merged, UpdateError, plain, with_line_end};
use crate::{Document, Format, Hints, Rendered};

pub(super) struct Plan {
    /// Markup and prose in turn. Those that are not kept have only their sources yet.
    passages: Vec<Passage>,
    is_kept: Vec<bool>,
    /// For each passage of prose, its segments. The first holds the others.
    segments: Vec<Vec<usize>>,
    set_aside: Vec<SetAside>,
}

/// `draft` is the document as it is rendered without any translation.
pub(super) fn plan(draft: &Rendered, earlier: &Earlier, kept: &mut [Option<bool>]) -> Plan {
    let segments = group_segments(draft);
    let passage = |(index, place): (usize, Range<usize>)| Passage {
        markup: index % 2 == 0,
        source: plain(&draft.text[place]),
        ..Passage::default()
    };
    let passages: Vec<Passage> = places(draft, &segments).into_iter().enumerate().map(passage).collect();
    let mut plan = Plan { is_kept: vec![false; passages.len()], passages, segments, set_aside: Vec::new() };
    if let Some(record) = &earlier.record {
        let mut old = record.passages.clone();
        if let Some(output) = &earlier.output {
            take_corrections(&mut old, &plain(output));
        }
        let left = plan.keep_unmoved(&old, earlier.is_stale);
        plan.keep_moved(&old, left, &record.set_aside);
    }
    for (index, own) in plan.segments.iter().enumerate().filter(|(index, _)| plan.is_kept[2 * index + 1]) {
        own.iter().for_each(|&segment| kept[segment] = Some(plan.passages[2 * index + 1].translation.is_some()));
    }
    plan
}

/// Each outermost segment, with those that lie in its markup, as a picture's description does.
fn group_segments(rendered: &Rendered) -> Vec<Vec<usize>> {
    let mut order: Vec<usize> = (0..rendered.places.len()).collect();
    order.sort_by_key(|&segment| (rendered.places[segment].start(), usize::MAX - rendered.places[segment].end()));
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for segment in order {
        match groups.last_mut() {
            Some(group) if rendered.places[segment].start() < rendered.places[group[0]].end() => group.push(segment),
            _ => groups.push(vec![segment]),
        }
    }
    groups
}

/// The bytes of each passage.
fn places(rendered: &Rendered, groups: &[Vec<usize>]) -> Vec<Range<usize>> {
    let (mut places, mut done) = (Vec::new(), 0);
    for group in groups {
        let place = rendered.places[group[0]];
        let (start, end) = (place.start().max(done), place.end().max(done));
        places.extend([done..start, start..end]);
        done = end;
    }
    places.push(done..rendered.text.len());
    places
}

/// What two passages must share for one's translation to serve the other. A value, a cell and an attribute each have
/// their own escapes, and are known by the sign before them.
fn identity(passages: &[Passage], index: usize) -> (bool, Option<char>, &str) {
    let before = passages[..index].last().filter(|before| before.markup).map_or("", |markup| &markup.source);
    let sign = before.trim_end_matches(' ').chars().next_back().filter(|&last| ":=|\"'".contains(last));
    (passages[index].markup, sign, &passages[index].source)
}

impl Plan {
    /// Gives back the old passages that found no place, each with those that are joined to it.
    fn keep_unmoved(&mut self, old: &[Passage], is_stale: bool) -> Vec<Range<usize>> {
        let identities =
            |passages| -> Vec<_> { (0..<[Passage]>::len(passages)).map(|at| identity(passages, at)).collect() };
        let mut successors = Vec::with_capacity(old.len());
        let end = [old.len()..old.len(), self.passages.len()..self.passages.len()];
        for [gone, new] in differences(identities(old), identities(&self.passages)).into_iter().chain([end]) {
            successors.extend((new.start - (gone.start - successors.len())..new.start).map(Some));
            successors.resize(gone.end, None);
        }
        let (mut left, mut start) = (Vec::new(), 0);
        for group in old.chunk_by(|_, next| next.joined) {
            let own = start..start + group.len();
            start = own.end;
            if !group[0].corrected && (group[0].markup || is_stale) {
                continue;
            }
            let is_whole =
                |first: &usize| successors[own.clone()].iter().copied().eq((*first..first + group.len()).map(Some));
            match successors[own.start].filter(is_whole) {
                Some(first) => self.keep(first, group),
                None => left.push(own),
            }
        }
        left
    }

    fn keep_moved(&mut self, old: &[Passage], left: Vec<Range<usize>>, set_aside: &[SetAside]) {
        let passages = self.passages.clone();
        let mut free: HashMap<_, Vec<usize>> = HashMap::new();
        for index in (0..passages.len()).rev().filter(|&index| !self.is_kept[index]) {
            // One blank line is like another, so what was added to it has no place to move to.
            if !passages[index].markup || passages[index].source.contains(char::is_alphanumeric) {
                free.entry(identity(&passages, index)).or_default().push(index);
            }
        }
        for own in left {
            let group = &old[own.clone()];
            let place = free.get_mut(&identity(old, own.start)).filter(|_| group.len() == 1).and_then(Vec::pop);
            match place {
                Some(index) => self.keep(index, group),
                None if group[0].corrected => {
                    let source = group.iter().map(|passage| passage.source.as_str()).collect();
                    self.set_aside.push(SetAside { source, ..group[0].set_aside() });
                }
                None => {}
            }
        }
        let corrections: HashMap<&str, &str> = set_aside.iter().map(|one| (&*one.source, &*one.correction)).collect();
        for (passage, is_kept) in self.passages.iter_mut().zip(&mut self.is_kept) {
            if let Some(&correction) = corrections.get(&*passage.source).filter(|_| !*is_kept && !passage.markup) {
                passage.set_text(correction.to_owned());
                (passage.corrected, *is_kept) = (true, true);
            }
        }
    }

    fn keep(&mut self, first: usize, group: &[Passage]) {
        self.passages[first..first + group.len()].clone_from_slice(group);
        self.is_kept[first..first + group.len()].fill(true);
    }

    pub fn finish(
        mut self,
        rendered: &Rendered,
        format: Format,
        line_end: &str,
        earlier: &Earlier,
    ) -> Result<Merged, UpdateError> {
        let mut text = String::new();
        for (index, place) in places(rendered, &self.segments).into_iter().enumerate() {
            if self.is_kept[index] {
                text += &with_line_end(self.passages[index].text(), line_end);
            } else {
                text += &rendered.text[place.clone()];
                self.passages[index].set_text(plain(&rendered.text[place]));
            }
        }
        if let Some(output) =
            earlier.output.as_ref().filter(|output| earlier.record.is_none() && !output.trim().is_empty())
        {
            let count = |text: &str| {
                let hints = Hints { divides_lines: true, ..Hints::default() };
                Document::parse_with(text, format, hints).map(|document| document.segments().len()).ok()
            };
            if count(output) != count(&text) {
                return Err(UpdateError::Unrecorded);
            }
            take_corrections(&mut self.passages, &plain(output));
            text.clone_from(output);
        }
        Ok(Merged { text, passages: self.passages, set_aside: self.set_aside })
    }
}
