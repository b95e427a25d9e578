//! Markdown: CommonMark with GitHub's extensions, footnotes, formulas and front matter.

mod inline_html;
mod read;
mod tables;
mod write;

use neroli_text::{Segment, TranslatedSegment};

use crate::error::DocumentError;
use crate::hints::Hints;
use crate::plain::Plain;
use crate::prose::lines;
use crate::slots::{Spelling, is_changed};
use crate::{html, inline};
use read::{Context, Labels};
pub(crate) use tables::missing_cells;

/// What is needed to write each segment.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    surroundings: Vec<Surroundings>,
    labels: Labels,
}

/// What a segment lies in.
#[derive(Clone, Debug)]
enum Surroundings {
    Markdown { context: Context, wraps: Box<[usize]> },
    Html(html::Quoting),
}

pub(crate) fn parse(source: &str, hints: Hints) -> Result<(Vec<Segment>, Layout), DocumentError> {
    tables::check(source)?;
    let mut found = Vec::new();
    let reading = read::read(source, body_start(source), &Labels::default(), &mut |run| {
        if inline::has_letters(source, &run.inlines) {
            let (segment, wraps) = inline::segment(source, run.inlines);
            found.push((segment, Surroundings::Markdown { context: run.context, wraps: wraps.into() }));
        }
    });
    for block in reading.html_blocks {
        // The tag that opens a block must stay first, or the rest would be read as Markdown.
        let first_tag = source[block.clone()].find('<').unwrap_or(0);
        let (segments, layout) = html::parse(&source[block.clone()], hints);
        for (segment, quoting) in segments.into_iter().zip(layout.quotings) {
            if segment.extent().start > first_tag {
                found.push((segment.shifted(block.start), Surroundings::Html(quoting)));
            }
        }
    }
    found.sort_unstable_by_key(|(segment, _)| segment.extent().start);
    let (segments, surroundings) = found.into_iter().unzip();
    Ok((segments, Layout { surroundings, labels: reading.labels }))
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
    pub fn spell(&self, index: usize, source: &str, segment: &Segment, translated: &TranslatedSegment) -> Spelling<'_> {
        match &self.surroundings[index] {
            Surroundings::Html(quoting) => Spelling::Escaped(quoting),
            _ if !is_changed(segment, translated) => Spelling::Escaped(&Plain),
            Surroundings::Markdown { context, wraps } => {
                let writer = write::Writer { source, segment, context: *context, wraps, labels: &self.labels };
                Spelling::Draft(writer.write(translated))
            }
        }
    }
}
