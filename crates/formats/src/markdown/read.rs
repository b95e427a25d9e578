//! Finds the runs of inline content, as inlines that tile their bytes.

use std::collections::HashSet;
use std::ops::Range;

use pulldown_cmark::{BrokenLink, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::inline_html::pair_tags;
use crate::inline::{Inline, Kind};

const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_HEADING_ATTRIBUTES)
    .union(Options::ENABLE_MATH)
    .union(Options::ENABLE_GFM)
    .union(Options::ENABLE_WIKILINKS);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Context {
    #[default]
    Paragraph,
    /// One that starts with `#`.
    Heading,
    TableCell,
    ImageText,
}

/// The labels that a document defines for its links.
#[derive(Clone, Debug, Default)]
pub(super) struct Labels(HashSet<String>);

fn fold(label: &str) -> String {
    label.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase().to_uppercase()
}

pub(super) struct Run {
    pub context: Context,
    pub inlines: Vec<Inline>,
}

#[derive(Default)]
pub(super) struct Reading {
    pub html_blocks: Vec<Range<usize>>,
    pub labels: Labels,
}

/// Reads `source` from `start` on, as if it also defined the `known` labels, and calls `take` with each run.
pub(super) fn read(source: &str, start: usize, known: &Labels, take: &mut dyn FnMut(Run)) -> Reading {
    // The parser takes a lone carriage return for a line end in some places only.
    let mut body = source[start..].to_owned();
    for (at, _) in source[start..].match_indices('\r').filter(|(at, _)| !source[start + at..].starts_with("\r\n")) {
        body.replace_range(at..=at, "\n");
    }
    let resolve = |link: BrokenLink| known.0.contains(&fold(&link.reference)).then(|| ("".into(), "".into()));
    let mut events = Parser::new_with_broken_link_callback(&body, EXTENSIONS, Some(resolve)).into_offset_iter();
    let mut reader = Reader { source, done: start, ..Reader::default() };
    reader.reading.labels.0 = events.reference_definitions().iter().map(|(label, _)| fold(label)).collect();
    let mut events = events.by_ref().map(|(event, range)| (event, range.start + start..range.end + start));
    while let Some((event, range)) = events.next() {
        match event {
            Event::Start(tag) if is_opaque(&tag) => {
                let mut depth = 1;
                let mut inside = events.by_ref().take_while(|(event, _)| {
                    depth += i64::from(matches!(event, Event::Start(_))) - i64::from(matches!(event, Event::End(_)));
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
    reader.reading
}

/// Whether the content is no part of the text around it.
fn is_opaque(tag: &Tag) -> bool {
    match tag {
        Tag::Link { link_type, .. } => {
            matches!(link_type, LinkType::Autolink | LinkType::Email | LinkType::WikiLink { .. })
        }
        _ => matches!(tag, Tag::Image { .. } | Tag::CodeBlock(_) | Tag::HtmlBlock),
    }
}

#[derive(Default)]
struct Reader<'a> {
    source: &'a str,
    reading: Reading,
    /// Those that have ended, and are yet to be taken.
    runs: Vec<Run>,
    context: Context,
    inlines: Vec<Inline>,
    /// The end of the last inline.
    done: usize,
}

impl Reader<'_> {
    fn read(&mut self, event: Event, range: Range<usize>) {
        let delimiter = |tag: TagEnd| match tag {
            TagEnd::Strong => 2,
            TagEnd::Strikethrough if self.source[range.clone()].starts_with("~~") => 2,
            _ => 1,
        };
        match event {
            Event::Text(text) => self.read_text(&text, range),
            Event::SoftBreak => self.push(Kind::Wrap, range),
            Event::HardBreak => self.push(Kind::Character('\n'), range),
            Event::Code(_) | Event::InlineMath(_) | Event::DisplayMath(_) | Event::InlineHtml(_) => {
                self.push(Kind::Atom, range)
            }
            Event::FootnoteReference(_) => self.push(Kind::Silent, range),
            Event::Start(tag @ (Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Link { .. })) => {
                self.push(Kind::Open, range.start..range.start + delimiter(tag.to_end()))
            }
            Event::End(tag @ (TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough)) => {
                self.push(Kind::Close, range.end - delimiter(tag)..range.end)
            }
            Event::End(TagEnd::Link) => {
                let start = self.done + self.source[self.done..].find(']').unwrap_or(0);
                self.push(Kind::Close, start..self.with_empty_label(start..range.end).end)
            }
            block => {
                self.end_run();
                self.context = match block {
                    Event::Start(Tag::TableCell) => Context::TableCell,
                    Event::Start(Tag::Heading { .. }) if is_hashed(&self.source[range]) => Context::Heading,
                    _ => Context::Paragraph,
                };
            }
        }
    }

    /// The parser leaves the `[]` of `[label][]` out of its link.
    fn with_empty_label(&self, link: Range<usize>) -> Range<usize> {
        let is_collapsed = self.source[..link.end].ends_with(']') && self.source[link.end..].starts_with("[]");
        link.start..link.end + if is_collapsed { 2 } else { 0 }
    }

    fn read_text(&mut self, text: &str, mut range: Range<usize>) {
        if self.source[range.clone()] != *text {
            let mut decoded = text.chars();
            let entity = decoded.next().filter(|first| !first.is_control() && decoded.next().is_none());
            return self.push(entity.map_or(Kind::Atom, Kind::Character), range);
        }
        let is_escaped = range.start > self.done && self.source[..range.start].ends_with('\\');
        if let Some(first) = text.chars().next().filter(|first| is_escaped && first.is_ascii_punctuation()) {
            self.push(Kind::Character(first), range.start - 1..range.start + 1);
            range.start += 1;
        }
        // The first character is on its own, since it takes any bytes before it.
        range.start = range.start.max(self.done).min(range.end);
        if let Some(first) = self.source[range.clone()].chars().next() {
            self.push(Kind::Character(first), range.start..range.start + first.len_utf8());
            self.push(Kind::Text, self.done..range.end);
        }
    }

    fn read_opaque<'e>(
        &mut self,
        tag: &Tag,
        range: Range<usize>,
        inside: impl Iterator<Item = (Event<'e>, Range<usize>)>,
    ) {
        match tag {
            Tag::CodeBlock(_) => self.end_run(),
            Tag::HtmlBlock => {
                self.end_run();
                // In a quotation, the signs between its lines would be taken for text.
                let mut end = None;
                let mut gaps = inside.filter_map(|(_, line)| self.source.get(end.replace(line.end)?..line.start));
                if gaps.all(|text| text.trim().is_empty()) {
                    self.reading.html_blocks.push(range);
                }
            }
            // In the other kinds of image, the text is the label.
            Tag::Image { link_type: LinkType::Inline | LinkType::Reference, .. } => {
                let mut text = Reader { source: self.source, context: Context::ImageText, ..Reader::default() };
                for (event, part) in inside {
                    if !matches!(event, Event::Text(_) | Event::SoftBreak) {
                        return self.push(Kind::Atom, self.with_empty_label(range));
                    }
                    text.read(event, part);
                }
                text.end_run();
                self.runs.append(&mut text.runs);
                self.push(Kind::Atom, range);
            }
            _ => self.push(Kind::Atom, self.with_empty_label(range)),
        }
    }

    /// Bytes between two events, such as the `>` that starts a line, go to the line end or else to the later inline.
    fn push(&mut self, kind: Kind, range: Range<usize>) {
        let mut start = range.start.max(self.done);
        match self.inlines.last_mut() {
            _ if range.end <= start && kind != Kind::Open && kind != Kind::Close => return,
            Some(last) if matches!(last.kind, Kind::Wrap | Kind::Character('\n')) => {
                *last = Inline::new(last.kind, last.source().start..start)
            }
            Some(_) => start = self.done,
            None => {}
        }
        self.done = range.end.max(start);
        self.inlines.push(Inline::new(kind, start..self.done));
    }

    fn end_run(&mut self) {
        if !self.inlines.is_empty() {
            pair_tags(self.source, &mut self.inlines);
            self.runs.push(Run { context: self.context, inlines: std::mem::take(&mut self.inlines) });
        }
    }
}

fn is_hashed(heading: &str) -> bool {
    !heading.trim_end().contains(['\n', '\r'])
}
