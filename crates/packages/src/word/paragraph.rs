//! Flattens a paragraph of Word.

use neroli_formats::xml::{Element, Namespace};
use neroli_text::SOFT_HYPHEN;

use super::fields::{self, Fields};
use super::formatting;
use crate::paragraph::{Dialect, Paragraph, Ranges, Role, Run};
use crate::styles::Styles;

struct Flattener<'a> {
    styles: &'a Styles<'a>,
    paragraph: Paragraph,
    ranges: Ranges<'a>,
    fields: Fields,
    runs: Vec<Element<'a>>,
}

/// Also gives its runs that have text.
pub(super) fn read<'a>(element: Element<'a>, styles: &'a Styles) -> (Paragraph, Vec<Element<'a>>) {
    let mut flattener = Flattener::new(element, element, styles);
    flattener.add_content(element);
    flattener.finish()
}

/// Reads two paragraphs as one. The first becomes a mark, which the tags between the two close.
pub(super) fn read_with_drop_cap<'a>(
    drop_cap: Element<'a>,
    rest: Element<'a>,
    styles: &'a Styles,
) -> (Paragraph, Vec<Element<'a>>) {
    let mut flattener = Flattener::new(drop_cap, rest, styles);
    flattener.paragraph.open_drop_cap();
    flattener.add_content(drop_cap);
    let between = drop_cap.content().end..start_of_runs(rest);
    flattener.paragraph.push(Role::Close, between, None);
    flattener.add_content(rest);
    flattener.finish()
}

fn properties(paragraph: Element) -> Option<Element> {
    let first = paragraph.children().next();
    first.filter(|first| first.name() == "pPr")
}

fn start_of_runs(paragraph: Element) -> usize {
    properties(paragraph).map_or(paragraph.content().start, |own| own.whole().end)
}

impl<'a> Flattener<'a> {
    /// For the paragraphs from `first` to `last`.
    fn new(first: Element<'a>, last: Element<'a>, styles: &'a Styles) -> Self {
        let extent = start_of_runs(first)..last.content().end;
        let mut paragraph = Paragraph::new(extent, Dialect::Word, first.prefix());
        if let Some(style) = properties(last).and_then(|properties| properties.child("pStyle")) {
            paragraph.traits = styles.traits(style.value("val"));
        }
        Self {
            styles,
            paragraph,
            ranges: Ranges::default(),
            fields: Fields::default(),
            runs: Vec::new(),
        }
    }

    fn add_content(&mut self, paragraph: Element<'a>) {
        let skipped = usize::from(properties(paragraph).is_some());
        for child in paragraph.children().skip(skipped) {
            self.add(child);
        }
    }

    fn finish(mut self) -> (Paragraph, Vec<Element<'a>>) {
        self.fields.settle(&mut self.paragraph);
        (self.paragraph, self.runs)
    }

    fn add(&mut self, element: Element<'a>) {
        let role = match element.kind() {
            (Namespace::Word, "r") => return self.add_run(element),
            // The spell checker's notes are about the old words.
            (Namespace::Word, "proofErr") => return,
            (
                Namespace::Word,
                "hyperlink" | "ins" | "moveTo" | "smartTag" | "customXml" | "dir" | "bdo",
            ) => {
                return self.add_container(element, element);
            }
            (Namespace::Word, "fldSimple") if fields::shows_prose(element.value("instr")) => {
                return self.add_container(element, element);
            }
            (Namespace::Word, "sdt") if element.find(&["sdtPr", "checkbox"]).is_some() => {
                Role::Object
            }
            (Namespace::Word, "sdt") => match element.child("sdtContent") {
                Some(content) => return self.add_container(element, content),
                None => Role::Silent,
            },
            (Namespace::Word, "fldSimple") | (Namespace::Equation, "oMath") => Role::Atom,
            (Namespace::Equation, _) => Role::Break,
            _ => Role::Silent,
        };
        self.paragraph.push(role, element.whole(), None);
        if let Some(kind) = element.name().strip_suffix("Start") {
            self.ranges
                .start(&self.paragraph, kind, element.value("id"));
        } else if let Some(kind) = element.name().strip_suffix("End") {
            self.ranges
                .end(&mut self.paragraph, kind, element.value("id"));
        }
    }

    /// `content` is the element itself, or its child that holds the runs.
    fn add_container(&mut self, element: Element<'a>, content: Element<'a>) {
        let mut children = content
            .children()
            .skip_while(|child| matches!(child.name(), "smartTagPr" | "customXmlPr" | "fldData"));
        let Some(first) = children.next() else {
            return self.paragraph.push(Role::Silent, element.whole(), None);
        };
        self.paragraph
            .push(Role::Open, element.whole().start..first.whole().start, None);
        std::iter::once(first)
            .chain(children)
            .for_each(|child| self.add(child));
        self.paragraph.push(
            Role::Close,
            content.end_tag().start..element.whole().end,
            None,
        );
    }

    fn add_run(&mut self, element: Element<'a>) {
        let properties = element
            .children()
            .next()
            .filter(|first| first.name() == "rPr");
        let run = Some(
            self.paragraph.add_run(Run {
                head: (element.whole().start
                    ..properties.map_or(element.content().start, |it| it.whole().end))
                    .into(),
                tail: element.end_tag().into(),
                outer: None,
                look: formatting::look(properties),
                traits: formatting::traits(properties, self.styles).over(self.paragraph.traits),
            }),
        );
        if element.child("t").is_some() {
            self.runs.push(element);
        }
        for child in element.children().skip(usize::from(properties.is_some())) {
            let last = self.paragraph.leaves.last();
            let role = match child.name() {
                "t" if !child.has_children() => Role::Text(child.content().into()),
                "lastRenderedPageBreak" => continue,
                // A guide to the pronunciation has no use beside other words.
                "ruby" if child.child("rubyBase").is_some() => {
                    child
                        .child("rubyBase")
                        .into_iter()
                        .flat_map(Element::children)
                        .for_each(|run| self.add(run));
                    continue;
                }
                "br" if matches!(child.value("type"), "" | "textWrapping") => Role::LineBreak,
                "tab" | "ptab" | "br" | "cr" => Role::Break,
                "noBreakHyphen" => Role::Character('-'),
                "softHyphen" => Role::Character(SOFT_HYPHEN),
                "fldChar" | "instrText" => {
                    self.fields.note(child, self.paragraph.leaves.len());
                    Role::Break
                }
                "commentReference"
                    if last.is_some_and(|it| it.role == Role::Silent && it.twin.is_some()) =>
                {
                    Role::Joined
                }
                "drawing" if child.child("inline").is_some() => Role::Object,
                "sym" | "object" => Role::Object,
                "pgNum" => Role::Atom,
                _ => Role::Silent,
            };
            self.paragraph.push(role, child.whole(), run);
        }
    }
}
