//! Walks a part of a Word, PowerPoint or Excel file, and hands each element to the reader of its vocabulary.

use neroli_formats::xml::{Element, Namespace};

use super::reading::Reading;
use super::sheets::excel;
use super::{drawing, word};

pub(super) fn read(root: Element, reading: &mut Reading) {
    let is_template = matches!(
        root.name(),
        "sldLayout" | "sldMaster" | "notesMaster" | "handoutMaster"
    );
    walk(root, is_template, reading);
}

fn walk(element: Element, is_template: bool, reading: &mut Reading) {
    let goes_inside = match element.kind().0 {
        _ if is_template && drawing::is_prompt(element) => false,
        Namespace::Word => word::visit(element, reading),
        Namespace::Sheet => excel::visit(element, reading),
        Namespace::Equation => false,
        _ => drawing::visit(element, reading),
    };
    if goes_inside {
        element
            .children()
            .for_each(|child| walk(child, is_template, reading));
    }
}
