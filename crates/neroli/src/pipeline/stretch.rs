//! Takes a long segment a stretch at a time, so that no step's time or memory grows with the segment.

use std::ops::Range;

use neroli_text::calendar::{Mention, Width, confirmed_by_neighbours, find_mentions};
use neroli_text::{Segment, is_line_end, is_space, is_unspaced, is_word_character};

use super::context::Context;
use crate::guard::{
    Atom, LanguageSurvey, Stay, atom_across, find_atoms, find_staying, rough_sentences, traits_of,
};

/// How much is looked at to find a stretch. A line that is shorter than this is never divided.
const PROBE_BYTES: usize = 16 << 10;

pub(super) struct Stretch {
    pub sentences: Vec<Range<usize>>,
    pub atoms: Vec<Atom>,
    /// The sentences that are in the target language already, in order.
    pub staying: Vec<(Range<usize>, Stay)>,
    /// Its names of days and months, in order.
    pub mentions: Vec<Mention>,
    /// Where the next starts.
    pub end: usize,
}

impl Stretch {
    /// The stretch from `start` of the segment at `index`.
    pub fn new(
        context: &Context,
        segments: &[Segment],
        index: usize,
        start: usize,
        is_file_in_target: bool,
    ) -> Self {
        let segment = &segments[index];
        let text = segment.text();
        let probe = start..text.floor_char_boundary(start + PROBE_BYTES);
        let atoms = find_atoms(
            segment,
            probe.clone(),
            context.options,
            context.plurals(),
            context.is_plain,
        );
        let found = context
            .route
            .first()
            .parts
            .splitter
            .split(&text[probe.clone()], context.mode);
        let mut sentences: Vec<_> = found
            .into_iter()
            .map(|range| start + range.start..start + range.end)
            .collect();
        // A full stop inside code or a glossary term ends no sentence.
        sentences.dedup_by(|next, kept| {
            let joins = atom_across(&atoms, kept.end).is_some();
            if joins {
                kept.end = next.end;
            }
            joins
        });
        let staying = match traits_of(context.route).filter(|_| !context.options.raw) {
            Some((source, target)) => {
                find_staying(text, &sentences, source, target, is_file_in_target)
            }
            None => Vec::new(),
        };
        let mut stretch = Self {
            sentences,
            atoms,
            staying,
            mentions: mentions(context, segments, index, &probe),
            end: probe.end,
        };
        if probe.end < text.len() && !stretch.sentences.is_empty() {
            stretch.end = stretch.end_early(text, start);
        }
        stretch
    }

    /// Leaves to the next stretch what the probe has not seen all of, and says where that starts: at a line if it can,
    /// else at a sentence, else at a word.
    fn end_early(&mut self, text: &str, start: usize) -> usize {
        let sentences = &mut self.sentences;
        // The last sentence may go on past the probe, and the one before it was ended without seeing all that follows.
        let starts_line =
            |&at: &usize| text[sentences[at - 1].end..sentences[at].start].contains(is_line_end);
        let kept = (1..sentences.len())
            .rfind(starts_line)
            .unwrap_or(sentences.len().saturating_sub(2).max(1));
        if let Some(end) = sentences.get(kept).map(|next| next.start) {
            sentences.truncate(kept);
            return end;
        }
        let only = sentences.remove(0);
        if only.start > start {
            return only.start;
        }
        let latest = text.floor_char_boundary(start + PROBE_BYTES * 3 / 4);
        if let Some(end) = cut_inside_sentence(text, start..latest, &self.atoms) {
            sentences.push(start..start + text[start..end].trim_end_matches(is_space).len());
            return end;
        }
        // One word or one atom fills the probe. It is no prose, so it is copied whole.
        let from = atom_across(&self.atoms, latest).map_or(latest, |atom| atom.range.end);
        let len = text[from..].find(|character| is_space(character) || is_unspaced(character));
        len.map_or(text.len(), |len| from + len)
    }

    /// Why the sentence that has the byte `at` is left as it is, if it is.
    pub fn stay_at(&self, at: usize) -> Option<Stay> {
        let (range, stay) = self
            .staying
            .get(self.staying.partition_point(|(range, _)| range.end <= at))?;
        range.contains(&at).then_some(*stay)
    }
}

/// Whether all the `segments` of a text are in the target language already. It stops at a sentence that is not.
pub(super) async fn is_in_target(context: &Context<'_>, segments: &[Segment]) -> bool {
    if context.options.raw {
        return false;
    }
    if let Some(is_in_target) = context.options.in_target_language {
        return is_in_target;
    }
    let mut survey = LanguageSurvey::new(context.route);
    for sentence in segments
        .iter()
        .flat_map(|segment| rough_sentences(segment.text()))
    {
        context.dispatcher.pace(sentence.len()).await;
        survey.add(sentence);
        if survey.is_settled() {
            break;
        }
    }
    survey.is_in_target()
}

/// The names of days and months in the `probe` of the segment at `index`.
fn mentions(
    context: &Context,
    segments: &[Segment],
    index: usize,
    probe: &Range<usize>,
) -> Vec<Mention> {
    let Some(calendars) = context.calendars() else {
        return Vec::new();
    };
    let text = &segments[index].text()[probe.clone()];
    let mut mentions = find_mentions(calendars.source, text, !context.may_be_chunk);
    for mention in &mut mentions {
        mention.range = probe.start + mention.range.start..probe.start + mention.range.end;
    }
    if probe.start > 0 || context.may_be_chunk {
        return mentions;
    }
    if let Some(first) = confirmed_by_neighbours(calendars.source, segments, index) {
        match mentions.first_mut() {
            Some(known) if known.range.start < first.range.end => {
                known.standing = known.standing.max(first.standing);
                if known.width == Width::Either {
                    known.width = first.width;
                }
            }
            _ => mentions.insert(0, first),
        }
    }
    mentions
}

/// The last place in `range` that is outside atoms and before a space, or else that is not inside a word.
fn cut_inside_sentence(text: &str, range: Range<usize>, atoms: &[Atom]) -> Option<usize> {
    let offsets = text[range.clone()]
        .char_indices()
        .skip(1)
        .map(|(at, _)| range.start + at);
    let free: Vec<usize> = offsets
        .filter(|&at| atom_across(atoms, at).is_none())
        .collect();
    let before_space = free.iter().rfind(|&&at| text[at..].starts_with(is_space));
    before_space
        .or_else(|| {
            free.iter()
                .rfind(|&&at| !text[..at].ends_with(is_word_character))
        })
        .copied()
}
