//! Markdown: CommonMark with GitHub's extensions, footnotes, formulas, front matter and the [`dialects`] of sites.

mod anchors;
mod dialects;
mod front_matter;
mod read;
mod runs;
mod tables;
mod titles;
mod write;

use neroli_text::{Segment, TranslatedSegment};

use crate::error::DocumentError;
use crate::hints::Hints;
use crate::message::{Sentence, Value};
use crate::plain::Plain;
use crate::slots::{Content, Slot, Spelling, is_any_changed, is_changed};
use crate::{html, inline};
use anchors::Anchor;
use read::Labels;
use runs::Context;
pub(crate) use tables::missing_cells;

/// What is needed to write each segment.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    surroundings: Vec<Surroundings>,
    labels: Labels,
    anchors: Vec<Anchor>,
    options: Vec<html::OptionValue>,
}

/// What a segment lies in.
#[derive(Clone, Debug)]
enum Surroundings {
    Markdown {
        context: Context,
        wraps: Box<[usize]>,
    },
    Html(html::Quoting),
    /// A value of the front matter, or a title in quotes.
    Value(Box<Sentence>),
}

pub(crate) fn parse(source: &str, hints: Hints) -> Result<(Vec<Segment>, Layout), DocumentError> {
    tables::check(source)?;
    let (mut found, mut options) = (Vec::new(), Vec::new());
    let (start, mut values) = front_matter::read(source);
    let (mut reading, labels) = read::read(source, start, &Labels::default(), &mut |run| {
        if inline::has_letters(source, &run.inlines) {
            let (segment, wraps) = inline::segment(source, run.inlines);
            found.push((
                segment,
                Surroundings::Markdown {
                    context: run.context,
                    wraps: wraps.into(),
                },
            ));
        }
    });
    values.append(&mut reading.titles);
    for value in values
        .into_iter()
        .filter(|value: &Value| value.text.text().contains(char::is_alphabetic))
    {
        let (segment, sentence) = Sentence::of_prose(value);
        found.push((segment, Surroundings::Value(Box::new(sentence))));
    }
    for block in reading.html_blocks {
        // The tag that opens a block must stay first, or the rest would be read as Markdown.
        let first_tag = source[block.clone()].find('<').unwrap_or(0);
        let (segments, layout) = html::parse(&source[block.clone()], hints);
        for (segment, quoting) in segments.into_iter().zip(layout.quotings) {
            if segment.extent().start > first_tag {
                found.push((segment.shifted(block.start), Surroundings::Html(quoting)));
            }
        }
        options.extend(
            layout
                .options
                .into_iter()
                .map(|option| option.shifted(block.start)),
        );
    }
    found.sort_unstable_by_key(|(segment, _)| segment.extent().start);
    let (segments, surroundings) = found.into_iter().unzip();
    let anchors = anchors::find(source, &reading.headings, hints.site);
    Ok((
        segments,
        Layout {
            surroundings,
            labels,
            anchors,
            options,
        },
    ))
}

impl Layout {
    pub fn slots(&self, segments: &[Segment], translated: &[TranslatedSegment]) -> Vec<Slot> {
        let mut slots: Vec<Slot> = self
            .options
            .iter()
            .filter_map(|option| option.slot(segments, translated))
            .collect();
        for Anchor {
            heading,
            at,
            markup,
        } in &self.anchors
        {
            if is_any_changed(segments, translated, heading) {
                slots.push(Slot::literal(*at..*at, markup.clone()));
            }
        }
        for (index, (segment, translated)) in segments.iter().zip(translated).enumerate() {
            slots.push(match &self.surroundings[index] {
                Surroundings::Value(sentence) if is_changed(segment, translated) => {
                    Slot::new(sentence.place(), Content::Segment(index))
                }
                Surroundings::Value(sentence) => Slot::new(sentence.place(), Content::Kept(index)),
                _ => Slot::new(segment.extent(), Content::Segment(index)),
            });
        }
        slots
    }

    pub fn spell(
        &self,
        index: usize,
        source: &str,
        segment: &Segment,
        translated: &TranslatedSegment,
    ) -> Spelling<'_> {
        match &self.surroundings[index] {
            Surroundings::Html(quoting) => Spelling::Escaped(quoting),
            Surroundings::Value(sentence) => {
                Spelling::Draft(sentence.write_delimited(source, segment, translated))
            }
            _ if !is_changed(segment, translated) => Spelling::Escaped(&Plain),
            Surroundings::Markdown { context, wraps } => {
                let writer = write::Writer {
                    source,
                    segment,
                    context: *context,
                    wraps,
                    labels: &self.labels,
                };
                Spelling::Draft(writer.write(translated))
            }
        }
    }
}
