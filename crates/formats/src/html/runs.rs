//! Gathers the nodes between one boundary and the next into a run of characters and inline markup.

use std::ops::Range;

use neroli_text::{ATOM, is_space};

use super::characters::characters;
use super::elements::Role;
use super::escape::is_unterminated;
use super::tree::{Element, Node};

pub(super) struct Unit {
    pub kind: Kind,
    pub source: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Character(char),
    Term,
    Object,
    Silent,
    /// The start of a mark, and the index of its end.
    Open(usize, Content),
    Close,
}

/// What there is to read in a unit or a mark. A mark has the greatest of what it holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Content {
    Blank,
    Punctuation,
    /// Words, but only in links or labels.
    Links,
    Terms,
    Words,
}

impl Unit {
    pub fn content(&self, source: &str) -> Content {
        match self.kind {
            Kind::Character(character) if character.is_alphanumeric() => Content::Words,
            // An unterminated reference must stay in its segment, where it can be kept apart from new text.
            Kind::Character(it) if is_space(it) && !is_unterminated(&source[self.source.clone()]) => Content::Blank,
            Kind::Character(ATOM) | Kind::Term => Content::Terms,
            Kind::Character(_) => Content::Punctuation,
            Kind::Open(_, content) => content,
            Kind::Object | Kind::Silent | Kind::Close => Content::Blank,
        }
    }
}

struct OpenMark<'a> {
    element: &'a Element,
    unit: usize,
    content: Content,
}

struct Run<'a> {
    source: &'a str,
    units: Vec<Unit>,
    marks: Vec<OpenMark<'a>>,
}

/// Calls `take` with every run, in no particular order.
pub(super) fn for_each_run(source: &str, nodes: &[Node], mut take: impl FnMut(&[Unit])) {
    let mut run = Run { source, units: Vec::new(), marks: Vec::new() };
    let mut flush = |run: &mut Run| {
        take(&run.units);
        run.units.clear();
    };
    // The content of an element that is not a mark is a flow of its own, even if the element is an atom.
    let mut flows = Vec::new();
    flows.push(0..nodes.len());
    while let Some(Range { start: mut index, end }) = flows.pop() {
        while index < end {
            let node = &nodes[index];
            index += 1;
            let whole = match node {
                Node::Text(range, reading) => {
                    for (character, spelling) in characters(source, range.clone(), *reading) {
                        run.push(Kind::Character(character), spelling);
                    }
                    None
                }
                Node::Leaf(range, role) => Some((*role, range.clone())),
                Node::Element(element) if element.role == Role::Mark => {
                    run.open(element);
                    None
                }
                Node::Element(element) => {
                    flows.push(index..element.end);
                    index = element.end;
                    Some((element.role, element.start_tag.start..element.end_tag.end))
                }
            };
            match whole {
                Some((Role::Boundary, _)) => flush(&mut run),
                Some((Role::LineBreak, range)) => run.push(Kind::Character('\n'), range),
                Some((Role::Term, range)) => run.push(Kind::Term, range),
                Some((Role::Object, range)) => run.push(Kind::Object, range),
                Some((Role::Silent, range)) => run.push(Kind::Silent, range),
                Some((Role::Mark, _)) | None => {}
            }
            while let Some(mark) = run.marks.pop_if(|mark| mark.element.end == index) {
                run.close(mark);
            }
        }
        flush(&mut run);
    }
}

impl<'a> Run<'a> {
    fn push(&mut self, kind: Kind, source: Range<usize>) {
        let unit = Unit { kind, source };
        if let Some(mark) = self.marks.last_mut() {
            mark.content = mark.content.max(unit.content(self.source));
        }
        self.units.push(unit);
    }

    fn open(&mut self, element: &'a Element) {
        self.marks.push(OpenMark { element, unit: self.units.len(), content: Content::Blank });
        self.push(Kind::Open(0, Content::Blank), element.start_tag.clone());
    }

    fn close(&mut self, OpenMark { element, unit, mut content }: OpenMark) {
        let mut closing = element.end_tag.clone();
        match element.name.as_str() {
            "sup" if !closing.is_empty() && self.is_footnote(unit) => {
                self.units.truncate(unit);
                return self.push(Kind::Silent, element.start_tag.start..closing.end);
            }
            // Annotations must stay after their base text.
            "ruby" => {
                while let Some(annotation) = self.units.pop_if(|unit| unit.kind == Kind::Silent) {
                    closing.start = annotation.source.start;
                }
            }
            "a" | "label" if content == Content::Words => content = Content::Links,
            _ => {}
        }
        self.units[unit].kind = Kind::Open(self.units.len(), content);
        self.push(Kind::Close, closing);
        if let Some(parent) = self.marks.last_mut() {
            parent.content = parent.content.max(content);
        }
    }

    /// Whether the superscript that starts at `start` refers to a note, and is not an exponent.
    fn is_footnote(&self, start: usize) -> bool {
        /// The most units to look at on either side.
        const REACH: usize = 48;
        /// The longest word that is taken for a unit or a variable, such as "km".
        const SYMBOL_LEN: usize = 3;
        let (before, inside) = (&self.units[start.saturating_sub(REACH)..start], &self.units[start + 1..]);
        let is_text = |unit: &Unit| match unit.kind {
            Kind::Character(character) => character.is_alphabetic(),
            kind => kind == Kind::Term,
        };
        if inside.len() > REACH || inside.iter().any(is_text) {
            return false;
        }
        let is_reference =
            |unit: &Unit| matches!(unit.kind, Kind::Open(_, Content::Links) | Kind::Character('[' | '*' | '†' | '‡'));
        let mut previous = before.iter().rev().filter_map(|unit| match unit.kind {
            Kind::Character(character) => Some(character),
            Kind::Term | Kind::Object => Some(' '),
            _ => None,
        });
        let follows_word = previous.clone().take_while(|character| character.is_alphabetic()).count() > SYMBOL_LEN;
        let follows_punctuation = previous.next().is_some_and(|character| ".,;:!?\"”’»。，、".contains(character));
        follows_word || follows_punctuation || inside.iter().any(is_reference)
    }
}
