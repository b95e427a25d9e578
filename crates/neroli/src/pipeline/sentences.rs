//! Finds the sentences of segments, a window at a time: what goes to the model, as opposed to the gaps that are copied.

use std::ops::Range;

use neroli_text::{Segment, after_enumerator, is_line_end, is_space};

use super::context::Context;
use super::cutting::Cutting;
use super::stretch::{Stretch, is_in_target};
use crate::Format;
use crate::guard::{Atom, Edit, Passage, atom_across, divide, join_ranges, rewrite, touching};
#[cfg(feature = "files")]
use crate::memory::{Recall, Recaller};

/// A window weighs about this much: a few batches. One with alternatives has less, as each is as large.
const WINDOW_WEIGHT: usize = 32 << 10;
/// A sentence weighs its bytes and this, and one more for so many cells of its alignment.
const SENTENCE_WEIGHT: usize = 64;
const CELLS_PER_WEIGHT: usize = 8;
/// A hidden atom longer than this is not tokenised to find where its sentence must be cut.
const LONGEST_TOKENISED_ATOM: usize = 512;

/// Where a sentence lies.
pub(super) struct Location {
    /// The index of its text, and of its segment in that.
    pub text: usize,
    pub segment: usize,
    pub range: Range<usize>,
    /// The segment's edges that move with its words. The others stay in the gaps.
    pub edges: Range<usize>,
}

/// Sentences that are translated together.
#[derive(Default)]
pub(super) struct Window<'a> {
    pub locations: Vec<Location>,
    pub passages: Vec<Passage<'a>>,
    /// What the memory has for each, if there is one.
    #[cfg(feature = "files")]
    pub recalls: Vec<Recall>,
    /// How many texts have no sentence in a later window.
    pub texts_complete: usize,
}

pub(super) struct Finder<'a> {
    context: &'a Context<'a>,
    texts: Vec<&'a [Segment]>,
    /// The text, the segment in that, and the offset in that, where the next stretch starts.
    position: (usize, usize, usize),
    /// Whether the whole of the current text is in the target language already.
    is_in_target: bool,
    /// The current stretch, with only the sentences that are not yet in a window, last first.
    stretch: Option<Stretch>,
    /// A sentence may be several fields, and a field too long for the model. Each part counts as a sentence from here.
    /// These are what is left of the last one, last first, each with its number of tokens.
    parts: Vec<(Range<usize>, usize)>,
    /// The language token of the current line, and the end of the last sentence.
    line_token: Option<(u32, usize)>,
    last_end: usize,
    sentences_found: usize,
    bytes_done: usize,
    bytes_total: usize,
    /// The jobs of the request before it came to these texts.
    earlier_jobs: usize,
    #[cfg(feature = "files")]
    recaller: Option<Recaller>,
}

impl<'a> Finder<'a> {
    pub fn new(context: &'a Context<'a>, texts: Vec<&'a [Segment]>, later_bytes: usize) -> Self {
        let bytes: usize = texts
            .iter()
            .copied()
            .flatten()
            .map(|segment| segment.text().len())
            .sum();
        Self {
            context,
            texts,
            position: (0, 0, 0),
            is_in_target: false,
            stretch: None,
            parts: Vec::new(),
            line_token: None,
            last_end: 0,
            sentences_found: 0,
            bytes_done: 0,
            bytes_total: bytes + later_bytes,
            earlier_jobs: context.dispatcher.jobs_given(),
            #[cfg(feature = "files")]
            recaller: context.memory.clone().map(Recaller::new),
        }
    }

