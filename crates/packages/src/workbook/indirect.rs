//! Which cells `INDIRECT` may give. One drop-down often picks the list of the next with it.

use std::collections::HashSet;

use super::area::{Area, Spread};
use super::facts::{Facts, Reference, Value};
use super::functions::Argument;
use super::trace;

/// Stands for all that the addresses name. No workbook can have such a name.
const NAMED: &str = "(indirect)";
/// An address may itself come from `INDIRECT`, as in a third drop-down. A longer chain may name any cell.
const LONGEST_CHAIN: usize = 8;

pub(super) fn call(arguments: &[Argument], facts: &mut Facts) -> Value {
    if let [address] = arguments
        && address.value.is_reference
    {
        facts.addresses.add(address.value.clone());
        return Value::of(Reference::Name(NAMED.to_owned()));
    }
    let ends = arguments.first().map(|own| own.ends.clone());
    named_by_ends(ends.unwrap_or_default())
}

/// Looks up what the addresses name, which is known only once all cells are read and sorted.
pub(super) fn resolve(facts: &mut Facts) {
    if !facts.addresses.may_be_text() {
        return;
    }
    facts.define(NAMED, Value::default());
    let mut known = HashSet::new();
    for _ in 0..LONGEST_CHAIN {
        let Some(texts) = trace::address_texts(facts).filter(|own| !own.is_empty()) else {
            break;
        };
        if texts.len() == known.len() {
            return;
        }
        for id in texts.into_iter().filter(|&id| known.insert(id)) {
            let address = facts.texts[id as usize].folded.clone();
            let named = named_by(address.trim(), facts);
            facts.define(NAMED, named);
        }
    }
    facts.define(NAMED, anywhere());
}

fn anywhere() -> Value {
    Value::of_areas(&[Area::all_of(None)])
}

fn on_any_sheet(cells: &str) -> Option<Area> {
    Area::parse(None, cells, Spread::default())
}

/// The `address` is in lower case.
fn named_by(address: &str, facts: &mut Facts) -> Value {
    let local = address.rsplit_once('!').map_or(address, |own| own.1);
    if facts.names.contains_key(local) {
        return Value::of(Reference::Name(local.to_owned()));
    }
    if let Some(area) = on_any_sheet(local) {
        return Value::of_areas(&[area]);
    }
    if let Some((table, column)) = local.strip_suffix(']').and_then(|own| own.split_once('['))
        && !column.contains('[')
    {
        return Value::of(Reference::Column(table.to_owned(), facts.keep(column)));
    }
    let may_be_address = address.contains(|own: char| own.is_numeric() || "!:.[".contains(own));
    if may_be_address {
        anywhere()
    } else {
        Value::default()
    }
}

/// The cells that a text which starts and ends so may name.
fn named_by_ends([start, end]: [String; 2]) -> Value {
    if let Some(area) = end.rsplit_once('!').and_then(|own| on_any_sheet(own.1)) {
        return Value::of_areas(&[area]);
    }
    let is_word =
        |text: &str| !text.is_empty() && text.chars().all(|own| own.is_alphabetic() || own == '_');
    // One or two letters are a column's, unless the text also ends with a letter, as no cell's address does.
    if !(is_word(&start) && (start.len() > 2 || is_word(&end))) {
        return anywhere();
    }
    let mut named = Value::of_areas(on_any_sheet("AAA:XFD").as_slice());
    named.add(Value::of(Reference::Starting(start.to_lowercase())));
    named
}
