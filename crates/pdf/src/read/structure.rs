//! The paragraphs that a tagged file names.

use std::collections::{HashMap, HashSet};

use lopdf::{Document, Object, ObjectId};

use super::{dictionary, list, name, value};

const INLINE: &str = "Span Link Em Strong Code Quote Reference Sub NonStruct";

/// By a page and the number of some marked content on it, a number that all content of one paragraph shares.
pub fn owners(document: &Document) -> HashMap<(ObjectId, i64), u32> {
    let root = document
        .catalog()
        .ok()
        .and_then(|own| dictionary(document, own, "StructTreeRoot"));
    let children = root.map_or(&[][..], |own| list(document, own, "K"));
    let mut waiting = Vec::from_iter(children.iter().map(|own| (own, None, 0)));
    let (mut owners, mut seen, mut count) = (HashMap::new(), HashSet::new(), 0);
    while let Some((object, page, mut owner)) = waiting.pop() {
        match document.dereference(object) {
            Ok((_, Object::Integer(number))) => {
                owners.extend(page.map(|own| ((own, *number), owner)))
            }
            Ok((id, Object::Dictionary(element))) if id.is_none_or(|own| seen.insert(own)) => {
                let page = element
                    .get(b"Pg")
                    .and_then(Object::as_reference)
                    .ok()
                    .or(page);
                let kind = name(document, element, "S");
                if !kind.is_empty() && !INLINE.split(' ').any(|own| own == kind) {
                    count += 1;
                    owner = count;
                }
                let inside = list(document, element, "K")
                    .iter()
                    .chain(value(document, element, "MCID"));
                waiting.extend(inside.map(|own| (own, page, owner)));
            }
            _ => {}
        }
    }
    owners
}
