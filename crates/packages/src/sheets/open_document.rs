//! The sheets of an OpenDocument spreadsheet.

use std::ops::Range;

use neroli_formats::cells::{Selection, Survey};
use neroli_formats::xml::{self, Element, Namespace};

use crate::paragraph::{Dialect, Paragraph};
use crate::reading::Reading;
use crate::workbook::Follower;
use crate::workbook::area::{Area, Spread};
use crate::workbook::facts::{Content, Reference, Value};
use crate::workbook::formula;
use crate::workbook::tokens::{Home, open_area};

/// Reads a cell's paragraph, and whatever else lies in a cell.
#[derive(Clone, Copy)]
pub(crate) struct Readers {
    pub paragraph: fn(Element, &Reading) -> Paragraph,
    pub other: fn(Element, &mut Reading),
}

fn home(sheet: Option<u32>, spread: Spread) -> Home {
    Home {
        sheet,
        spread,
        is_open_document: true,
    }
}

pub(crate) fn read(spreadsheet: Element, readers: Readers, reading: &mut Reading) {
    let settings = spreadsheet.child("calculation-settings");
    reading.facts().matches_parts = settings
        .is_some_and(|own| own.value("search-criteria-must-apply-to-whole-cell") == "false");
    for child in spreadsheet.children() {
        if child.kind() == (Namespace::OpenTable, "table") {
            read_sheet(child, readers, reading);
        } else {
            (readers.other)(child, reading);
        }
    }
}

/// Each cell of the rows, with all the places that it is repeated in. Rows may lie in groups.
pub(crate) fn for_each_cell<'a>(
    group: Element<'a>,
    next_row: &mut u32,
    visit: &mut impl FnMut(Element<'a>, Area),
) {
    let span = |first: u32, element: Element, repeats: &str| {
        let count = element.value(repeats).parse::<u32>().unwrap_or(1);
        [first, first.saturating_add(count.saturating_sub(1))]
    };
    for row in group.children() {
        if matches!(
            row.name(),
            "table-rows" | "table-row-group" | "table-header-rows"
        ) {
            for_each_cell(row, next_row, visit);
        } else if row.name() == "table-row" {
            let (rows, mut column) = (span(*next_row, row, "number-rows-repeated"), 1);
            for cell in row.children() {
                let columns = span(column, cell, "number-columns-repeated");
                visit(
                    cell,
                    Area {
                        sheet: None,
                        rows,
                        columns,
                    },
                );
                column = columns[1].saturating_add(1);
            }
            *next_row = rows[1].saturating_add(1);
        }
    }
}

fn paragraphs(cell: Element) -> impl Iterator<Item = Element> {
    cell.children()
        .filter(|child| child.kind() == (Namespace::OpenText, "p"))
}

/// A number's, a date's or a formula's paragraphs only show its value.
pub(crate) fn holds_text(cell: Element) -> bool {
    cell.value("formula").is_empty() && matches!(cell.value("value-type"), "" | "string")
}

fn text_of(element: Element) -> String {
    let (mut text, mut done) = (String::new(), element.content().start);
    for child in element.children() {
        text += &xml::decode(&element.source()[done..child.whole().start]);
        text += &if child.name() == "s" {
            " ".to_owned()
        } else {
            text_of(child)
        };
        done = child.whole().end;
    }
    text + &xml::decode(&element.source()[done..element.content().end])
}

fn read_sheet(table: Element, readers: Readers, reading: &mut Reading) {
    let sheet = reading.facts().sheet(&xml::decode(table.value("name")));
    let mut survey = Survey::default();
    for_each_cell(table, &mut 1, &mut |cell, area| {
        for paragraph in paragraphs(cell).take(1).filter(|_| holds_text(cell)) {
            survey.add(
                area.rows[0] as usize - 1,
                area.columns[0] as usize - 1,
                &text_of(paragraph),
            );
        }
    });
    let selection = reading.findings.workbook.select(survey, reading.columns);
    for_each_cell(table, &mut 1, &mut |cell, area| {
        let area = Area {
            sheet: Some(sheet),
            ..area
        };
        if holds_text(cell) {
            read_text(cell, area, selection.as_ref(), readers, reading);
        } else {
            read_formula(cell, area, reading);
        }
        let others = cell
            .children()
            .filter(|child| child.kind() != (Namespace::OpenText, "p"));
        others.for_each(|child| (readers.other)(child, reading));
    });
    let others = table
        .children()
        .filter(|child| !child.name().contains("row"));
    others.for_each(|child| (readers.other)(child, reading));
}

fn read_text(
    cell: Element,
    area: Area,
    selection: Option<&Selection>,
    readers: Readers,
    reading: &mut Reading,
) {
    let mut has_prose = false;
    for element in paragraphs(cell) {
        let text = text_of(element);
        if !text.contains(char::is_alphabetic) {
            continue;
        }
        let id = reading.facts().text(&text);
        reading.facts().fill(area, Content::Text(id));
        // One element may stand for the same text in several columns.
        let takes = |column: u32| {
            selection
                .is_some_and(|own| own.takes(area.rows[1] as usize - 1, column as usize - 1, &text))
        };
        let is_taken = area.columns.into_iter().any(takes);
        let read = || {
            Paragraph::with_cell_markup(element, Dialect::Flowing)
                .unwrap_or_else(|| (readers.paragraph)(element, reading))
        };
        let paragraph = is_taken.then(read);
        has_prose |= reading.add_cell(id, paragraph);
        element
            .children()
            .for_each(|inner| (readers.other)(inner, reading));
    }
    // This would win over the translated paragraphs.
    if let Some(value) = cell.attribute("string-value").filter(|_| has_prose) {
        reading.edits.replace(value.start..value.source.end + 1, "");
    }
}

