//! The slide or the sheet that each part of an Office file belongs to.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use neroli_formats::Place;
use neroli_formats::xml::{self, Element};

use crate::archive::Archive;
use crate::family::{main_part, resolve, with_root};

/// A link to a part of one of these types leads to what others share, or have of their own.
const NOT_OWNED: [&str; 4] = ["slide", "slideLayout", "slideMaster", "notesMaster"];

#[derive(Clone)]
pub(super) enum Owner {
    Sheet(String),
    Slide(usize),
}

impl fmt::Display for Owner {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sheet(name) => write!(formatter, "sheet {}", Place::quote(name)),
            Self::Slide(number) => write!(formatter, "slide {number}"),
        }
    }
}

/// A link from one part to another.
struct Link {
    id: String,
    /// The other part's index in the archive.
    target: usize,
    /// The last word of its type, such as `slideLayout`.
    kind: String,
}

/// The slides or the sheets in their order, each with its part's index. A sheet has its name, and a slide its number.
pub(super) fn slides_and_sheets(archive: &mut Archive) -> Vec<(usize, Owner)> {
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
            let owner = match item.name() {
                "sheet" => Owner::Sheet(xml::decode(item.value("name"))),
                _ => Owner::Slide(number),
            };
            // A slide has a second `id`, which is a number and no link's.
            let target = item
                .attributes()
                .filter(|attribute| attribute.local_name() == "id")
                .find_map(|attribute| targets.get(attribute.value));
            found.extend(target.map(|&index| (index, owner)));
        }
        found
    };
    with_root(archive, &main, list).unwrap_or_default()
}

/// Each of the `owners`, by its index and by those of its notes, comments, drawings, tables and charts.
pub(super) fn by_part(archive: &mut Archive, owners: &[(usize, Owner)]) -> BTreeMap<usize, Owner> {
    let mut found: BTreeMap<usize, Owner> = owners.iter().cloned().collect();
    for (owner, label) in owners {
        let mut waiting = vec![*owner];
        while let Some(index) = waiting.pop() {
            let name = archive.names[index].clone();
            for link in links(archive, &name) {
                if !NOT_OWNED.contains(&link.kind.as_str()) && !found.contains_key(&link.target) {
                    found.insert(link.target, label.clone());
                    waiting.push(link.target);
                }
            }
        }
    }
    found
}

/// The first part of this `kind` that another links to, such as a slide's `slideLayout`.
pub(super) fn linked(archive: &mut Archive, from: usize, kind: &str) -> Option<usize> {
    let name = archive.names[from].clone();
    let link = links(archive, &name)
        .into_iter()
        .find(|own| own.kind == kind)?;
    Some(link.target)
}

/// There are none if their list is missing or damaged.
fn links(archive: &mut Archive, from: &str) -> Vec<Link> {
    let file_name = from.rsplit('/').next().unwrap_or(from);
    let folder = &from[..from.len() - file_name.len()];
    let describe = |link: Element| {
        let kind = link
            .value("Type")
            .rsplit('/')
            .next()
            .unwrap_or_default()
            .to_owned();
        let target = resolve(from, link.value("Target"));
        (link.value("Id").to_owned(), target, kind)
    };
    let list = format!("{folder}_rels/{file_name}.rels");
    let described: Vec<_> = with_root(archive, &list, |root| {
        root.children().map(describe).collect()
    })
    .unwrap_or_default();
    let mut links = Vec::new();
    for (id, target, kind) in described {
        if let Some(target) = archive.find(&target) {
            links.push(Link { id, target, kind });
        }
    }
    links
}

pub(super) fn shared_strings(archive: &mut Archive) -> Option<usize> {
    let name = main_part(archive).ok()??;
    let main = archive.find(&name)?;
    linked(archive, main, "sharedStrings")
}
