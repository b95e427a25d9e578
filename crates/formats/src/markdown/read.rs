//! Runs the parser over the disguise of a page, and then over the titles of its directives.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use pulldown_cmark::{BrokenLink, Event, LinkType, Options, Parser, Tag};

use super::dialects::{self, Role};
use super::runs::{Reader, Reading, Run};
use super::titles;

const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_HEADING_ATTRIBUTES)
    .union(Options::ENABLE_MATH)
    .union(Options::ENABLE_GFM)
    .union(Options::ENABLE_WIKILINKS);

/// The labels that a document defines for its links.
#[derive(Clone, Debug, Default)]
pub(super) struct Labels(HashSet<String>);

fn fold(label: &str) -> String {
    label
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .to_lowercase()
        .to_uppercase()
}

/// Reads `source` from `start` on, as if it also defined the `known` labels, and calls `take` with each run.
/// It gives the rest of what it found, and the labels that `source` defines.
pub(super) fn read(
    source: &str,
    start: usize,
    known: &Labels,
    is_myst: bool,
    take: &mut dyn FnMut(Run),
) -> (Reading, Labels) {
    let mut reading = Reading {
        is_myst,
        ..Reading::default()
    };
    let (titles, labels) = read_part(
        source,
        start..source.len(),
        false,
        known,
        &mut reading,
        take,
    );
    for title in titles {
        read_part(source, title, true, &labels, &mut reading, take);
    }
    (reading, labels)
}

/// Gives the titles of the directives in it, which are yet to be read, and its labels.
fn read_part(
    source: &str,
    part: Range<usize>,
    is_title: bool,
    known: &Labels,
    reading: &mut Reading,
    take: &mut dyn FnMut(Run),
) -> (Vec<Range<usize>>, Labels) {
    // No block can start within a heading.
    let prefix = if is_title { "# " } else { "" };
    let in_source = |range: Range<usize>| {
        let [start, end] =
            [range.start, range.end].map(|at| part.start + at.saturating_sub(prefix.len()));
        start..end
    };
    let text = if is_title {
        format!("{prefix}{}", &source[part.clone()]).into()
    } else {
        Cow::from(&source[part.clone()])
    };
    let mut disguise = dialects::disguise(&text, reading.is_myst);
    reading.is_myst = disguise.is_myst;
    for span in &mut disguise.spans {
        span.range = in_source(span.range.clone());
        if let Role::Lines(Some(title)) = &mut span.role {
            *title = in_source(title.clone());
        }
    }
    let resolve = |link: BrokenLink| {
        let is_found =
            known.0.contains(&fold(&link.reference)) || is_defined_elsewhere(&link, &disguise.text);
        is_found.then(|| ("".into(), "".into()))
    };
    let mut events =
        Parser::new_with_broken_link_callback(&disguise.text, EXTENSIONS, Some(resolve))
            .into_offset_iter();
    let mut reader = Reader::new(
        source,
        part.start,
        is_title,
        &disguise.spans,
        std::mem::take(reading),
    );
    let mut labels = Labels::default();
    for (label, definition) in events.reference_definitions().iter() {
        labels.0.insert(fold(label));
        let title = definition
            .title
            .as_ref()
            .and_then(|_| titles::of_link(source, in_source(definition.span.clone())));
        reader.reading.titles.extend(title);
    }
    let mut events = events
        .by_ref()
        .map(|(event, range)| (event, in_source(range)));
    while let Some((event, range)) = events.next() {
        reader.note_titles(&event, &range);
        match event {
            Event::Start(tag) if is_opaque(&tag) => {
                let mut depth = 1;
                let mut inside = events.by_ref().take_while(|(event, _)| {
                    depth += i64::from(matches!(event, Event::Start(_)))
                        - i64::from(matches!(event, Event::End(_)));
                    depth > 0
                });
                reader.read_opaque(&tag, range, &mut inside);
                inside.for_each(drop);
            }
            _ => reader.read(event, range),
        }
        reader.runs.drain(..).for_each(&mut *take);
    }
    reader.end_run();
    reader.runs.into_iter().for_each(take);
    *reading = reader.reading;
    (reader.directive_titles, labels)
}

/// Plugins and included files define labels too, so `[text][label]` is a link even if the page does not.
fn is_defined_elsewhere(link: &BrokenLink, page: &str) -> bool {
    let is_index =
        page[..link.span.start].ends_with(|last: char| last.is_alphanumeric() || last == ']');
    let has_more = page[link.span.end..]
        .trim_start_matches("[]")
        .starts_with(['[', '(']);
    matches!(link.link_type, LinkType::Reference | LinkType::Collapsed) && !is_index && !has_more
}

/// Whether the content is no part of the text around it.
fn is_opaque(tag: &Tag) -> bool {
    match tag {
        Tag::Link { link_type, .. } => {
            matches!(
                link_type,
                LinkType::Autolink | LinkType::Email | LinkType::WikiLink { .. }
            )
        }
        _ => matches!(tag, Tag::Image { .. } | Tag::CodeBlock(_) | Tag::HtmlBlock),
    }
}
