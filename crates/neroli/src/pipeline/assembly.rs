//! Puts translated sentences back between their gaps, and keeps of each only what was asked for.

use std::ops::Range;
use std::sync::Arc;

use neroli_text::{
    ATOM, Edge, OffsetMap, Piece, Segment, Tag, Tagged, TranslatedSegment, is_line_end, is_space,
    is_unspaced,
};

use super::context::Context;
use super::marks;
use super::sentences::Location;
use crate::guard::Restored;
use crate::review::{find_left_words, find_term_uses};
use crate::translation::Translation;
use crate::{AnnotatedText, Repair, RepairKind, Response, ReviewRow, WordLink};

/// One text's translation, before its format has written it.
pub(super) struct Assembly {
    /// All that concerns the source. The targets of its word links still count in their segments.
    pub response: Response,
    /// With each sentence's best translation, with its second best, and so on.
    pub versions: Vec<Version>,
    /// For each sentence, if quality was asked for.
    pub log_probabilities: Vec<Vec<f32>>,
    /// How many sentences it has.
    pub sentences: usize,
}

#[derive(Clone, Default)]
pub(super) struct Version {
    pub segments: Vec<TranslatedSegment>,
    /// None are kept if only the text is wanted.
    pub sentences: Vec<Written>,
    pub scores: Vec<f32>,
}

/// Where a sentence's translation lies.
#[derive(Clone)]
pub(super) struct Written {
    pub segment: usize,
    pub start: usize,
    /// Of its tokens, from `start`. It is empty unless tokens are wanted.
    pub boundaries: Vec<usize>,
}

pub(super) struct Assembler<'a> {
    context: &'a Context<'a>,
    segments: &'a [Segment],
    assembly: Assembly,
    /// How much of the text and the edges of the last segment begun is written.
    done: usize,
    edges_done: usize,
}

impl<'a> Assembler<'a> {
    pub fn new(context: &'a Context<'a>, segments: &'a [Segment]) -> Self {
        let version = Version {
            segments: Vec::with_capacity(segments.len()),
            ..Version::default()
        };
        let assembly = Assembly {
            response: Response::default(),
            versions: vec![version],
            log_probabilities: vec![],
            sentences: 0,
        };
        Self {
            context,
            segments,
            assembly,
            done: 0,
            edges_done: 0,
        }
    }

    /// Sentences must come in order. One with fewer translations than there are versions gives its last to the rest.
    pub async fn add(&mut self, location: &Location, mut ranked: Vec<Restored>) {
        self.advance_to(location.segment).await;
        let (segment, options) = (&self.segments[location.segment], self.context.options);
        let versions = &mut self.assembly.versions;
        while versions.len() < ranked.len() {
            versions.push(versions[versions.len() - 1].clone());
        }
        let mut tags = Vec::new();
        for (rank, version) in versions.iter_mut().enumerate() {
            let (restored, output) = (
                &ranked[rank.min(ranked.len() - 1)],
                &mut version.segments[location.segment],
            );
            let (gap, gap_edges) = (
                self.done..location.range.start,
                self.edges_done..location.edges.start,
            );
            write_gap(
                segment,
                gap,
                gap_edges,
                self.context.route.last().target_language(),
                output,
            );
            let (start, edges) = (output.text.len(), &segment.edges()[location.edges.clone()]);
            let first_piece = output.pieces.len();
            if restored.translation.text == segment.text()[location.range.clone()] {
                output.copy(segment, location.range.clone(), edges);
            } else {
                marks::write(segment, &location.range, edges, restored, output);
            }
            if options.wants_review_rows() && rank == 0 {
                tags = tags_written(segment, output, first_piece, start);
            }
            if self.context.is_plain && segment.is_plain() {
                // Copies and new text are written alike, so one piece serves however many sentences there are.
                output.pieces.clear();
                output.pieces.push(Piece::Text {
                    text: 0..output.text.len(),
                });
            }
            if options.wants_tokens() || (options.word_links && rank == 0) {
                let boundaries = if options.wants_tokens() {
                    restored.translation.boundaries.clone()
                } else {
                    vec![]
                };
                version.sentences.push(Written {
                    segment: location.segment,
                    start,
                    boundaries,
                });
            }
            if options.alternatives > 0 {
                version.scores.push(restored.translation.score);
            }
        }
        (self.done, self.edges_done) = (location.range.end, location.edges.end);
        if options.wants_review_rows() {
            self.add_review_row(location, &ranked[0], tags);
        }
        self.record(segment, location.range.clone(), ranked.swap_remove(0));
    }

