//! Gathers the parser's events into runs of inline content, as inlines that tile their bytes.

use std::ops::Range;

use neroli_text::placeholders::TemplateTag;
use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

use super::anchors::Heading;
use super::dialects::{Role, Span};
use super::titles;
use crate::inline::{Inline, InlineKind};
use crate::message::Value;
use crate::prose::pair_tags;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Context {
    #[default]
    Paragraph,
    /// One that starts with `#`, or a directive's title.
    Heading,
    TableCell,
    ImageText,
}

pub(super) struct Run {
    pub context: Context,
    pub inlines: Vec<Inline>,
}

#[derive(Default)]
pub(super) struct Reading {
    pub html_blocks: Vec<Range<usize>>,
    pub headings: Vec<Heading>,
    pub titles: Vec<Value>,
    /// In order, but for those in the titles of directives.
    pub code: Vec<Range<usize>>,
    pub is_myst: bool,
}

#[derive(Default)]
pub(super) struct Reader<'a> {
    source: &'a str,
    is_title: bool,
    /// The dialects' syntax that is yet to come.
    spans: &'a [Span],
    pub directive_titles: Vec<Range<usize>>,
    heading: Option<Heading>,
    open_marks: usize,
    is_in_role: bool,
    pub reading: Reading,
    /// Those that have ended, and are yet to be taken.
    pub runs: Vec<Run>,
    context: Context,
    inlines: Vec<Inline>,
    /// The end of the last inline.
    done: usize,
}

impl<'a> Reader<'a> {
    /// For the part of `source` from `start` on. It adds to `reading`.
    pub fn new(
        source: &'a str,
        start: usize,
        is_title: bool,
        spans: &'a [Span],
        reading: Reading,
    ) -> Self {
        Self {
            source,
            is_title,
            spans,
            reading,
            done: start,
            ..Self::default()
        }
    }

    pub fn read(&mut self, event: Event, range: Range<usize>) {
        let delimiter = |tag: TagEnd| match tag {
            TagEnd::Strong => 2,
            TagEnd::Strikethrough if self.source[range.clone()].starts_with("~~") => 2,
            _ => 1,
        };
        self.note_heading(&event, &range);
        if let Event::Code(_) = event {
            self.reading.code.push(range.clone());
        }
        match event {
            Event::Text(text) => self.read_disguised(&text, range),
            Event::SoftBreak => self.push(InlineKind::Wrap, range),
            Event::HardBreak => self.push(InlineKind::Character('\n'), range),
            Event::Code(_)
            | Event::InlineMath(_)
            | Event::DisplayMath(_)
            | Event::InlineHtml(_) => self.push(InlineKind::Atom, range),
            Event::FootnoteReference(_) => self.push(InlineKind::Silent, range),
            Event::Start(
                tag @ (Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Link { .. }),
            ) => self.push(
                InlineKind::Open,
                range.start..range.start + delimiter(tag.to_end()),
            ),
            Event::End(tag @ (TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough)) => {
                self.push(InlineKind::Close, range.end - delimiter(tag)..range.end)
            }
            Event::End(TagEnd::Link) => {
                let start = self.done + self.source[self.done..].find(']').unwrap_or(0);
                self.push(
                    InlineKind::Close,
                    start..self.with_empty_label(start..range.end).end,
                )
            }
            block => {
                self.end_run();
                self.context = match block {
                    Event::Start(Tag::TableCell) => Context::TableCell,
                    Event::Start(Tag::Heading { .. })
                        if self.is_title || is_hashed(&self.source[range]) =>
                    {
                        Context::Heading
                    }
                    _ => Context::Paragraph,
                };
            }
        }
    }

    pub fn note_titles(&mut self, event: &Event, range: &Range<usize>) {
        match event {
            Event::Start(
                Tag::Link {
                    link_type, title, ..
                }
                | Tag::Image {
                    link_type, title, ..
                },
            ) if *link_type == LinkType::Inline && !title.is_empty() => self
                .reading
                .titles
                .extend(titles::of_link(self.source, range.clone())),
            Event::InlineHtml(_) => self
                .reading
                .titles
                .extend(titles::of_tag(self.source, range.clone())),
            _ => {}
        }
    }

