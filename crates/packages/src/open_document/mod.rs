//! OpenDocument: texts, presentations, spreadsheets and their charts share one vocabulary.

mod formatting;
mod paragraph;

use neroli_formats::xml::{self, Element, Namespace};

pub(super) use self::formatting::styles;
use super::paragraph::Dialect;
use super::reading::Reading;

pub(super) fn read(root: Element, reading: &mut Reading) {
    formatting::set_language(root, reading);
    walk(root, reading);
}

fn walk(element: Element, reading: &mut Reading) {
    match element.kind() {
        // Deleted text is kept there.
        (Namespace::OpenText, "tracked-changes") | (Namespace::OpenTable, "tracked-changes") => {
            return;
        }
        (Namespace::OpenText, "p" | "h") => {
            _ = reading.add(paragraph::read(element, reading.styles))
        }
        // These fields hold nothing but text, so each is an atom in its paragraph and a value of its own.
        (Namespace::OpenText, "bookmark-ref" | "reference-ref" | "text-input" | "placeholder")
        | (Namespace::OpenText, "index-title-template") => {
            reading.add_content(element, Dialect::Flowing)
        }
        (Namespace::OpenSvg, "title" | "desc") if !is_cell_range(element.raw_text()) => {
            reading.add_content(element, Dialect::Lines);
        }
        (Namespace::OpenTable, "table-cell" | "covered-table-cell") => {
            return walk_cell(element, reading);
        }
        (Namespace::OpenTable, "content-validation") => {
            reading
                .findings
                .references
                .add_formula(element.value("condition"), "a rule for a cell's input");
        }
        (Namespace::OpenTable, "data-pilot-field") => {
            reading
                .findings
                .references
                .add_pivot_field(element.value("source-field-name"));
        }
        (Namespace::OpenTable, "filter-condition" | "filter-set-item") => {
            reading
                .findings
                .references
                .add_copy(reading.index, element.attribute("value"));
        }
        (Namespace::OpenStyle, "map") => {
            reading
                .findings
                .references
                .add_formula(element.value("condition"), "a conditional format");
        }
        (_, "header-decl" | "footer-decl") => reading.add_content(element, Dialect::Flowing),
        (_, "frame") if element.value("placeholder") == "true" => return,
        _ => {}
    }
    element.children().for_each(|child| walk(child, reading));
}

/// A chart notes where its labels come from in a description, such as `Sheet1.A2:Sheet1.A5`.
fn is_cell_range(text: &str) -> bool {
    let is_cell = |cell: &str| {
        let column = cell.trim_end_matches(|character: char| character.is_ascii_digit());
        column.len() < cell.len()
            && column
                .bytes()
                .all(|byte| byte.is_ascii_uppercase() || byte == b'$')
    };
    text.rsplit_once('.').is_some_and(|(_, cell)| is_cell(cell))
}

/// A number's, a date's or a formula's paragraphs only show its value, but the cell may have a comment.
fn walk_cell(cell: Element, reading: &mut Reading) {
    let formula = cell.value("formula");
    if formula.contains(['"', '&']) {
        let shown = xml::decode(
            formula
                .split_once(':')
                .map_or(formula, |(_, formula)| formula),
        );
        reading
            .findings
            .references
            .add_formula(formula, &shown[..shown.floor_char_boundary(60)]);
    }
    let (is_text, mut has_prose) = (
        formula.is_empty() && matches!(cell.value("value-type"), "" | "string"),
        false,
    );
    for child in cell.children() {
        if child.kind() != (Namespace::OpenText, "p") {
            walk(child, reading);
        } else if is_text {
            let mut text = paragraph::read(child, reading.styles);
            text.is_cell = true;
            has_prose |= reading.add(text);
            child.children().for_each(|inner| walk(inner, reading));
        }
    }
    // This would win over the translated paragraphs.
    if let Some(value) = cell.attribute("string-value").filter(|_| has_prose) {
        reading.edits.replace(value.start..value.source.end + 1, "");
    }
}
