//! Finds the sentences of a segment: what goes to the model, as opposed to the gaps that are copied.

use std::ops::Range;

use neroli_text::{Edge, Segment, SplitMode, is_line_end, is_space, wrap};

use crate::guard::{Atom, Passage, divide, find_atoms, touching};
use crate::service::Link;
use crate::{Model, Options};

/// Where a sentence lies in its segment.
pub(super) struct Place {
    pub text: Range<usize>,
    /// The segment's edges that move with its words. The others stay in the gaps.
    pub edges: Range<usize>,
}

pub(super) async fn find<'a>(
    link: &Link,
    segment: &'a Segment,
    model: &Model,
    mode: SplitMode,
    options: &Options,
) -> Vec<(Place, Passage<'a>)> {
    let (text, atoms) = (segment.text(), find_atoms(segment, options));
    let (mut sentences, mut line_token, mut done) = (Vec::new(), None, 0);
    for sentence in join_at_atoms(model.parts.splitter.split(text, mode), &atoms) {
        link.pace(sentence.len()).await;
        let fields = if options.raw { vec![sentence] } else { divide(segment, sentence, &atoms) };
        for range in fields.into_iter().flat_map(|field| cut_to_size(text, field, model, &atoms)) {
            let own_token = model.parts.source_vocabulary().target_token_at(&text[range.clone()]);
            line_token = own_token
                .or(line_token.filter(|_| !text[done..range.start].contains(is_line_end)).map(|(token, _)| (token, 0)));
            done = range.end;
            let edges = inner_edges(segment, &range);
            let atoms = touching(&atoms, &range).iter().map(|atom| atom.within(&range)).collect();
            let passage =
                Passage { text: &text[range.clone()], atoms, has_marks: !edges.is_empty(), target_token: line_token };
            sentences.push((Place { text: range, edges }, passage));
        }
    }
    sentences
}

/// The atom that has text on both sides of `at`.
fn atom_across(atoms: &[Atom], at: usize) -> Option<&Atom> {
    touching(atoms, &(at..at + 1)).first().filter(|atom| atom.range.start < at)
}

/// A full stop inside code or a glossary term ends no sentence.
fn join_at_atoms(mut sentences: Vec<Range<usize>>, atoms: &[Atom]) -> Vec<Range<usize>> {
    sentences.dedup_by(|next, kept| {
        let joins = atom_across(atoms, kept.end).is_some();
        kept.end = if joins { next.end } else { kept.end };
        joins
    });
    sentences
}

/// The parts of `range` that fit the model. There are none if it has no tokens.
fn cut_to_size(text: &str, range: Range<usize>, model: &Model, atoms: &[Atom]) -> Vec<Range<usize>> {
    let sentence = &text[range.clone()];
    let tokens = model.parts.source_vocabulary().encode(sentence);
    let mut start = range.start;
    let mut parts = Vec::new();
    for part in wrap(sentence, &tokens, model.parts.token_limit()) {
        let end = if part.end == tokens.ids.len() { range.end } else { range.start + tokens.boundaries[part.end] };
        let end = atom_across(atoms, end).map_or(end, |atom| atom.range.end.min(range.end)).max(start);
        start = end - text[start..end].trim_start_matches(is_space).len();
        parts.extend((start < end).then_some(start..end));
        start = end;
    }
    parts
}

/// The edges inside `sentence`, and those at its ends whose marks cover only part of it.
fn inner_edges(segment: &Segment, sentence: &Range<usize>) -> Range<usize> {
    let edges = segment.edges();
    let first_from = |at: usize| edges.partition_point(|&edge| segment.position(edge) < at);
    let is_inside = |at: usize| sentence.start < at && at < sentence.end;
    let strictly = first_from(sentence.start + 1)..first_from(sentence.end);
    let opens_part =
        |&index: &usize| matches!(edges[index], Edge::Open(mark) if is_inside(segment.marks()[mark].text.end));
    let closes_part =
        |&index: &usize| matches!(edges[index], Edge::Close(mark) if is_inside(segment.marks()[mark].text.start));
    let start = (first_from(sentence.start)..strictly.start).find(opens_part).unwrap_or(strictly.start);
    start..(strictly.end..first_from(sentence.end + 1)).rfind(closes_part).map_or(strictly.end, |last| last + 1)
}