    fn note_heading(&mut self, event: &Event, range: &Range<usize>) {
        match (event, &mut self.heading) {
            (
                Event::Start(Tag::Heading {
                    id, classes, attrs, ..
                }),
                _,
            ) if !self.is_title => {
                if let Some(span) = self
                    .next_span(range)
                    .filter(|span| span.range.start <= range.start)
                {
                    return self.read_span(span);
                }
                let has_id = id.is_some()
                    || attrs
                        .iter()
                        .any(|(name, _)| name.starts_with(":#") || name.as_ref() == "id");
                let has_attributes = !classes.is_empty() || !attrs.is_empty();
                self.heading = Some(Heading {
                    line_start: self.source[..range.start]
                        .rfind(['\n', '\r'])
                        .map_or(neroli_text::start_of_text(self.source), |at| at + 1),
                    start: usize::MAX,
                    has_id,
                    has_attributes,
                    ..Heading::default()
                });
            }
            (Event::End(TagEnd::Heading(_)), Some(heading)) => {
                let rest = &self.source[self.done..];
                heading.start = self
                    .inlines
                    .first()
                    .map_or(heading.start, |it| it.source().start.min(heading.start));
                heading.end = self.done
                    + rest[..rest.find(['\n', '\r']).unwrap_or(rest.len())]
                        .trim_end()
                        .len();
                self.reading.headings.extend(
                    self.heading
                        .take()
                        .filter(|heading| heading.start <= heading.end),
                );
            }
            (_, Some(heading)) => {
                heading.start = heading.start.min(range.start);
                if let Event::Text(text) | Event::Code(text) | Event::InlineMath(text) = event {
                    heading.text += text;
                }
            }
            _ => {}
        }
    }

