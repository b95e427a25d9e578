//! WordprocessingML.

mod drop_cap;
mod fields;
mod formatting;
mod language;
mod paragraph;

use neroli_formats::xml::{Element, Namespace};

pub(super) use self::formatting::styles;
use super::reading::Reading;

/// Says whether what lies inside the element is to be read too.
pub(super) fn visit(element: Element, reading: &mut Reading) -> bool {
    match element.name() {
        // Deleted text, and formatting as it was before a tracked change.
        "del" | "moveFrom" | "rPrChange" | "pPrChange" => return false,
        "p" => read_paragraph(element, reading),
        "listItem" => reading.add_attribute(element, "displayText", usize::MAX),
        "tblCaption" | "tblDescription" => reading.add_attribute(element, "val", usize::MAX),
        "hyperlink" => reading.add_attribute(element, "tooltip", 255),
        "sdt" => unbind(element, reading),
        "altChunk" => reading
            .warn("an inserted file was left as it is; save the document in Word, which merges it"),
        _ => language::change(element, reading),
    }
    true
}

fn read_paragraph(element: Element, reading: &mut Reading) {
    if reading.paragraph_read_early == Some(element.whole().start) {
        return;
    }
    let Some(rest) = drop_cap::continuation(element) else {
        let (paragraph, runs) = paragraph::read(element, reading.styles);
        if reading.add(paragraph) {
            language::set_for_paragraph(element, &runs, reading);
        }
        return;
    };
    reading.paragraph_read_early = Some(rest.whole().start);
    let (paragraph, runs) = paragraph::read_with_drop_cap(element, rest, reading.styles);
    if reading.add(paragraph) {
        let in_drop_cap = runs.partition_point(|run| run.whole().start < rest.whole().start);
        language::set_for_paragraph(element, &runs[..in_drop_cap], reading);
        language::set_for_paragraph(rest, &runs[in_drop_cap..], reading);
    }
}

/// Word fills a bound control from its data whenever the file opens, which would undo the translation.
fn unbind(control: Element, reading: &mut Reading) {
    let (Some(properties), Some(content)) = (control.child("sdtPr"), control.child("sdtContent"))
    else {
        return;
    };
    let Some(binding) = properties.child("dataBinding") else {
        return;
    };
    let keeps_binding = |property: Element| {
        let kinds = [
            "showingPlcHdr",
            "date",
            "dropDownList",
            "comboBox",
            "checkbox",
            "picture",
            "repeatingSection",
        ];
        kinds.contains(&property.name())
    };
    let is_prose = |text: Element| {
        text.kind() == (Namespace::Word, "t") && text.raw_text().contains(char::is_alphabetic)
    };
    if !properties.children().any(keeps_binding) && content.descendants().any(is_prose) {
        reading.edits.remove(binding);
        reading.warn(
            "content controls with translated text are no longer bound to the document's data",
        );
    }
}
