//! Which cells `INDIRECT` may give. One drop-down often picks the list of the next with it.

use std::collections::HashSet;

use super::area::Area;
use super::facts::{ADDRESSED, Facts, Reference, Value};
use super::trace;

/// An address may itself come from `INDIRECT`, as in a third drop-down. A longer chain may name any cell.
const LONGEST_CHAIN: usize = 8;

/// Looks up what the addresses name, which is known only once all cells are read and sorted.
pub(super) fn resolve(facts: &mut Facts) {
    if !facts.addresses.may_be_text() {
        return;
    }
    facts.define(ADDRESSED, Value::default());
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
            facts.define(ADDRESSED, named);
        }
    }
    facts.define(ADDRESSED, Value::of_any_cell());
}

/// The `address` is in lower case.
fn named_by(address: &str, facts: &mut Facts) -> Value {
    let local = address.rsplit_once('!').map_or(address, |own| own.1);
    if facts.names.contains_key(local) {
        return Value::of(Reference::Name(local.to_owned()));
    }
    if let Some(area) = Area::on_any_sheet(local) {
        return Value::of_areas(&[area]);
    }
    if let Some((table, column)) = local.strip_suffix(']').and_then(|own| own.split_once('['))
        && !column.contains('[')
    {
        return Value::of(Reference::Column(table.to_owned(), facts.keep(column)));
    }
    let may_be_address = address.contains(|own: char| own.is_numeric() || "!:.[".contains(own));
    if may_be_address {
        Value::of_any_cell()
    } else {
        Value::default()
    }
}
