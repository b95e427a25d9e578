//! OpenDocument: texts, presentations, spreadsheets and their charts share one vocabulary.

mod formatting;
mod paragraph;

use neroli_formats::xml::{Element, Namespace};

pub(super) use self::formatting::styles;
use super::paragraph::Dialect;
use super::reading::Reading;
use super::sheets::open_document as sheets;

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
        (Namespace::OpenOffice, "spreadsheet") => {
            let readers = sheets::Readers {
                paragraph: |element, reading| paragraph::read(element, reading.styles),
                other: walk,
            };
            return sheets::read(element, readers, reading);
        }
        (Namespace::OpenTable, "table-cell" | "covered-table-cell") => {
            return walk_cell(element, reading);
        }
        (_, "header-decl" | "footer-decl") => reading.add_content(element, Dialect::Flowing),
        (_, "frame") if element.value("placeholder") == "true" => return,
        _ => sheets::read_dependant(element, reading),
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

/// A cell of a table in a text, on a slide or in a chart.
fn walk_cell(cell: Element, reading: &mut Reading) {
    let earlier = reading.paragraphs.len();
    for child in cell.children() {
        if sheets::holds_text(cell) || child.kind() != (Namespace::OpenText, "p") {
            walk(child, reading);
        }
    }
    // This would win over the translated paragraphs.
    if let Some(value) = cell
        .attribute("string-value")
        .filter(|_| sheets::holds_text(cell) && reading.paragraphs.len() > earlier)
    {
        reading.edits.replace(value.start..value.source.end + 1, "");
    }
}
