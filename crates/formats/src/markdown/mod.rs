//! Markdown: CommonMark with GitHub's extensions, footnotes, formulas and front matter.

mod inline_html;
mod read;
mod write;

use std::ops::Range;

use neroli_text::{Segment, TranslatedSegment};

use crate::html;
use crate::plain::Plain;
use crate::prose::{self, lines};
use crate::splice::{Content, Slot, extent, is_changed};
use read::{Context, Labels};

/// What is needed to write each segment.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    places: Vec<Place>,
    labels: Labels,
}

#[derive(Clone, Debug)]
enum Place {
    Markdown { context: Context, wraps: Vec<usize> },
    Html(Range<usize>, html::Place),
}

pub(crate) fn parse(source: &str) -> (Vec<Segment>, Layout) {
    let reading = read::read(source, body_start(source), &Labels::default());
    let mut found = Vec::new();
    for run in reading.runs.into_iter().filter(|run| prose::has_letters(&run.units)) {
        let (segment, wraps) = prose::segment(source, &run.units);
        found.push((segment, Place::Markdown { context: run.context, wraps }));
    }
    for block in reading.html_blocks {
        // The tag that opens a block must stay first, or the rest would be read as Markdown.
        let first_tag = source[block.clone()].find('<').unwrap_or(0);
        let (segments, layout) = html::parse(&source[block.clone()]);
        let movable = layout.into_places().into_iter().zip(segments).filter(|((range, _), _)| range.start > first_tag);
        found.extend(movable.map(|((range, place), segment)| {
            (segment.shifted(block.start), Place::Html(range.start + block.start..range.end + block.start, place))
        }));
    }
    found.sort_by_cached_key(|(segment, _)| extent(segment).start);
    let (segments, places) = found.into_iter().unzip();
    (segments, Layout { places, labels: reading.labels })
}

/// The offset after the byte-order mark and the front matter, in YAML or TOML.
fn body_start(source: &str) -> usize {
    let mut lines = lines(source);
    let fence = lines.next().map(|line| line.text).filter(|&text| matches!(text, "---" | "+++"));
    let is_end = |text: &str| Some(text) == fence || text == "...";
    // Between two rules there is prose, where front matter starts with a key.
    let has_key = fence.is_some()
        && lines.by_ref().find(|line| !line.text.is_empty() && !line.text.starts_with('#')).is_some_and(|line| {
            line.text.split_once([':', '=', ']']).is_some_and(|(key, _)| key.split_whitespace().count() <= 3)
        });
    let end = has_key.then(|| lines.find(|line| is_end(line.text))).flatten();
    end.map_or(source.len() - source.trim_start_matches('\u{FEFF}').len(), |line| line.range().end)
}

impl Layout {
    pub fn slots(&self, source: &str, segments: &[Segment], translated: &[TranslatedSegment]) -> Vec<Slot<'_>> {
        let mut slots = Vec::with_capacity(segments.len());
        for (index, (place, (segment, translated))) in
            self.places.iter().zip(segments.iter().zip(translated)).enumerate()
        {
            let (range, content) = match place {
                Place::Html(range, place) => (range.clone(), Content::Segment(index, place)),
                _ if !is_changed(segment, translated) => (extent(segment), Content::Segment(index, &Plain)),
                Place::Markdown { context, wraps } => {
                    let writer = write::Writer { source, segment, context: *context, wraps, labels: &self.labels };
                    (extent(segment), Content::Draft(index, writer.write(translated)))
                }
            };
            slots.push(Slot { source: range, content });
        }
        slots
    }
}
