//! Labels the parts of an OpenDocument text, presentation or spreadsheet.

use std::collections::HashSet;

use neroli_formats::Place;
use neroli_formats::xml::{self, Element, Namespace};

use super::labels::{Labels, cell_name};
use super::outline;
use crate::sheets::open_document::for_each_cell;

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
    for_each_cell(sheet, &mut 1, &mut |cell, area| {
        labels.add(
            cell,
            &cell_name(area.rows[0] as usize, area.columns[0] as usize),
        );
        if let Some(comment) = cell.child("annotation") {
            labels.add(comment, "comment");
        }
    });
}