    /// Its repairs follow when they are recorded, and its place once the whole text is assembled.
    fn add_review_row(&mut self, location: &Location, restored: &Restored, tags: Vec<Tag>) {
        let segment = &self.segments[location.segment];
        let source = &segment.text()[location.range.clone()];
        let translation = &restored.translation;
        let route = self.context.route;
        let links = word_links(source, translation);
        let edges = &segment.edges()[location.edges.clone()];
        self.assembly.response.review_rows.push(ReviewRow {
            place: None,
            range: segment.origins().range(location.range.clone()),
            source: source.to_owned(),
            translation: translation.text.clone(),
            language: route.last().target_language().map(str::to_owned),
            log_probability: translation.confidence.total,
            repairs: Vec::new(),
            left_words: find_left_words(source, restored, route),
            is_withheld: false,
            origin: restored.origin.clone(),
            source_language: route.first().source_language().map(str::to_owned),
            tags: [
                Tagged::of_segment(segment, location.range.clone(), edges).tags,
                tags,
            ],
            segment: location.segment,
            terms: find_term_uses(source, &translation.text, &links, route),
        });
    }

    fn record(&mut self, segment: &Segment, range: Range<usize>, restored: Restored) {
        let Restored {
            translation,
            mut repairs,
            ..
        } = restored;
        let (response, options) = (&mut self.assembly.response, self.context.options);
        let in_document = |part: Range<usize>| {
            segment
                .origins()
                .range(range.start + part.start..range.start + part.end)
        };
        let source = &segment.text()[range.clone()];
        if let Some(tokens) = translation.skipped.as_ref().filter(|_| !options.raw) {
            let [start, end] =
                [tokens.start, tokens.end].map(|token| translation.source_boundaries[token]);
            repairs.push((
                RepairKind::Unaligned,
                end - source[start..end].trim_start_matches(is_space).len()..end,
            ));
        }
        let earlier_repairs = response.repairs.len();
        if !repairs.is_empty() {
            let (sentence, texts) = (
                self.assembly.sentences,
                Arc::new((source.to_owned(), translation.text.clone())),
            );
            for (kind, cause) in repairs {
                let range = in_document(cause.clone());
                response.repairs.push(Repair {
                    kind,
                    sentence,
                    range,
                    texts: Arc::clone(&texts),
                    cause,
                });
            }
        }
        if options.wants_review_rows()
            && let Some(row) = response.review_rows.last_mut()
        {
            row.repairs = response.repairs[earlier_repairs..].to_vec();
        }
        if options.wants_tokens() {
            annotate(
                &mut response.source,
                segment.text(),
                segment.origins(),
                range.start,
                &translation.source_boundaries,
            );
        }
        if options.word_links {
            let start = self.assembly.versions[0].sentences[self.assembly.sentences].start;
            let mut links = word_links(source, &translation);
            for link in &mut links {
                link.source = in_document(link.source.clone());
                link.target = start + link.target.start..start + link.target.end;
            }
            response.links.push(links);
        }
        if options.alignments {
            response.alignments.push(translation.alignment);
        }
        if options.quality {
            self.assembly
                .log_probabilities
                .push(translation.log_probabilities);
        }
        self.assembly.sentences += 1;
    }

    pub async fn finish(mut self) -> Assembly {
        self.advance_to(self.segments.len()).await;
        self.assembly
    }

    /// Copies the rest of the segments before `index`, and begins that one if there is one.
    async fn advance_to(&mut self, index: usize) {
        for next in self.assembly.versions[0].segments.len()..=index {
            for version in &mut self.assembly.versions {
                if let Some(output) = version.segments.last_mut() {
                    let segment = &self.segments[next - 1];
                    output.copy(
                        segment,
                        self.done..segment.text().len(),
                        &segment.edges()[self.edges_done..],
                    );
                    output.text.shrink_to_fit();
                    output.pieces.shrink_to_fit();
                }
                if next < self.segments.len() {
                    version.segments.push(TranslatedSegment::default());
                }
            }
            (self.done, self.edges_done) = (0, 0);
            self.context.dispatcher.pace(0).await;
        }
    }
}

