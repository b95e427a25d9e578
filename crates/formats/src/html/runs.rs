//! Gathers the nodes between one boundary and the next into a run of characters and inline markup.

use std::ops::Range;

use neroli_text::{ATOM, CompactRange, is_space};

use super::characters::characters;
use super::elements::Role;
use super::escape::is_unterminated;
use super::tree::{Element, Node};
use crate::inline::{Inline, InlineKind};

/// What there is to read in an inline or a mark. A mark has the greatest of what it holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Content {
    Blank,
    Punctuation,
    /// Words, but only in links or labels.
    Links,
    Terms,
    Words,
}

/// Text and inline markup, a character at a time.
pub(super) struct Run<'a> {
    pub source: &'a str,
    pub inlines: Vec<Inline>,
    /// In the order in which they open.
    marks: Vec<Mark>,
    /// The marks that are still open, by their indices.
    open: Vec<(usize, &'a Element)>,
}

struct Mark {
    /// Its inlines, with the `Open` and the `Close`.
    inlines: CompactRange,
    content: Content,
}

/// Calls `take` with every run, in no particular order.
pub(super) fn for_each_run(source: &str, nodes: &[Node], mut take: impl FnMut(&Run)) {
    let mut run = Run {
        source,
        inlines: Vec::new(),
        marks: Vec::new(),
        open: Vec::new(),
    };
    let mut flush = |run: &mut Run| {
        take(run);
        run.inlines.clear();
        run.marks.clear();
    };
    // The content of an element that is not a mark is a flow of its own, even if the element is an atom.
    let mut flows = Vec::new();
    flows.push(0..nodes.len());
    while let Some(Range {
        start: mut index,
        end,
    }) = flows.pop()
    {
        while index < end {
            let node = &nodes[index];
            index += 1;
            let whole = match node {
                Node::Text(range, reading) => {
                    for (character, spelling) in characters(source, range.range(), *reading) {
                        run.push(InlineKind::Character(character), spelling);
                    }
                    None
                }
                Node::Leaf(range, role) => Some((*role, range.range())),
                Node::Element(element) if element.role == Role::Mark => {
                    run.open(element);
                    None
                }
                Node::Element(element) => {
                    flows.push(index..element.end as usize);
                    index = element.end as usize;
                    Some((
                        element.role,
                        element.start_tag.start()..element.end_tag.end(),
                    ))
                }
            };
            match whole {
                Some((Role::Boundary, _)) => flush(&mut run),
                Some((Role::LineBreak, range)) => run.push(InlineKind::Character('\n'), range),
                Some((Role::Term, range)) => run.push(InlineKind::Atom, range),
                Some((Role::Object, range)) => run.push(InlineKind::Object, range),
                Some((Role::Silent, range)) => run.push(InlineKind::Silent, range),
                Some((Role::Mark, _)) | None => {}
            }
            while let Some((mark, element)) = run
                .open
                .pop_if(|(_, element)| element.end as usize == index)
            {
                run.close(mark, element);
            }
        }
        flush(&mut run);
    }
}

impl<'a> Run<'a> {
    /// The inline at `start`, or the whole mark that opens there, and what there is to read in it.
    pub fn sibling(&self, start: usize) -> (Range<usize>, Content) {
        let inline = self.inlines[start];
        let content = match inline.kind {
            InlineKind::Open => {
                let mark = &self.marks[self
                    .marks
                    .partition_point(|mark| mark.inlines.start() < start)];
                return (mark.inlines.range(), mark.content);
            }
            InlineKind::Character(character) if character.is_alphanumeric() => Content::Words,
            // An unterminated reference must stay in its segment, where it can be kept apart from new text.
            InlineKind::Character(it)
                if is_space(it) && !is_unterminated(&self.source[inline.source()]) =>
            {
                Content::Blank
            }
            InlineKind::Character(ATOM) | InlineKind::Atom => Content::Terms,
            InlineKind::Character(_) => Content::Punctuation,
            _ => Content::Blank,
        };
        (start..start + 1, content)
    }

    fn push(&mut self, kind: InlineKind, source: Range<usize>) {
        self.inlines.push(Inline::new(kind, source));
        self.count_in_parent(self.inlines.len() - 1);
    }

    fn count_in_parent(&mut self, start: usize) {
        if let Some(&(parent, _)) = self.open.last() {
            self.marks[parent].content = self.marks[parent].content.max(self.sibling(start).1);
        }
    }

    fn open(&mut self, element: &'a Element) {
        let start = self.inlines.len();
        self.inlines
            .push(Inline::new(InlineKind::Open, element.start_tag.range()));
        self.open.push((self.marks.len(), element));
        self.marks.push(Mark {
            inlines: (start..start + 1).into(),
            content: Content::Blank,
        });
    }

    fn close(&mut self, mark: usize, element: &Element) {
        let (start, mut closing) = (self.marks[mark].inlines.start(), element.end_tag.range());
        let is = |name| element.is(self.source, name);
        if is("sup") && !closing.is_empty() && self.is_footnote(start) {
            self.inlines.truncate(start);
            self.marks.truncate(mark);
            return self.push(InlineKind::Silent, element.start_tag.start()..closing.end);
        }
        // Annotations must stay after their base text.
        if is("ruby") {
            while let Some(annotation) = self
                .inlines
                .pop_if(|inline| inline.kind == InlineKind::Silent)
            {
                closing.start = annotation.source().start;
            }
        }
        if self.marks[mark].content == Content::Words && (is("a") || is("label")) {
            self.marks[mark].content = Content::Links;
        }
        self.inlines.push(Inline::new(InlineKind::Close, closing));
        self.marks[mark].inlines = (start..self.inlines.len()).into();
        self.count_in_parent(start);
    }

    /// Whether the superscript that starts at `start` refers to a note, and is not an exponent.
    fn is_footnote(&self, start: usize) -> bool {
        /// The most inlines to look at on either side.
        const REACH: usize = 48;
        /// The longest word that is taken for a unit or a variable, such as "km".
        const SYMBOL_LEN: usize = 3;
        let (before, inside) = (
            &self.inlines[start.saturating_sub(REACH)..start],
            &self.inlines[start + 1..],
        );
        let is_text = |inline: &Inline| match inline.kind {
            InlineKind::Character(character) => character.is_alphabetic(),
            kind => kind == InlineKind::Atom,
        };
        if inside.len() > REACH || inside.iter().any(is_text) {
            return false;
        }
        let is_reference = |at: usize| match self.inlines[at].kind {
            InlineKind::Open => self.sibling(at).1 == Content::Links,
            kind => matches!(kind, InlineKind::Character('[' | '*' | '†' | '‡')),
        };
        let mut previous = before.iter().rev().filter_map(|inline| match inline.kind {
            InlineKind::Character(character) => Some(character),
            InlineKind::Atom | InlineKind::Object => Some(' '),
            _ => None,
        });
        let follows_word = previous
            .clone()
            .take_while(|character| character.is_alphabetic())
            .count()
            > SYMBOL_LEN;
        let follows_punctuation = previous
            .next()
            .is_some_and(|character| ".,;:!?\"”’»。，、".contains(character));
        follows_word || follows_punctuation || (start + 1..self.inlines.len()).any(is_reference)
    }
}