/// Where a formula stands in an attribute, after a prefix such as `of:=`.
fn formula_in(element: Element, attribute: &str) -> Option<Range<usize>> {
    let own = element.attribute(attribute)?;
    let rest = own
        .value
        .trim_start_matches(char::is_alphabetic)
        .strip_prefix(':')
        .unwrap_or(own.value);
    Some(own.source.end - rest.trim_start_matches('=').len()..own.source.end)
}

fn read_formula(cell: Element, mut area: Area, reading: &mut Reading) {
    let Some(place) = formula_in(cell, "formula") else {
        return;
    };
    let value = reading.add_formula(place, home(area.sheet, Spread::over(area, &[area])));
    for (span, name) in [
        (&mut area.rows, "number-matrix-rows-spanned"),
        (&mut area.columns, "number-matrix-columns-spanned"),
    ] {
        span[1] = span[1].saturating_add(
            cell.value(name)
                .parse::<u32>()
                .unwrap_or(1)
                .saturating_sub(1),
        );
    }
    let formula = reading.facts().add_formula(area, value);
    let Some(stored) = cell
        .attribute("string-value")
        .filter(|own| own.value.contains(char::is_alphabetic))
    else {
        return;
    };
    let attributes = cell
        .attributes()
        .filter(|own| matches!(own.local_name(), "value-type" | "string-value"));
    let mut whole = Vec::from_iter(attributes.map(|own| own.start..own.source.end + 1));
    whole.extend(paragraphs(cell).map(Element::whole));
    let shown = paragraphs(cell)
        .take(1)
        .map(Element::content)
        .filter(|own| !own.is_empty());
    reading.follow(Follower::Result {
        formula,
        text: xml::decode(stored.value),
        places: shown.chain([stored.source]).collect(),
        whole,
    });
}

/// Reads a name, a rule, a filter or a pivot table. The texts in their conditions stay, and so do cells with the same.
pub(crate) fn read_dependant(element: Element, reading: &mut Reading) {
    let anywhere = home(None, Spread::ANYWHERE);
    let cells = |attribute: &str, reading: &mut Reading| {
        let list = xml::decode(element.value(attribute));
        // A space in a sheet's name is quoted.
        let mut is_quoted = false;
        let addresses = list.split(|own| {
            is_quoted ^= own == '\'';
            own == ' ' && !is_quoted
        });
        let mut value = Value::default();
        for area in addresses
            .filter_map(|own| open_area(own, home(None, Spread::default()), reading.facts()))
        {
            value.add(Value::of(Reference::Area(area)));
        }
        value
    };
    match element.name() {
        "named-range" => {
            let value = cells("cell-range-address", reading);
            reading
                .facts()
                .define(&xml::decode(element.value("name")), value);
        }
        "named-expression" => {
            let value =
                formula_in(element, "expression").map(|place| reading.add_formula(place, anywhere));
            reading.facts().define(
                &xml::decode(element.value("name")),
                value.unwrap_or_default(),
            );
        }
        "content-validation" | "map" => _ = read_condition(element, "condition", reading),
        "conditional-format" => {
            let target = cells("target-range-address", reading);
            for condition in element.children() {
                let wanted = read_condition(condition, "value", reading);
                let text = condition.value("value");
                let is_equality = text.starts_with(['=', '!']) || text.starts_with("formula-is");
                if is_equality || matches!(text, "duplicate" | "unique") {
                    reading.facts().compare([target.clone(), wanted], false);
                    reading
                        .facts()
                        .compare([target.clone(), target.clone()], false);
                } else if text.contains("&quot;") || text.contains('"') {
                    reading.facts().depend_on_spelling(target.clone());
                }
            }
        }
        "database-range" => {
            let target = cells("target-range-address", reading);
            reading
                .facts()
                .define(&xml::decode(element.value("name")), target.clone());
            let is_on_text = |own: Element| {
                own.name().starts_with("filter-")
                    && own.value("value").contains(char::is_alphabetic)
            };
            if element.descendants().any(is_on_text) {
                read_filter(element, target, reading);
            }
        }
        "source-cell-range" => {
            let source = cells("cell-range-address", reading);
            reading.facts().compare([source.clone(), source], false);
        }
        "data-pilot-field" => {
            _ = reading
                .facts()
                .keep(&xml::decode(element.value("source-field-name")))
        }
        "data-pilot-member" => _ = reading.facts().keep(&xml::decode(element.value("name"))),
        _ => {}
    }
}

fn read_filter(range: Element, cells: Value, reading: &mut Reading) {
    for condition in range
        .descendants()
        .filter(|own| own.name().starts_with("filter-"))
    {
        let Some(value) = condition.attribute("value") else {
            continue;
        };
        let id = reading.follow_name(xml::decode(value.value), value.source);
        let sides = [Value::of(Reference::Literal(id)), cells.clone()];
        match condition.value("operator") {
            "" | "=" | "!=" => reading.facts().compare(sides, false),
            _ => reading.facts().order(sides),
        }
    }
}

/// A condition reads well enough as a formula whose functions are unknown.
fn read_condition(element: Element, attribute: &str, reading: &mut Reading) -> Value {
    let Some(place) = formula_in(element, attribute) else {
        return Value::default();
    };
    let base = xml::decode(element.value("base-cell-address"));
    let sheet =
        open_area(&base, home(None, Spread::default()), reading.facts()).and_then(|own| own.sheet);
    let source = reading.source;
    let (value, literals) = formula::read(
        source,
        place,
        home(sheet, Spread::ANYWHERE),
        reading.facts(),
    );
    for literal in literals {
        reading.facts().keep(&literal.text);
    }
    value
}
