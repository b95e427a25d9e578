//! SpreadsheetML: text cells, comments, and what refers to cells by their text.

use neroli_formats::xml::Element;

use super::paragraph::{Dialect, Paragraph, Role, Run};
use super::reading::Reading;
use super::styles::{Look, Traits};

/// Excel repairs a file in which a text passes its limit.
const LONGEST_CELL: usize = 32_767;
const LONGEST_MESSAGE: usize = 255;
const LONGEST_TITLE: usize = 32;

/// Says whether what lies inside the element is to be read too.
pub(super) fn visit(element: Element, reading: &mut Reading) -> bool {
    let references = &mut reading.findings.references;
    match element.name() {
        "si" => add_string(element, true, reading),
        "c" => visit_cell(element, reading),
        "text" if element.has_children() => add_string(element, false, reading),
        "text" => reading.add_content(element, Dialect::SheetValue),
        "oddHeader" | "oddFooter" | "evenHeader" | "evenFooter" | "firstHeader" | "firstFooter"
            if !element.has_children() =>
        {
            let mut header = Paragraph::of_value(element.content(), Dialect::SheetHeader);
            header.longest = LONGEST_MESSAGE;
            reading.add(header);
        }
        "dataValidation" => {
            reading.add_attribute(element, "errorTitle", LONGEST_TITLE);
            reading.add_attribute(element, "error", LONGEST_MESSAGE);
            reading.add_attribute(element, "promptTitle", LONGEST_TITLE);
            reading.add_attribute(element, "prompt", LONGEST_MESSAGE);
            return true;
        }
        "f"
        | "formula"
        | "formula1"
        | "formula2"
        | "calculatedColumnFormula"
        | "totalsRowFormula"
        | "definedName"
            if !element.has_children() =>
        {
            references.add_formula(element.raw_text(), reading.name);
        }
        "tableColumn" => {
            references.add_column(reading.index, element.attribute("name"));
            references.add_copy(reading.index, element.attribute("totalsRowLabel"));
            return true;
        }
        "filter" | "customFilter" => references.add_copy(reading.index, element.attribute("val")),
        "cacheField" => references.add_pivot_field(element.value("name")),
        // Another workbook's cells, as they last were.
        "externalBook" => {}
        _ => return true,
    }
    false
}

fn visit_cell(cell: Element, reading: &mut Reading) {
    if let Some(formula) = cell.child("f") {
        if formula.raw_text().contains(['"', '&', '[']) {
            let place = format!("{} of {}", cell.value("r"), reading.name);
            reading
                .findings
                .references
                .add_formula(formula.raw_text(), &place);
        }
    } else if let Some(string) = cell.child("is") {
        add_string(string, true, reading);
    } else if let Some(value) = cell
        .child("v")
        .filter(|value| !value.has_children() && cell.value("t") == "str")
    {
        let mut text = Paragraph::of_value(value.content(), Dialect::SheetValue);
        (text.is_cell, text.longest) = (true, LONGEST_CELL);
        reading.add(text);
    }
}

/// A string is one text, or runs. Guides to its pronunciation count its old characters, so they go with them.
fn add_string(string: Element, is_cell: bool, reading: &mut Reading) {
    let end = string
        .child("phoneticPr")
        .map_or(string.content().end, |properties| properties.whole().start);
    let mut paragraph =
        Paragraph::new(string.content().start..end, Dialect::Sheet, string.prefix());
    (paragraph.is_cell, paragraph.longest) = (is_cell, LONGEST_CELL);
    for child in string
        .children()
        .take_while(|child| child.whole().start < end)
    {
        let (text, run) = match (child.name(), child.child("t")) {
            ("t", _) => (child, None),
            ("r", Some(text)) => {
                let mut look = Look::default();
                look.add(child.child("rPr").map(Element::raw_text));
                let (head, tail) = (
                    child.whole().start..text.whole().start,
                    text.whole().end..child.whole().end,
                );
                let run = Run {
                    head: head.into(),
                    tail: tail.into(),
                    outer: None,
                    look,
                    traits: Traits::default(),
                };
                (text, Some(paragraph.add_run(run)))
            }
            _ => continue,
        };
        if text.has_children() {
            return;
        }
        if !text.content().is_empty() {
            paragraph.push(Role::Text(text.content().into()), text.whole(), run);
        }
    }
    // Text outside a run can only come first, so beside runs it gets none of its own.
    if !paragraph.runs.is_empty() {
        paragraph.put_loose_text_in_first_run();
    }
    reading.add(paragraph);
}
