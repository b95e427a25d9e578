//! The slide or the sheet that each part of an Office file belongs to.

use std::collections::HashMap;

use neroli_formats::Place;
use neroli_formats::xml::{self, Element};

use crate::archive::Archive;
use crate::family::{main_part, resolve, with_root};

/// A link to a part of one of these types leads to what others share, or have of their own.
const NOT_OWNED: [&str; 4] = ["/slide", "/slideLayout", "/slideMaster", "/notesMaster"];

/// A link from one part to another.
struct Link {
    id: String,
    /// The other part's index in the archive.
    target: usize,
    is_owned: bool,
}

/// The slides or the sheets in their order, each with its part's index and its label.
pub(super) fn slides_and_sheets(archive: &mut Archive) -> Vec<(usize, String)> {
    let Ok(Some(main)) = main_part(archive) else {
        return Vec::new();
    };
    let targets: HashMap<String, usize> = links(archive, &main)
        .into_iter()
        .map(|link| (link.id, link.target))
        .collect();
    let list = |root: Element| {
        let mut found = Vec::new();
        let listed = root.child("sldIdLst").or(root.child("sheets"));
        for (number, item) in (1..).zip(listed.into_iter().flat_map(Element::children)) {
            let label = match item.name() {
                "sheet" => format!("sheet {}", Place::quote(&xml::decode(item.value("name")))),
                _ => format!("slide {number}"),
            };
            // A slide has a second `id`, which is a number and no link's.
            let target = item
                .attributes()
                .filter(|attribute| attribute.local_name() == "id")
                .find_map(|attribute| targets.get(attribute.value));
            found.extend(target.map(|&index| (index, label)));
        }
        found
    };
    with_root(archive, &main, list).unwrap_or_default()
}

/// The label of each of the `owners`, by its index and by those of its notes, comments, drawings and charts.
pub(super) fn by_part(archive: &mut Archive, owners: &[(usize, String)]) -> HashMap<usize, String> {
    let mut labels: HashMap<usize, String> = owners.iter().cloned().collect();
    for (owner, label) in owners {
        let mut waiting = vec![*owner];
        while let Some(index) = waiting.pop() {
            let name = archive.names[index].clone();
            for link in links(archive, &name) {
                if link.is_owned && !labels.contains_key(&link.target) {
                    labels.insert(link.target, label.clone());
                    waiting.push(link.target);
                }
            }
        }
    }
    labels
}

/// There are none if their list is missing or damaged.
fn links(archive: &mut Archive, from: &str) -> Vec<Link> {
    let file_name = from.rsplit('/').next().unwrap_or(from);
    let folder = &from[..from.len() - file_name.len()];
    let describe = |link: Element| {
        let is_owned = !NOT_OWNED
            .iter()
            .any(|end| link.value("Type").ends_with(end));
        let target = resolve(from, link.value("Target"));
        (link.value("Id").to_owned(), target, is_owned)
    };
    let list = format!("{folder}_rels/{file_name}.rels");
    let described: Vec<_> = with_root(archive, &list, |root| {
        root.children().map(describe).collect()
    })
    .unwrap_or_default();
    let mut links = Vec::new();
    for (id, target, is_owned) in described {
        if let Some(target) = archive.find(&target) {
            links.push(Link {
                id,
                target,
                is_owned,
            });
        }
    }
    links
}
