//! Labels the parts of an OpenDocument text, presentation or spreadsheet.

use std::collections::HashSet;

use neroli_formats::Place;
use neroli_formats::xml::{self, Element, Namespace};

use super::labels::{Labels, cell_name};
use super::outline;

/// `name` is that of the part with this `root`.
pub(super) fn label(name: &str, root: Element, labels: &mut Labels) {
    if name.contains('/') {
        return labels.set(root, "chart or other object");
    }
    if name.eq_ignore_ascii_case("styles.xml") {
        return labels.set(root, "header, footer or master page");
    }
    let body = root.child("body").unwrap_or(root);
    if let Some(slides) = body.child("presentation") {
        label_slides(slides, labels);
    } else if let Some(sheets) = body.child("spreadsheet") {
        sheets
            .children()
            .for_each(|sheet| label_sheet(sheet, labels));
    } else {
        outline::label(body, "", &HashSet::new(), labels);
    }
}

fn label_slides(presentation: Element, labels: &mut Labels) {
    let slides = presentation
        .children()
        .filter(|child| child.name() == "page");
    for (number, slide) in (1..).zip(slides) {
        labels.set(slide, &format!("slide {number}"));
        if let Some(notes) = slide.child("notes") {
            labels.add(notes, "notes");
        }
    }
}

fn label_sheet(sheet: Element, labels: &mut Labels) {
    if sheet.kind() != (Namespace::OpenTable, "table") {
        return;
    }
    let name = Place::quote(&xml::decode(sheet.value("name")));
    labels.set(sheet, &format!("sheet {name}"));
    label_rows(sheet, &mut 1, labels);
}

/// Rows may lie in groups. `next_row` is the number of the first.
fn label_rows(group: Element, next_row: &mut usize, labels: &mut Labels) {
    for child in group.children() {
        match child.name() {
            "table-row" => {
                label_cells(child, *next_row, labels);
                *next_row = next_row.saturating_add(repeats(child, "number-rows-repeated"));
            }
            "table-rows" | "table-row-group" | "table-header-rows" => {
                label_rows(child, next_row, labels);
            }
            _ => {}
        }
    }
}

fn label_cells(row: Element, number: usize, labels: &mut Labels) {
    let mut column = 1;
    for cell in row.children() {
        labels.add(cell, &cell_name(number, column));
        if let Some(comment) = cell.child("annotation") {
            labels.add(comment, "comment");
        }
        column = column.saturating_add(repeats(cell, "number-columns-repeated"));
    }
}

fn repeats(element: Element, attribute: &str) -> usize {
    element.value(attribute).parse().unwrap_or(1)
}
