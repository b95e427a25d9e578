//! SpreadsheetML: cells, comments, and the other places that have text.

mod rules;
mod strings;

use std::collections::HashMap;

use neroli_formats::cells::Survey;
use neroli_formats::xml::Element;

use crate::edits::Edits;
use crate::paragraph::{Dialect, Paragraph, decode_cell};
use crate::reading::Reading;
use crate::workbook::SharedString;
use crate::workbook::area::{Area, Spread};
use crate::workbook::facts::Content;
use crate::workbook::tokens::Home;
use crate::workbook::{Follower, LONGEST_NAME, Workbook};

const LONGEST_TITLE: usize = 32;

impl Workbook {
    /// `names` has the sheet that each part belongs to, by its index in the archive.
    pub fn of_excel(names: &[(usize, String)], shared_strings: Option<Element>) -> Self {
        let mut workbook = Self::default();
        for (index, name) in names {
            workbook.sheets.insert(*index, workbook.facts.sheet(name));
        }
        for string in shared_strings.into_iter().flat_map(Element::children) {
            workbook
                .shared_strings
                .push(SharedString::read(string, &mut workbook.facts));
        }
        workbook
    }
}

/// Says whether what lies inside the element is to be read too.
pub(crate) fn visit(element: Element, reading: &mut Reading) -> bool {
    let sheet = reading
        .findings
        .workbook
        .sheets
        .get(&reading.index)
        .copied();
    let sheet = sheet.unwrap_or_else(|| reading.facts().sheet(""));
    match element.name() {
        "sst" => strings::add_shared(element, reading),
        "sheetData" => read_cells(element, sheet, reading),
        "threadedComment" => strings::add_threaded_comment(element, reading),
        "text" if element.has_children() => {
            _ = strings::paragraph(element).map(|own| reading.add(own))
        }
        "oddHeader" | "oddFooter" | "evenHeader" | "evenFooter" | "firstHeader" | "firstFooter"
            if !element.has_children() =>
        {
            let mut header = Paragraph::of_value(element.content(), Dialect::SheetHeader);
            header.longest = LONGEST_NAME;
            reading.add(header);
        }
        "dataValidation" => {
            reading.add_attribute(element, "errorTitle", LONGEST_TITLE);
            reading.add_attribute(element, "error", LONGEST_NAME);
            reading.add_attribute(element, "promptTitle", LONGEST_TITLE);
            reading.add_attribute(element, "prompt", LONGEST_NAME);
            rules::read_validation(element, sheet, reading);
        }
        "conditionalFormatting" => rules::read_colour_rules(element, sheet, reading),
        "autoFilter" => rules::read_filter(element, sheet, reading),
        "table" => {
            rules::read_table(element, sheet, reading);
            return true;
        }
        "cacheField" => rules::read_pivot_field(element, reading),
        "definedName" => {
            let value =
                reading.add_formula(element.content(), Home::in_excel(None, Spread::ANYWHERE));
            reading
                .facts()
                .define(&decode_cell(element.value("name")), value);
        }
        "workbook" => {
            reading.follow(Follower::Recalculation(recalculation(element)));
            return true;
        }
        // Another workbook's cells, as they last were.
        "externalBook" => {}
        _ => return true,
    }
    false
}

/// A chart's formula may name a table's column.
pub(crate) fn read_chart_formula(element: Element, reading: &mut Reading) {
    if !element.has_children() && element.raw_text().contains('[') {
        reading.add_formula(element.content(), Home::in_excel(None, Spread::default()));
    }
}

fn recalculation(workbook: Element) -> Edits {
    let mut edits = Edits::default();
    match workbook.child("calcPr") {
        Some(settings) => edits.set(settings, "fullCalcOnLoad", "1"),
        None => {
            let settings = format!("<{}calcPr fullCalcOnLoad=\"1\"/>", workbook.prefix());
            let precedes = |child: Element| {
                matches!(
                    child.name(),
                    "sheets" | "functionGroups" | "externalReferences" | "definedNames"
                )
            };
            edits.add_child(workbook, &settings, precedes);
        }
    }
    edits
}

