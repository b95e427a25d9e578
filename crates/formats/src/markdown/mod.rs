//! Markdown: CommonMark with GitHub's extensions, footnotes, formulas, front matter and the [`dialects`] of sites.

mod anchors;
mod dialects;
mod front_matter;
mod links;
mod read;
mod runs;
mod tables;
mod titles;
mod write;

use std::ops::Range;

use neroli_text::{Segment, TranslatedSegment};

use crate::error::DocumentError;
use crate::hints::Hints;
use crate::message::Sentence;
use crate::plain::Plain;
use crate::reader::{FormatReader, Parsed, count_lines, count_signs};
use crate::slots::{Content, DocumentWriter, Slot, Spelling, is_any_changed, is_changed};
use crate::{html, inline};
use anchors::Anchor;
#[cfg(feature = "files")]
pub use links::addresses;
use read::Labels;
use runs::{Context, Run};

/// What is needed to write each segment.
#[derive(Clone, Debug)]
struct MarkdownWriter {
    surroundings: Vec<Surroundings>,
    labels: Labels,
    anchors: Vec<Anchor>,
    new_addresses: Vec<(Range<usize>, String)>,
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

pub(crate) struct Markdown;

impl FormatReader for Markdown {
    fn read(&self, source: &str, hints: Hints) -> Result<Parsed, DocumentError> {
        tables::check(source)?;
        let mut found = Found::default();
        let (start, settings) = front_matter::read(source);
        let is_myst = hints.site.is_some_and(|site| site.is_myst);
        let (reading, labels) =
            read::read(source, start, &Labels::default(), is_myst, &mut |run| {
                found.add_run(source, run)
            });
        for value in settings.into_iter().chain(reading.titles) {
            if value.text.text().contains(char::is_alphabetic) {
                let (segment, sentence) = Sentence::of_prose(value);
                found
                    .segments
                    .push((segment, Surroundings::Value(Box::new(sentence))));
            }
        }
        for block in reading.html_blocks {
            found.add_html(source, block, hints);
        }

        found
            .segments
            .sort_unstable_by_key(|(segment, _)| segment.extent().start);
        let (segments, surroundings) = found.segments.into_iter().unzip();
        let writer = MarkdownWriter {
            surroundings,
            labels,
            anchors: anchors::find(source, &reading.headings, hints.site, reading.is_myst),
            new_addresses: links::replacements(source, reading.code, hints.moved_links),
            options: found.options,
        };
        Ok(Parsed::new(segments, writer))
    }

    fn count_parts(&self, source: &str) -> usize {
        let is_bullet = |pair: &&[u8]| {
            matches!(
                pair,
                [b'-' | b'+', b' ' | b'\t'] | [b'0'..=b'9', b'.' | b')']
            )
        };
        let bullets = source.as_bytes().windows(2).filter(is_bullet).count();
        let missing_cells: usize = tables::missing_cells(source).map(|(_, cells)| cells).sum();
        count_lines(source)
            + count_signs(source, b"*_~`[]<>&\\|$!\0")
            + bullets
            + missing_cells
            + html::count_translated_attributes(source)
    }
}

/// What has been found in a page so far, in no order.
#[derive(Default)]
struct Found {
    segments: Vec<(Segment, Surroundings)>,
    options: Vec<html::OptionValue>,
}

impl Found {
    fn add_run(&mut self, source: &str, run: Run) {
        if inline::has_letters(source, &run.inlines) {
            let (segment, wraps) = inline::segment(source, run.inlines);
            let surroundings = Surroundings::Markdown {
                context: run.context,
                wraps: wraps.into(),
            };
            self.segments.push((segment, surroundings));
        }
    }

    fn add_html(&mut self, source: &str, block: Range<usize>, hints: Hints) {
        let markup = &source[block.clone()];
        // The tag that opens a block must stay first, or the rest would be read as Markdown.
        let first_tag = markup.find('<').unwrap_or(0);
        let (segments, writer) = html::parse(markup, html::Flavour::WebPage, hints);
        for (segment, quoting) in segments.into_iter().zip(writer.quotings) {
            if segment.extent().start > first_tag {
                self.segments
                    .push((segment.shifted(block.start), Surroundings::Html(quoting)));
            }
        }
        for option in writer.options {
            self.options.push(option.shifted(block.start));
        }
    }
}

impl DocumentWriter for MarkdownWriter {
    fn slots(
        &self,
        segments: &[Segment],
        translated: &[TranslatedSegment],
        _target_language: Option<&str>,
    ) -> Vec<Slot> {
        let mut slots: Vec<Slot> = self
            .options
            .iter()
            .filter_map(|option| option.slot(segments, translated))
            .collect();
        for (place, address) in &self.new_addresses {
            slots.push(Slot::literal(place.clone(), address.clone()));
        }
        for Anchor {
            heading,
            at,
            markup,
        } in &self.anchors
        {
            if !markup.is_empty() && is_any_changed(segments, translated, heading) {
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

    fn spell(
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
                let writer = write::RunWriter {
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
