//! A message that is the content of an XML element.

use std::ops::Range;

use neroli_text::Segment;

use crate::error::DocumentError;
use crate::inline::push_character;
use crate::message::Builder;
use crate::xml::{Element, Tree, characters};

pub(super) fn parse_xml(source: &str) -> Result<Tree<'_>, DocumentError> {
    Tree::parse(source, usize::MAX).map_err(|error| error.in_document(source))
}

/// Refuses a file whose root has another `name`.
pub(super) fn check_root(root: Element, name: &str) -> Result<(), DocumentError> {
    if root.name() == name {
        return Ok(());
    }
    let cause = format!("its root is not `{name}`; give its real format");
    Err(DocumentError::at(
        root.source(),
        root.start_tag().start,
        cause,
    ))
}

/// Gives the `attribute` of an element this `value`, which needs no escapes.
pub(super) fn set_attribute(builder: &mut Builder, element: Element, name: &str, value: &str) {
    match element.attribute(name) {
        Some(old) => builder.replace(old.source, value),
        None => {
            let end = element.start_tag().end
                - if element.end_tag().is_empty() {
                    "/>".len()
                } else {
                    ">".len()
                };
            builder.replace(end..end, &format!(" {name}=\"{value}\""));
        }
    }
}

/// The text in a `part` of an element. Each tag is an atom, as is a comment, and a whole element that `is_code`.
pub(super) fn text_of(
    element: Element,
    part: Range<usize>,
    is_code: fn(Element) -> bool,
) -> Segment {
    let mut text = Segment::default();
    add_content(element, part, is_code, &mut text);
    text
}

fn add_content(
    element: Element,
    mut part: Range<usize>,
    is_code: fn(Element) -> bool,
    text: &mut Segment,
) {
    // XLIFF 2 may mark a span as not to be translated by two elements, one at each end.
    let mut kept_from: Option<Element> = None;
    for child in element.children() {
        if let Some(first) = kept_from {
            if child.name() == "em" && child.value("startRef") == first.value("id") {
                text.push_atom(first.whole().start..child.whole().end);
                (kept_from, part.start) = (None, child.whole().end);
            }
            continue;
        }
        add_characters(element.source(), part.start..child.whole().start, text);
        if child.name() == "sm" && child.value("translate") == "no" {
            kept_from = Some(child);
        } else if is_code(child) || child.content().is_empty() {
            text.push_atom(child.whole());
        } else {
            text.push_atom(child.start_tag());
            add_content(child, child.content(), is_code, text);
            text.push_atom(child.end_tag());
        }
        part.start = child.whole().end;
    }
    if let Some(first) = kept_from {
        return text.push_atom(first.whole().start..part.end);
    }
    add_characters(element.source(), part, text);
}

fn add_characters(source: &str, part: Range<usize>, text: &mut Segment) {
    let keep_comment = |skipped: Range<usize>, text: &mut Segment| {
        let spelt = &source[skipped.clone()];
        if let Some((start, end)) = spelt
            .find("<!--")
            .zip(spelt.rfind("-->"))
            .filter(|(start, end)| start < end)
        {
            text.push_atom(skipped.start + start..skipped.start + end + "-->".len());
        }
    };
    let mut done = part.start;
    for (character, spelling) in characters(source, part.clone()) {
        keep_comment(done..spelling.start, text);
        done = spelling.end;
        push_character(text, character, spelling);
    }
    keep_comment(done..part.end, text);
}
