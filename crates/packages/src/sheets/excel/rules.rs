//! What else in an Excel workbook depends on the text of cells: drop-downs, colour rules, filters and tables.

use neroli_formats::xml::{self, Element};

use crate::paragraph::decode_cell;
use crate::reading::Reading;
use crate::workbook::LONGEST_NAME;
use crate::workbook::area::{Area, Slice, Spread};
use crate::workbook::facts::{Reference, Value};
use crate::workbook::formula::Literal;
use crate::workbook::tokens::Home;

/// The cells that a rule is for, and where its formulas count from. Newer rules have elements for attributes.
fn scope(rule: Element, sheet: u32) -> (Vec<Area>, Home) {
    let list = rule
        .child("sqref")
        .map_or(rule.value("sqref"), Element::raw_text);
    let areas = Area::parse_list(sheet, list);
    // Programs differ in which cell of several areas they count from.
    let mut corner = areas.first().copied().unwrap_or(Area::cell(sheet, 1, 1));
    for area in &areas {
        corner.rows[0] = corner.rows[0].min(area.rows[0]);
        corner.columns[0] = corner.columns[0].min(area.columns[0]);
    }
    let home = Home::in_excel(Some(sheet), Spread::over(corner, &areas));
    (areas, home)
}

fn formulas(rule: Element) -> impl Iterator<Item = Element> {
    let is_formula = |own: &Element| {
        matches!(own.name(), "f" | "formula" | "formula1" | "formula2") && !own.has_children()
    };
    rule.descendants().filter(is_formula)
}

pub(super) fn read_validation(rule: Element, sheet: u32, reading: &mut Reading) {
    let (areas, home) = scope(rule, sheet);
    for formula in formulas(rule) {
        let is_list = rule.value("type") == "list";
        let listed = is_list.then(|| read_choices(formula, reading)).flatten();
        let allowed = listed.unwrap_or_else(|| reading.add_formula(formula.content(), home));
        if is_list {
            reading.facts().add_drop_down(areas.clone(), allowed);
        }
    }
}

/// A list that is written out is one literal with commas.
fn read_choices(formula: Element, reading: &mut Reading) -> Option<Value> {
    let characters = Vec::from_iter(xml::characters(reading.source, formula.content()));
    let [('"', _), inside @ .., ('"', _)] = &characters[..] else {
        return None;
    };
    let mut choices = Value::default();
    for item in inside.split(|own| own.0 == ',') {
        let mut visible = item
            .iter()
            .enumerate()
            .filter(|own| own.1.0 != ' ')
            .map(|own| own.0);
        let Some(first) = visible.next() else {
            continue;
        };
        let last = visible.next_back().unwrap_or(first);
        let text = String::from_iter(item[first..=last].iter().map(|own| own.0));
        let id = reading.facts().text(&text);
        let place = item[first].1.start..item[last].1.end;
        // Each has its share of the room that the whole list may take.
        let longest = ((item.len() + 1) * LONGEST_NAME / (inside.len() + 1))
            .saturating_sub(1 + item.len() - (last + 1 - first));
        reading.add_literal(Literal { id, text, place }, longest);
        choices.add(Value::of(Reference::Literal(id)));
    }
    Some(choices)
}

pub(super) fn read_colour_rules(rules: Element, sheet: u32, reading: &mut Reading) {
    let (areas, home) = scope(rules, sheet);
    let cells = Value::of_areas(&areas);
    for rule in rules.children().filter(|own| own.name() == "cfRule") {
        if matches!(rule.value("type"), "duplicateValues" | "uniqueValues") {
            reading
                .facts()
                .compare([cells.clone(), cells.clone()], false);
        }
        if let Some(text) = rule.attribute("text") {
            reading.facts().keep(&decode_cell(text.value));
            reading.facts().depend_on_spelling(cells.clone());
        }
        for formula in formulas(rule) {
            let sides = [cells.clone(), reading.add_formula(formula.content(), home)];
            match (rule.value("type"), rule.value("operator")) {
                ("cellIs", "equal" | "notEqual") => reading.facts().compare(sides, false),
                ("cellIs", _) => reading.facts().order(sides),
                _ => {}
            }
        }
    }
}

pub(super) fn read_filter(filter: Element, sheet: u32, reading: &mut Reading) {
    let area = Area::parse(Some(sheet), filter.value("ref"), Spread::default())
        .unwrap_or(Area::all_of(Some(sheet)));
    for column in filter.children() {
        let slice = column
            .value("colId")
            .parse()
            .map_or(Slice::Whole, Slice::Column);
        let cells = Value::of_areas(&[area.narrowed(slice)]);
        for condition in column.descendants() {
            let Some(value) = condition
                .attribute("val")
                .filter(|own| own.value.contains(char::is_alphabetic))
            else {
                continue;
            };
            let id = reading.follow_name(decode_cell(value.value), value.source);
            let sides = [Value::of(Reference::Literal(id)), cells.clone()];
            match (condition.name(), condition.value("operator")) {
                ("filter", _) => reading.facts().compare(sides, false),
                ("customFilter", "" | "equal" | "notEqual") => reading.facts().compare(sides, true),
                _ => reading.facts().order(sides),
            }
        }
    }
}

/// A table's columns have the names of its header's cells, or Excel repairs the file.
pub(super) fn read_table(table: Element, sheet: u32, reading: &mut Reading) {
    let name = decode_cell(table.value("displayName")).to_lowercase();
    let area = Area::parse(Some(sheet), table.value("ref"), Spread::default())
        .unwrap_or(Area::all_of(Some(sheet)));
    reading
        .facts()
        .define(&name, Value::of(Reference::Area(area)));
    let columns = table
        .child("tableColumns")
        .into_iter()
        .flat_map(Element::children);
    for (index, column) in (0..).zip(columns) {
        if let Some(header) = column.attribute("name") {
            let id = reading.follow_name(decode_cell(header.value), header.source);
            reading
                .facts()
                .columns
                .insert((name.clone(), id), area.narrowed(Slice::Column(index)));
        }
        if let Some(label) = column.attribute("totalsRowLabel") {
            reading.follow_name(decode_cell(label.value), label.source);
        }
        // Excel gives these to new rows.
        for formula in column
            .children()
            .filter(|own| own.name().ends_with("Formula"))
        {
            reading.add_formula(
                formula.content(),
                Home::in_excel(Some(sheet), Spread::over(area, &[area])),
            );
        }
    }
}

/// A pivot table knows its fields and their items by their text.
pub(super) fn read_pivot_field(field: Element, reading: &mut Reading) {
    reading.facts().keep(&decode_cell(field.value("name")));
    for item in field.descendants().filter(|own| own.name() == "s") {
        reading.facts().keep(&decode_cell(item.value("v")));
    }
}
