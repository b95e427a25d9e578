//! Changes to markup, such as a new language.

use std::ops::Range;

use neroli_formats::draft::Draft;
use neroli_formats::slots::{Slot, Spelling};
use neroli_formats::splice::splice;
use neroli_formats::xml::Element;
use neroli_text::CompactRange;

/// They must not overlap. What is inserted in one place keeps its order.
#[derive(Default)]
pub(crate) struct Edits(Vec<(CompactRange, Box<str>)>);

impl Edits {
    pub fn replace(&mut self, range: Range<usize>, text: &str) {
        self.0.push((range.into(), text.into()));
    }

    pub fn insert(&mut self, at: usize, text: &str) {
        self.replace(at..at, text);
    }

    pub fn remove(&mut self, element: Element) {
        self.replace(element.whole(), "");
    }

    /// Gives a new value to the attribute with this name under any prefix, and says whether there is one.
    pub fn change(&mut self, element: Element, name: &str, value: &str) -> bool {
        let Some(attribute) = element.attribute(name) else {
            return false;
        };
        if attribute.value != value {
            self.replace(attribute.source, value);
        }
        true
    }

    /// Changes or adds an attribute. `name` has the prefix that a new one gets, and `value` needs no escapes.
    pub fn set(&mut self, element: Element, name: &str, value: &str) {
        if !self.change(element, name.rsplit(':').next().unwrap_or(name), value) {
            let closer = if element.end_tag().is_empty() {
                "/>"
            } else {
                ">"
            };
            self.insert(
                element.start_tag().end - closer.len(),
                &format!(" {name}=\"{value}\""),
            );
        }
    }

    /// Puts `markup` after the last child that `precedes` it, or else first. Do it once for an element that is empty.
    pub fn add_child(&mut self, parent: Element, markup: &str, precedes: impl Fn(Element) -> bool) {
        let end = parent.start_tag().end;
        if parent.end_tag().is_empty() {
            return self.replace(
                end - "/>".len()..end,
                &format!(">{markup}</{}{}>", parent.prefix(), parent.name()),
            );
        }
        self.insert(
            parent
                .children()
                .filter(|&child| precedes(child))
                .last()
                .map_or(end, |it| it.whole().end),
            markup,
        );
    }

    pub fn append(&mut self, mut other: Self) {
        self.0.append(&mut other.0);
    }

    /// The `source` with these changes.
    pub fn apply(self, source: &str) -> String {
        let unused = |_| Spelling::Draft(Draft::default());
        splice(source, &[], &[], self.into_slots(source), &unused).text
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// An empty slot would be filled by the copies on both its sides, so an insertion takes in what precedes it.
    pub fn into_slots(mut self, source: &str) -> Vec<Slot> {
        self.0
            .sort_by_key(|(range, _)| (range.start(), range.end()));
        let mut joined: Vec<(Range<usize>, String)> = Vec::with_capacity(self.0.len());
        for (range, text) in self.0 {
            let range = range.range();
            match joined.last_mut() {
                Some((last, before)) if range.is_empty() && last.end == range.start => {
                    *before += &text
                }
                Some((last, _)) if last.end > range.start => {}
                _ if range.is_empty() => {
                    let start = source.floor_char_boundary(range.start.saturating_sub(1));
                    joined.push((
                        start..range.end,
                        source[start..range.end].to_owned() + &text,
                    ));
                }
                _ => joined.push((range, text.into())),
            }
        }
        joined
            .into_iter()
            .map(|(range, text)| Slot::literal(range, text))
            .collect()
    }
}