/// Each cell with its row and its column. A file may leave those out, and they then follow from the order.
pub(crate) fn cells<'a>(data: Element<'a>) -> impl Iterator<Item = (Element<'a>, u32, u32)> {
    let mut row_number = 0_u32;
    data.children().flat_map(move |row| {
        row_number = row
            .value("r")
            .parse()
            .unwrap_or(row_number.saturating_add(1))
            .max(1);
        let mut place = (row_number, 0_u32);
        row.children().map(move |cell| {
            let named = Area::parse(None, cell.value("r"), Spread::default());
            place = named.map_or((place.0, place.1.saturating_add(1)), |own| {
                (own.rows[0], own.columns[0])
            });
            (cell, place.0, place.1)
        })
    })
}

/// The index of the string that a cell shares with others.
pub(crate) fn shared_index(cell: Element) -> Option<usize> {
    let value = cell.child("v").filter(|_| cell.value("t") == "s")?;
    value.raw_text().trim().parse().ok()
}

/// The text of a cell that has no formula.
fn text_of(cell: Element, workbook: &Workbook) -> Option<String> {
    if cell.child("f").is_some() {
        return None;
    }
    match (shared_index(cell), cell.child("is"), cell.value("t")) {
        (Some(index), ..) => Some(workbook.shared_strings.get(index)?.text.clone()),
        (_, Some(string), _) => Some(strings::text_of(string)),
        (.., "str") => Some(decode_cell(cell.child("v")?.raw_text())),
        _ => None,
    }
}

fn read_cells(data: Element, sheet: u32, reading: &mut Reading) {
    let mut survey = Survey::default();
    for (cell, row, column) in cells(data) {
        let text = text_of(cell, &reading.findings.workbook).unwrap_or_default();
        survey.add(row as usize - 1, column as usize - 1, &text);
    }
    let selection = reading.findings.workbook.select(survey, reading.columns);
    let mut shared_formulas = HashMap::new();
    for (cell, row, column) in cells(data) {
        let here = Area::cell(sheet, row, column);
        if let Some(formula) = cell.child("f") {
            read_formula(cell, formula, here, &mut shared_formulas, reading);
        }
        let Some(text) = text_of(cell, &reading.findings.workbook)
            .filter(|own| own.contains(char::is_alphabetic))
        else {
            continue;
        };
        let id = reading.facts().text(&text);
        reading.facts().fill(here, Content::Text(id));
        let is_taken = selection
            .as_ref()
            .is_some_and(|own| own.takes(row as usize - 1, column as usize - 1, &text));
        match shared_index(cell) {
            Some(index) if is_taken => {
                reading.findings.workbook.shared_strings[index].is_translated = true
            }
            Some(index) => strings::leave_shared(cell, index, reading),
            None => _ = reading.add_cell(id, is_taken.then(|| strings::of_cell(cell)).flatten()),
        }
    }
}

/// `shared` has the index of each formula that is written once for many cells, by the file's name for it.
fn read_formula<'a>(
    cell: Element,
    formula: Element<'a>,
    here: Area,
    shared: &mut HashMap<&'a str, u32>,
    reading: &mut Reading,
) {
    let covered = Area::parse(here.sheet, formula.value("ref"), Spread::default()).unwrap_or(here);
    let is_shared = formula.value("t") == "shared";
    let index = match shared.get(formula.value("si")) {
        Some(&index) if is_shared && formula.content().is_empty() => index,
        _ => {
            let spread = if is_shared {
                Spread::over(here, &[covered])
            } else {
                Spread::default()
            };
            let value = reading.add_formula(formula.content(), Home::in_excel(here.sheet, spread));
            let index = reading.facts().add_formula(covered, value);
            if is_shared {
                shared.insert(formula.value("si"), index);
            }
            index
        }
    };
    if let Some(value) = cell
        .child("v")
        .filter(|own| cell.value("t") == "str" && own.raw_text().contains(char::is_alphabetic))
    {
        reading.follow(Follower::Result {
            formula: index,
            text: decode_cell(value.raw_text()),
            places: vec![value.content()],
            whole: vec![value.whole()],
        });
    }
}