/// The tags in the pieces of `output` from `first_piece` on. Their offsets count from `start`.
fn tags_written(
    segment: &Segment,
    output: &TranslatedSegment,
    first_piece: usize,
    start: usize,
) -> Vec<Tag> {
    let mut tags = Vec::new();
    // New text joins the piece before it.
    let joined = first_piece
        .checked_sub(1)
        .and_then(|last| output.pieces.get(last));
    let mut end = match joined {
        Some(Piece::Text { text }) => text.end,
        _ => start,
    };
    for piece in (first_piece..).map_while(|index| output.pieces.get(index)) {
        match piece {
            Piece::Text { text } => end = text.end,
            Piece::Copy { text, original } => {
                for (at, _) in output.text[text.clone()].match_indices(ATOM) {
                    tags.push(Tag::of_atom(
                        segment,
                        original.start + at,
                        text.start + at - start,
                    ));
                }
                end = text.end;
            }
            Piece::Edge(edge) => tags.push(Tag::of_edge(edge, end - start)),
        }
    }
    tags
}

/// Their ranges count from the starts of the sentence and of its translation.
fn word_links(source: &str, translation: &Translation) -> Vec<WordLink> {
    let alone = |text: &str, boundaries: &[usize]| {
        let mut annotated = AnnotatedText::from_text(text.to_owned());
        annotated.push_sentence(
            0..text.len(),
            boundaries.windows(2).map(|pair| pair[0]..pair[1]),
        );
        annotated
    };
    let (source, target) = (
        alone(source, &translation.source_boundaries),
        alone(&translation.text, &translation.boundaries),
    );
    let sentences = source.sentence(0).zip(target.sentence(0));
    let mut links = sentences.map_or_else(Vec::new, |(source, target)| {
        translation.alignment.word_links(source, target)
    });
    links.shrink_to_fit();
    links
}

/// Adds a sentence whose token `boundaries` count from `start` in the `plain` text that `map` leads from.
pub(super) fn annotate(
    text: &mut AnnotatedText,
    plain: &str,
    map: &OffsetMap,
    start: usize,
    boundaries: &[usize],
) {
    let sentence = map.range(start..start + boundaries[boundaries.len() - 1]);
    let token = |pair: &[usize]| {
        let (first, end) = (start + pair[0], start + pair[1]);
        let visible = end - plain[first..end].trim_start_matches(is_space).len();
        match first == end {
            true => [map.end(end).clamp(sentence.start, sentence.end); 2],
            // Markup may lie between a token's spaces and its letters.
            false if visible < end && map.end(visible) < map.start(visible) => {
                [map.start(visible), map.end(end)]
            }
            false => [map.start(first), map.end(end)],
        }
    };
    text.push_sentence(
        sentence.clone(),
        boundaries
            .windows(2)
            .map(token)
            .map(|[start, end]| start..end),
    );
}

/// Copies the gap before a sentence. But Chinese and Japanese put no space between sentences, and other languages need one.
fn write_gap(
    segment: &Segment,
    mut gap: Range<usize>,
    edges: Range<usize>,
    language: Option<&str>,
    output: &mut TranslatedSegment,
) {
    let (text, follows_sentence) = (&segment.text()[gap.clone()], gap.start > 0);
    let omits_spaces =
        language.is_some_and(|code| matches!(code.split(['-', '_']).next(), Some("zh" | "ja")));
    let ends_sentence = segment.text()[..gap.start]
        .ends_with(|last: char| !last.is_alphanumeric() || is_unspaced(last));
    let needs_space = follows_sentence && text.is_empty() && !omits_spaces && ends_sentence;
    if follows_sentence
        && omits_spaces
        && !text.contains(is_line_end)
        && text.trim_matches(' ').is_empty()
    {
        gap.end = gap.start;
    }
    let edges = &segment.edges()[edges];
    let closing = edges
        .iter()
        .take_while(|edge| needs_space && matches!(edge, Edge::Close(_)))
        .count();
    output.copy(segment, gap.start..gap.start, &edges[..closing]);
    output.push_text(if needs_space { " " } else { "" });
    output.copy(segment, gap, &edges[closing..]);
}