    pub async fn next_window(&mut self) -> Option<Window<'a>> {
        self.texts.get(self.position.0)?;
        let (mut window, mut weight) = (Window::default(), 0);
        while weight
            < WINDOW_WEIGHT
                / self
                    .context
                    .options
                    .alternatives
                    .saturating_add(1)
                    .min(WINDOW_WEIGHT)
            && let Some(&segments) = self.texts.get(self.position.0)
        {
            let (text, index, offset) = self.position;
            let Some(segment) = segments.get(index) else {
                self.position = (text + 1, 0, 0);
                continue;
            };
            let mut stretch = match self.stretch.take() {
                Some(stretch) => stretch,
                None => self.start_stretch(segments, index, offset).await,
            };
            if self.parts.is_empty()
                && let Some(sentence) = stretch.sentences.pop()
            {
                self.context.dispatcher.pace(sentence.len()).await;
                self.parts = match self.remembered_whole(segment, &sentence, &mut stretch) {
                    Some(whole) => vec![(whole, 0)],
                    None => parts(self.context, segment, sentence, &stretch),
                };
                self.parts.reverse();
            }
            if let Some((range, tokens)) = self.parts.pop() {
                weight += SENTENCE_WEIGHT + range.len() + tokens * tokens / CELLS_PER_WEIGHT;
                self.add(segment, range, &stretch, &mut window);
            }
            if !stretch.sentences.is_empty() || !self.parts.is_empty() {
                self.stretch = Some(stretch);
            } else if stretch.end < segment.text().len() {
                self.position.2 = stretch.end;
            } else {
                (self.position, self.line_token, self.last_end) = ((text, index + 1, 0), None, 0);
            }
        }
        window.texts_complete = self.position.0;
        self.estimate_progress();
        Some(window)
    }

    async fn start_stretch(
        &mut self,
        segments: &[Segment],
        index: usize,
        offset: usize,
    ) -> Stretch {
        if let (text, 0, 0) = self.position {
            #[cfg(feature = "files")]
            self.recaller.iter_mut().for_each(Recaller::restart);
            self.is_in_target = is_in_target(self.context, self.texts[text]).await;
        }
        let mut stretch = Stretch::new(self.context, segments, index, offset, self.is_in_target);
        stretch.sentences.reverse();
        self.bytes_done += stretch.end - offset;
        self.context.dispatcher.pace(stretch.end - offset).await;
        stretch
    }

    fn estimate_progress(&self) {
        let found = self.sentences_found
            + self.parts.len()
            + self
                .stretch
                .as_ref()
                .map_or(0, |stretch| stretch.sentences.len());
        let sentences = found as u64 * self.bytes_total as u64 / self.bytes_done.max(1) as u64;
        let legs = if self.context.route.is_pivot() { 2 } else { 1 };
        self.context
            .dispatcher
            .expect_jobs(self.earlier_jobs + sentences as usize * legs);
    }

    fn add(
        &mut self,
        segment: &'a Segment,
        range: Range<usize>,
        stretch: &Stretch,
        window: &mut Window<'a>,
    ) {
        let (text, model) = (segment.text(), self.context.route.first());
        if let Some(own) = model
            .parts
            .source_vocabulary()
            .target_token_at(&text[range.clone()])
        {
            self.line_token = Some(own);
        } else if let Some((token, _)) = self.line_token {
            self.line_token =
                (!text[self.last_end..range.start].contains(is_line_end)).then_some((token, 0));
        }
        #[cfg(feature = "files")]
        window.recalls.extend(self.recall(segment, &range));
        self.last_end = range.end;
        self.sentences_found += 1;
        let edges = segment.inner_edges(&range);
        let mut passage = Passage {
            text: &text[range.clone()],
            atoms: touching(&stretch.atoms, &range)
                .iter()
                .map(|atom| atom.within(&range))
                .collect(),
            has_marks: !edges.is_empty(),
            target_token: self.line_token,
            // A language token chooses another language than the model's own.
            stay: stretch
                .stay_at(range.start)
                .filter(|_| self.line_token.is_none()),
            names_in_full: Vec::new(),
            is_subtitle: matches!(
                self.context.options.text_format(),
                Format::Srt | Format::Vtt
            ),
        };
        if let Some(calendars) = self
            .context
            .calendars()
            .filter(|_| self.line_token.is_none())
        {
            calendars.guard(&mut passage, &range, &stretch.mentions);
        }
        window.passages.push(passage);
        window.locations.push(Location {
            text: self.position.0,
            segment: self.position.1,
            range,
            edges,
        });
    }
}

#[cfg(not(feature = "files"))]
impl Finder<'_> {
    fn remembered_whole(
        &self,
        _: &Segment,
        _: &Range<usize>,
        _: &mut Stretch,
    ) -> Option<Range<usize>> {
        None
    }
}

