//! Puts translated sentences back between their gaps, and the segments back into their document.

use std::ops::Range;

use neroli_formats::Document;
use neroli_text::{OffsetMap, Segment, TranslatedSegment, is_line_end, is_space};

use super::marks;
use super::sentences::Place;
use crate::AnnotatedText;
use crate::guard::Restored;
use crate::service::Link;

/// The document with the `translations` of the sentences at `places`, which has a list for each segment.
pub(super) async fn assemble(
    link: &Link,
    (document, source): (&Document, &str),
    places: &[Vec<Place>],
    translations: &[&Restored],
    language: Option<&str>,
) -> AnnotatedText {
    let (mut segments, mut starts) = (Vec::with_capacity(places.len()), Vec::with_capacity(translations.len()));
    for (segment, places) in document.segments().iter().zip(places) {
        let mut output = TranslatedSegment::default();
        let (mut done, mut edges_done) = (0, 0);
        for place in places {
            link.pace(place.text.len()).await;
            write_gap(segment, done..place.text.start, edges_done..place.edges.start, language, &mut output);
            let (restored, edges) = (translations[starts.len()], &segment.edges()[place.edges.clone()]);
            starts.push((segments.len(), output.text.len()));
            if restored.translation.text == segment.text()[place.text.clone()] {
                output.copy(segment, place.text.clone(), edges);
            } else {
                marks::write(segment, &place.text, edges, restored, &mut output);
            }
            (done, edges_done) = (place.text.end, place.edges.end);
        }
        output.copy(segment, done..segment.text().len(), &segment.edges()[edges_done..]);
        segments.push(output);
    }

    let rendered = document.render(source, &segments, language);
    let mut target = AnnotatedText::default();
    for ((segment, start), restored) in starts.into_iter().zip(translations) {
        annotate(
            &mut target,
            &segments[segment].text,
            &rendered.maps[segment],
            start,
            &restored.translation.boundaries,
        );
    }
    target.text = rendered.text;
    target
}

/// Adds a sentence whose token `boundaries` count from `start` in the `plain` text that `map` leads from.
pub(super) fn annotate(text: &mut AnnotatedText, plain: &str, map: &OffsetMap, start: usize, boundaries: &[usize]) {
    let sentence = map.range(start..start + boundaries[boundaries.len() - 1]);
    let token = |pair: &[usize]| {
        let (first, end) = (start + pair[0], start + pair[1]);
        let visible = end - plain[first..end].trim_start_matches(is_space).len();
        match first == end {
            true => [map.end(end).clamp(sentence.start, sentence.end); 2],
            // Markup may lie between a token's spaces and its letters.
            false if visible < end && map.end(visible) < map.start(visible) => [map.start(visible), map.end(end)],
            false => [map.start(first), map.end(end)],
        }
    };
    text.push_sentence(sentence.clone(), boundaries.windows(2).map(token).map(|[start, end]| start..end));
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
    let is_unspaced = language.is_some_and(|code| matches!(code.split(['-', '_']).next(), Some("zh" | "ja")));
    let ends_sentence =
        segment.text()[..gap.start].ends_with(|last: char| !last.is_alphanumeric() || neroli_text::is_unspaced(last));
    let needs_space = follows_sentence && text.is_empty() && !is_unspaced && ends_sentence;
    if follows_sentence && is_unspaced && !text.contains(is_line_end) && text.trim_matches(' ').is_empty() {
        gap.end = gap.start;
    }
    let edges = &segment.edges()[edges];
    let closing = edges.iter().take_while(|edge| needs_space && matches!(edge, neroli_text::Edge::Close(_))).count();
    output.copy(segment, gap.start..gap.start, &edges[..closing]);
    output.push_text(if needs_space { " " } else { "" });
    output.copy(segment, gap, &edges[closing..]);
}