    /// The first span that overlaps `range`. Those before it lay in code, or in the target of a link.
    fn next_span(&mut self, range: &Range<usize>) -> Option<&'a Span> {
        self.spans = &self.spans[self
            .spans
            .partition_point(|span| span.range.end <= range.start)..];
        self.spans
            .first()
            .filter(|span| span.range.start < range.end)
    }

    fn read_disguised(&mut self, text: &str, mut range: Range<usize>) {
        let (start, is_literal) = (range.start, text.len() == range.len());
        let part = |own: &Range<usize>| {
            text.get(own.start - start..own.end - start)
                .unwrap_or_default()
        };
        while let Some(span) = self.next_span(&range).filter(|_| is_literal) {
            if range.start < span.range.start {
                self.read_text(
                    part(&(range.start..span.range.start)),
                    range.start..span.range.start,
                );
            }
            self.read_span(span);
            range.start = span.range.end.min(range.end);
        }
        // A span that starts an indented line may have reached further than its disguise shows.
        range.start = range.start.max(self.done.min(range.end));
        if !range.is_empty() {
            self.read_text(if is_literal { part(&range) } else { text }, range);
        }
    }

    fn read_span(&mut self, span: &'a Span) {
        let range = span.range.clone();
        self.spans = &self.spans[1..];
        match (&span.role, self.inlines.last_mut()) {
            (Role::Attributes, Some(last))
                if matches!(last.kind, InlineKind::Close | InlineKind::Atom)
                    && self.done == range.start =>
            {
                *last = Inline::new(last.kind, last.source().start..range.end);
                self.done = range.end;
            }
            (Role::Statement | Role::Lines(_) | Role::Attributes, _) if self.open_marks == 0 => {
                self.end_run();
                self.done = range.end;
                if let Role::Lines(Some(title)) = &span.role {
                    self.directive_titles.push(title.clone());
                    return self
                        .reading
                        .titles
                        .extend(titles::of_tag(self.source, range.start..title.start));
                }
            }
            (Role::Open, _) => {
                self.is_in_role = true;
                self.push(InlineKind::Open, range.clone());
            }
            (Role::Close, _) if self.is_in_role => {
                self.is_in_role = false;
                self.push(InlineKind::Close, range.clone());
            }
            _ => self.push(InlineKind::Atom, range.clone()),
        }
        if self.source[range.clone()].starts_with(['<', '{', ':']) {
            self.reading
                .titles
                .extend(titles::of_tag(self.source, first_tag(self.source, range)));
        }
    }

    /// The parser leaves the `[]` of `[label][]` out of its link.
    fn with_empty_label(&self, link: Range<usize>) -> Range<usize> {
        let is_collapsed =
            self.source[..link.end].ends_with(']') && self.source[link.end..].starts_with("[]");
        link.start..link.end + if is_collapsed { 2 } else { 0 }
    }

    fn read_text(&mut self, text: &str, mut range: Range<usize>) {
        if self.source[range.clone()] != *text {
            let mut decoded = text.chars();
            let entity = decoded
                .next()
                .filter(|first| !first.is_control() && decoded.next().is_none());
            return self.push(
                entity.map_or(InlineKind::Atom, InlineKind::Character),
                range,
            );
        }
        let is_escaped = range.start > self.done && self.source[..range.start].ends_with('\\');
        if let Some(first) = text
            .chars()
            .next()
            .filter(|first| is_escaped && first.is_ascii_punctuation())
        {
            self.push(
                InlineKind::Character(first),
                range.start - 1..range.start + 1,
            );
            range.start += 1;
        }
        // The first character is on its own, since it takes any bytes before it.
        range.start = range.start.max(self.done).min(range.end);
        if let Some(first) = self.source[range.clone()].chars().next() {
            self.push(
                InlineKind::Character(first),
                range.start..range.start + first.len_utf8(),
            );
            self.push(InlineKind::Text, self.done..range.end);
        }
    }

    pub fn read_opaque<'e>(
        &mut self,
        tag: &Tag,
        range: Range<usize>,
        inside: impl Iterator<Item = (Event<'e>, Range<usize>)>,
    ) {
        match tag {
            Tag::CodeBlock(_) => {
                self.end_run();
                self.reading.code.push(range);
            }
            Tag::HtmlBlock => {
                self.end_run();
                // In a quotation, the signs between its lines would be taken for text.
                let mut end = None;
                let mut gaps = inside
                    .filter_map(|(_, line)| self.source.get(end.replace(line.end)?..line.start));
                if gaps.all(|text| text.trim().is_empty()) {
                    self.reading.html_blocks.push(range);
                }
            }
            // In the other kinds of image, the text is the label.
            Tag::Image {
                link_type: LinkType::Inline | LinkType::Reference,
                ..
            } => {
                let mut text = Reader {
                    source: self.source,
                    context: Context::ImageText,
                    ..Reader::default()
                };
                // A template fills in some of this one.
                if self.next_span(&range).is_some_and(|span| {
                    !self.source[range.start..span.range.start.max(range.start)].contains(']')
                }) {
                    return self.push(InlineKind::Atom, range);
                }
                for (event, part) in inside {
                    if !matches!(event, Event::Text(_) | Event::SoftBreak) {
                        return self.push(InlineKind::Atom, self.with_empty_label(range));
                    }
                    text.read(event, part);
                }
                text.end_run();
                self.runs.append(&mut text.runs);
                self.push(InlineKind::Atom, range);
            }
            _ => self.push(InlineKind::Atom, self.with_empty_label(range)),
        }
    }

    /// Bytes between two events, such as the `>` that starts a line, go to the line end or else to the later inline.
    fn push(&mut self, kind: InlineKind, range: Range<usize>) {
        let mut start = range.start.max(self.done);
        match self.inlines.last_mut() {
            _ if range.end <= start && kind != InlineKind::Open && kind != InlineKind::Close => {
                return;
            }
            Some(last) if matches!(last.kind, InlineKind::Wrap | InlineKind::Character('\n')) => {
                *last = Inline::new(last.kind, last.source().start..start)
            }
            Some(_) => start = self.done,
            // A run that follows a statement leaves its spaces with that.
            None if is_space(self.source, Inline::new(kind, range.clone())) => {
                self.done = range.end;
                return;
            }
            None => {}
        }
        self.open_marks = self.open_marks + usize::from(kind == InlineKind::Open)
            - usize::from(kind == InlineKind::Close && self.open_marks > 0);
        self.done = range.end.max(start);
        self.inlines.push(Inline::new(kind, start..self.done));
    }

    pub fn end_run(&mut self) {
        // The spaces before a statement stay with it too.
        while let Some(last) = self.inlines.pop() {
            let range = last.source();
            let end = range.start + self.source[range.clone()].trim_end_matches(' ').len();
            if !is_space(self.source, last) && (last.kind != InlineKind::Text || end > range.start)
            {
                self.inlines.push(if last.kind == InlineKind::Text {
                    Inline::new(last.kind, range.start..end)
                } else {
                    last
                });
                break;
            }
        }
        if !self.inlines.is_empty() {
            pair_tags(&mut self.inlines, |range| &self.source[range]);
            self.runs.push(Run {
                context: self.context,
                inlines: std::mem::take(&mut self.inlines),
            });
        }
    }
}

/// One that is spelt as an entity is meant as text, and so does not count.
fn is_space(source: &str, inline: Inline) -> bool {
    matches!(
        inline.kind,
        InlineKind::Wrap | InlineKind::Character(' ' | '\n')
    ) && !source[inline.source()].starts_with('&')
}

/// Without any code that it encloses.
fn first_tag(source: &str, span: Range<usize>) -> Range<usize> {
    span.start
        ..TemplateTag::read(&source[span.clone()]).map_or(span.end, |tag| span.start + tag.len)
}

fn is_hashed(heading: &str) -> bool {
    !heading.trim_end().contains(['\n', '\r'])
}
