//! Forms: what their controls show is translated, and what they submit stays.

use std::ops::Range;

use neroli_text::{Segment, TranslatedSegment};

use super::attributes::attributes;
use super::not_prose::submits_its_text;
use super::tree::{Element, Node};
use crate::slots::{Slot, is_any_changed};

/// An `option` submits its text unless it has a `value`, so it gets one if its text changes.
#[derive(Clone, Debug)]
pub(crate) struct OptionValue {
    content: Range<usize>,
    attribute: String,
}

impl OptionValue {
    pub fn shifted(self, distance: usize) -> Self {
        Self {
            content: self.content.start + distance..self.content.end + distance,
            ..self
        }
    }

    pub fn slot(&self, segments: &[Segment], translated: &[TranslatedSegment]) -> Option<Slot> {
        // It takes the place of the start tag's `>`, which keeps it inside any segment that holds the control.
        let place = self.content.start - 1..self.content.start;
        is_any_changed(segments, translated, &self.content)
            .then(|| Slot::literal(place, self.attribute.clone()))
    }
}

pub(super) fn find_options(source: &str, nodes: &[Node]) -> Vec<OptionValue> {
    let mut options = Vec::new();
    for pair in nodes.windows(2) {
        if let [Node::Element(element), Node::Text(text, _)] = pair
            && element.is(source, "option")
            && text.start() == element.start_tag.end()
            && text.end() <= element.end_tag.start()
            && submits_its_text(source, "option", &element.start_tag.range())
        {
            let words: Vec<&str> = source[text.range()].split_ascii_whitespace().collect();
            let attribute = format!(" value=\"{}\">", words.join(" ").replace('"', "&quot;"));
            options.push(OptionValue {
                content: text.range(),
                attribute,
            });
        }
    }
    options
}

/// Whether the `value` of an `input` is only its label. A button with a name submits that too.
pub(super) fn value_is_label(source: &str, input: &Element) -> bool {
    let find =
        |name| attributes(source, input.start_tag.range()).find(|attribute| attribute.is(name));
    let is = |kind| find("type").is_some_and(|own| own.value.eq_ignore_ascii_case(kind));
    is("button") || is("reset") || (is("submit") && find("name").is_none())
}
