//! Flattens a paragraph of OpenDocument, whose spans are its runs.

use neroli_formats::xml::{Element, Namespace};

use crate::paragraph::{Dialect, Paragraph, Ranges, Role, Run};
use crate::styles::{Look, Styles};

struct Flattener<'a> {
    styles: &'a Styles<'a>,
    paragraph: Paragraph,
    ranges: Ranges<'a>,
}

pub(super) fn read<'a>(element: Element<'a>, styles: &'a Styles) -> Paragraph {
    let mut paragraph = Paragraph::new(element.content(), Dialect::Flowing, "");
    paragraph.traits = styles.traits(element.value("style-name"));
    let mut flattener = Flattener {
        styles,
        paragraph,
        ranges: Ranges::default(),
    };
    flattener.add_content(element, None);
    flattener.paragraph
}

impl<'a> Flattener<'a> {
    fn add_content(&mut self, element: Element<'a>, run: Option<u32>) {
        let mut start = element.content().start;
        for child in element.children().map(Some).chain([None]) {
            let text = start..child.map_or(element.content().end, |child| child.whole().start);
            self.paragraph
                .push(Role::Text(text.clone().into()), text, run);
            if let Some(child) = child {
                self.add(child, run);
                start = child.whole().end;
            }
        }
    }

    fn add(&mut self, element: Element<'a>, run: Option<u32>) {
        let (namespace, name) = element.kind();
        let role = match name {
            _ if namespace != Namespace::OpenText && element.value("anchor-type") == "as-char" => {
                Role::Object
            }
            _ if namespace != Namespace::OpenText => Role::Silent,
            "span" => {
                let span = self.span(element, run);
                return self.add_content(element, Some(span));
            }
            // A guide to the pronunciation has no use beside other words.
            "ruby" => match element.child("ruby-base") {
                Some(base) => return self.add_content(base, run),
                None => Role::Silent,
            },
            "a" | "meta" | "meta-field" if !element.content().is_empty() => {
                return self.add_container(element, run);
            }
            "s" if matches!(element.value("c"), "" | "1") => Role::Character(' '),
            "line-break" => Role::LineBreak,
            "s" | "tab" | "number" => Role::Break,
            "note" => Role::Silent,
            // A field shows a value, and a marker nothing.
            _ if element.content().is_empty() => Role::Silent,
            _ => Role::Atom,
        };
        self.paragraph.push(role, element.whole(), run);
        let id = ["name", "change-id", "id"]
            .into_iter()
            .map(|key| element.value(key))
            .find(|id| !id.is_empty());
        if let Some(kind) = name.strip_suffix("-end") {
            self.ranges
                .end(&mut self.paragraph, kind, id.unwrap_or_default());
        } else if let Some(kind) = name
            .strip_suffix("-start")
            .or((name == "annotation").then_some(name))
        {
            self.ranges
                .start(&self.paragraph, kind, id.unwrap_or_default());
        }
    }

    /// The spans around it are written inside it.
    fn add_container(&mut self, element: Element<'a>, run: Option<u32>) {
        self.paragraph.push(Role::Open, element.start_tag(), None);
        self.add_content(element, run);
        self.paragraph.push(Role::Close, element.end_tag(), None);
    }

    fn span(&mut self, element: Element, outer: Option<u32>) -> u32 {
        let around = outer.map(|outer| self.paragraph.runs[outer as usize]);
        let (name, mut look) = (
            element.value("style-name"),
            around.map_or(Look::default(), |around| around.look),
        );
        match self.styles.get(name).map(|style| style.look) {
            Some(own) if own == Look::default() => {}
            Some(own) => look.add(own),
            None => look.add(name),
        }
        let traits = self
            .styles
            .traits(name)
            .over(around.map_or(self.paragraph.traits, |around| around.traits));
        let (head, tail) = (element.start_tag().into(), element.end_tag().into());
        self.paragraph.add_run(Run {
            head,
            tail,
            outer,
            look,
            traits,
        })
    }
}
