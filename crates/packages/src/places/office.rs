//! Labels the parts of a Word, PowerPoint or Excel file.

use std::collections::{BTreeMap, HashMap, HashSet};

use neroli_formats::xml::{Element, Namespace, Tree};

use super::labels::{Labels, cell_name, joined};
use super::outline;
use crate::archive::Archive;
use crate::family::with_root;
use crate::owners::{self, Owner};
use crate::sheets::excel;

/// What a part's labels need to know of the other parts. It is empty for a file of another family.
pub(super) struct OfficeFile {
    /// The slide or the sheet of each part that has one, by the part's index.
    owners: BTreeMap<usize, Owner>,
    heading_styles: HashSet<String>,
    /// Excel stores each text once, in a list. This has the cells that show it, by its index there.
    shared_strings: HashMap<usize, Cells>,
}

struct Cells {
    first: String,
    count: usize,
}

impl OfficeFile {
    pub fn read(archive: &mut Archive) -> Self {
        let slides_and_sheets = owners::slides_and_sheets(archive);
        Self {
            owners: owners::by_part(archive, &slides_and_sheets),
            heading_styles: with_root(archive, "word/styles.xml", heading_styles)
                .unwrap_or_default(),
            shared_strings: shared_strings(archive, &slides_and_sheets),
        }
    }

    /// `index` is that of the part with this `root`.
    pub fn label(&self, index: usize, root: Element, labels: &mut Labels) {
        let owner = self
            .owners
            .get(&index)
            .map(Owner::to_string)
            .unwrap_or_default();
        let label = joined(&[&owner, describe_part(root)]);
        if !label.is_empty() {
            labels.set(root, &label);
        }
        match root.kind() {
            (Namespace::Word, "document") => outline::label(root, "", &self.heading_styles, labels),
            (Namespace::Word, "footnotes" | "endnotes" | "comments") => label_notes(root, labels),
            (Namespace::Sheet, "sst") => self.label_shared_strings(root, labels),
            (Namespace::Sheet, _) => label_sheet(root, labels),
            _ => {}
        }
    }

    fn label_shared_strings(&self, list: Element, labels: &mut Labels) {
        for (index, string) in list.children().enumerate() {
            let label = match self.shared_strings.get(&index) {
                None => "in no cell".to_owned(),
                Some(Cells { first, count: 1 }) => first.clone(),
                Some(Cells { first, count }) => format!("{first} and {} more", count - 1),
            };
            labels.set(string, &label);
        }
    }
}

fn describe_part(root: Element) -> &'static str {
    match root.name() {
        "hdr" => "header",
        "ftr" => "footer",
        "glossaryDocument" => "building blocks",
        "notes" => "notes",
        "cmLst" | "comments" | "ThreadedComments" => "comment",
        "sldLayout" | "sldMaster" | "notesMaster" | "handoutMaster" => "slide master",
        "chartSpace" | "userShapes" => "chart",
        "dataModel" | "drawing" => "diagram",
        "wsDr" => "drawing",
        _ => "",
    }
}

/// The names of Word's own styles are English in every file, though their ids are not.
fn heading_styles(root: Element) -> HashSet<String> {
    let is_heading = |style: &Element| {
        let name = style.child("name").map_or("", |name| name.value("val"));
        let name = name.to_lowercase();
        name == "title" || name.starts_with("heading ") || outline::has_outline_level(*style)
    };
    let styles = root.children().filter(is_heading);
    styles
        .map(|style| style.value("styleId").to_owned())
        .collect()
}

/// Notes with a type are only the lines above the others.
fn label_notes(list: Element, labels: &mut Labels) {
    let notes = list
        .children()
        .filter(|note| matches!(note.value("type"), "" | "normal"));
    for (number, note) in (1..).zip(notes) {
        labels.set(note, &format!("{} {number}", note.name()));
    }
}

fn label_sheet(root: Element, labels: &mut Labels) {
    for_each_cell(root, |cell, name| labels.add(cell, name));
    for element in root.descendants() {
        match element.name() {
            "comment" | "threadedComment" => labels.add(element, &named_cell(element.value("ref"))),
            "dataValidation" => labels.add(element, "rule for input"),
            "headerFooter" => labels.add(element, "header or footer"),
            _ => {}
        }
    }
}

fn shared_strings(archive: &mut Archive, sheets: &[(usize, Owner)]) -> HashMap<usize, Cells> {
    let mut strings = HashMap::new();
    let mut seen = HashSet::new();
    for (index, sheet) in sheets.iter().filter(|(index, _)| seen.insert(*index)) {
        let source = archive.text(*index).unwrap_or_default();
        // Its size was checked when it was first read.
        let Ok(tree) = Tree::parse(&source, usize::MAX) else {
            continue;
        };
        for_each_cell(tree.root(), |cell, name| {
            if let Some(string) = excel::shared_index(cell) {
                let cells = strings.entry(string).or_insert_with(|| Cells {
                    first: joined(&[&sheet.to_string(), name]),
                    count: 0,
                });
                cells.count += 1;
            }
        });
    }
    strings
}

/// Gives `visit` each cell with its name.
fn for_each_cell(sheet: Element, mut visit: impl FnMut(Element, &str)) {
    for (cell, row, column) in sheet.child("sheetData").into_iter().flat_map(excel::cells) {
        visit(cell, &cell_name(row as usize, column as usize));
    }
}

fn named_cell(reference: &str) -> String {
    let end = reference.floor_char_boundary("XFD1048576".len());
    format!("cell {}", &reference[..end])
}
