//! Word keeps a drop cap in a paragraph of its own, before the paragraph that has the rest of its word.

use neroli_formats::xml::{Element, Namespace};

/// The paragraph that goes on from this one, if this one is a drop cap.
pub(super) fn continuation(paragraph: Element) -> Option<Element> {
    if !is_drop_cap(paragraph) {
        return None;
    }
    let next = paragraph.next_sibling()?;
    let is_paragraph = next.kind() == (Namespace::Word, "p") && !is_drop_cap(next);
    (is_paragraph && has_letters(paragraph) && has_letters(next)).then_some(next)
}

fn is_drop_cap(paragraph: Element) -> bool {
    paragraph
        .find(&["pPr", "framePr"])
        .is_some_and(|frame| matches!(frame.value("dropCap"), "drop" | "margin"))
}

fn has_letters(paragraph: Element) -> bool {
    let mut texts = paragraph.children().filter_map(|run| run.child("t"));
    texts.any(|text| text.raw_text().contains(char::is_alphabetic))
}
