//! Moves each link to where its words now stand.

use std::collections::{BTreeMap, HashSet};

use lopdf::{Document, Object, ObjectId};

use super::draw::Canvas;
use crate::Pdf;
use crate::glyph::Origin;

pub fn follow(pdf: &mut Pdf, canvases: &BTreeMap<usize, Canvas>, removed: &HashSet<Origin>) {
    // One that also covers text which stays, as on a line of the contents, stays too.
    let glyphs = pdf
        .planes
        .iter()
        .flat_map(|own| &own.blocks)
        .flat_map(|own| own.glyphs());
    let staying: HashSet<u32> = glyphs
        .filter(|own| !removed.contains(&own.origin))
        .filter_map(|own| own.look.link)
        .collect();
    let mut spare = BTreeMap::<u32, Vec<ObjectId>>::new();
    let mut added = vec![Vec::new(); pdf.contents.pages.len()];
    for (&page, canvas) in canvases {
        for &(link, rect) in canvas.links.iter().filter(|own| !staying.contains(&own.0)) {
            let parts = &pdf.annotations.links[link as usize].parts;
            let Ok(mut annotation) = pdf.document.get_dictionary(parts[0].0).cloned() else {
                continue;
            };
            annotation.remove(b"QuadPoints");
            annotation.set(
                "Rect",
                [rect.x0, rect.y0, rect.x1, rect.y1]
                    .map(Object::Real)
                    .to_vec(),
            );
            annotation.set("P", pdf.contents.pages[page]);
            let own = spare
                .entry(link)
                .or_insert_with(|| parts.iter().rev().map(|own| own.0).collect());
            let id = own.pop().unwrap_or_else(|| pdf.document.new_object_id());
            pdf.document.set_object(id, annotation);
            added[page].push(Object::Reference(id));
        }
    }
    let moved: HashSet<ObjectId> = spare
        .keys()
        .flat_map(|&own| &pdf.annotations.links[own as usize].parts)
        .map(|own| own.0)
        .collect();
    for (&page, added) in pdf.contents.pages.iter().zip(added) {
        replace(&mut pdf.document, page, &moved, added);
    }
}

fn replace(
    document: &mut Document,
    page: ObjectId,
    moved: &HashSet<ObjectId>,
    added: Vec<Object>,
) -> Option<()> {
    let page = document.get_dictionary_mut(page).ok()?;
    let mut all = page
        .get(b"Annots")
        .and_then(Object::as_array)
        .cloned()
        .unwrap_or_default();
    all.retain(|own| !own.as_reference().is_ok_and(|id| moved.contains(&id)));
    all.extend(added);
    (page.has(b"Annots") || !all.is_empty()).then(|| page.set("Annots", all))
}