#[cfg(feature = "files")]
impl Finder<'_> {
    /// The `sentence`, or all of the line that it starts, if the memory has that. It is then not divided.
    fn remembered_whole(
        &self,
        segment: &Segment,
        sentence: &Range<usize>,
        stretch: &mut Stretch,
    ) -> Option<Range<usize>> {
        let is_found =
            |range: &Range<usize>| matches!(self.look_up(segment, range), Some(Recall::Found(_)));
        if self.recaller.is_some() && self.starts_line(segment, sentence) {
            let (mut line, mut left) = (sentence.clone(), stretch.sentences.as_slice());
            while let Some((next, others)) = left.split_last()
                && !segment.text()[line.end..next.start].contains(is_line_end)
            {
                (line.end, left) = (next.end, others);
            }
            if line != *sentence && is_found(&line) {
                stretch.sentences.truncate(left.len());
                return Some(line);
            }
        }
        Some(sentence.clone()).filter(is_found)
    }

    fn recall(&mut self, segment: &Segment, range: &Range<usize>) -> Option<Recall> {
        self.recaller.as_ref()?;
        // A stream may be cut at any line, and that must not change the result.
        if self.context.options.in_target_language.is_some() && self.starts_line(segment, range) {
            self.recaller.as_mut()?.restart();
        }
        let recall = self.look_up(segment, range);
        self.recaller.as_mut()?.pass(&segment.text()[range.clone()]);
        recall
    }

    fn look_up(&self, segment: &Segment, range: &Range<usize>) -> Option<Recall> {
        let tagged = || {
            let edges = &segment.edges()[segment.inner_edges(range)];
            neroli_text::Tagged::of_segment(segment, range.clone(), edges)
        };
        Some(
            self.recaller
                .as_ref()?
                .recall(&segment.text()[range.clone()], tagged),
        )
    }

    fn starts_line(&self, segment: &Segment, range: &Range<usize>) -> bool {
        self.last_end == 0 || segment.text()[self.last_end..range.start].contains(is_line_end)
    }
}

fn parts(
    context: &Context,
    segment: &Segment,
    sentence: Range<usize>,
    stretch: &Stretch,
) -> Vec<(Range<usize>, usize)> {
    let atoms = &stretch.atoms;
    let mut fields = if context.options.raw {
        vec![sentence]
    } else {
        divide(segment, sentence, atoms, context.is_plain)
    };
    join_ranges(segment.text(), &mut fields, &stretch.mentions);
    fields
        .into_iter()
        .flat_map(|field| cut_to_size(context, segment.text(), field, atoms))
        .collect()
}

/// The parts of `range` that fit the model, with their tokens. There are none if it has no tokens.
fn cut_to_size(
    context: &Context,
    text: &str,
    range: Range<usize>,
    atoms: &[Atom],
) -> Vec<(Range<usize>, usize)> {
    let model = context.route.first();
    let long = touching(atoms, &range)
        .iter()
        .filter(|atom| atom.range.len() > LONGEST_TOKENISED_ATOM);
    let edits: Vec<Edit> = long
        .map(|atom| (atom.within(&range).range, "X".to_owned()))
        .collect();
    let short = rewrite(&text[range.clone()], &edits);
    let tokens = model.parts.source_vocabulary().encode(&short.text);
    let mut start = range.start;
    let mut parts = Vec::new();
    // Capitals take several times the tokens of the small letters that the model will be given.
    let count = |is_wanted: fn(char) -> bool| short.text.matches(is_wanted).count();
    let cutting = if count(char::is_uppercase) > count(char::is_lowercase) {
        Cutting::AtLimit
    } else {
        Cutting::of_first_try(context.options.raw)
    };
    for part in cutting.parts(&short.text, &tokens.boundaries, model.parts.token_limit()) {
        let is_last = part.end == tokens.ids.len();
        let end = if is_last {
            range.end
        } else {
            range.start + short.backward.end(tokens.boundaries[part.end])
        };
        let end = atom_across(atoms, end)
            .map_or(end, |atom| atom.range.end.min(range.end))
            .max(start);
        start = end - text[start..end].trim_start_matches(is_space).len();
        // A model takes the `(b)` that starts a text for a noun, and gives it an article.
        if let Some(item) = after_enumerator(&text[start..end])
            && !context.options.raw
            && item.starts_with(char::is_alphabetic)
        {
            start = end - item.len();
        }
        if start < end {
            parts.push((start..end, part.len()));
        }
        start = end;
    }
    parts
}
