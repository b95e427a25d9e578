//! Where each segment stands, as a person would look for it. The parts are read once more for this, so that a
//! translation which wants no places pays nothing for them.
//!
//! - `labels`: the places of one part's segments, which the others fill in
//! - `outline`: running text, by its pages, headings, paragraphs and tables
//! - `office`, `open_document`: what else each family has

mod labels;
mod office;
mod open_document;
mod outline;

use std::collections::HashSet;

use neroli_formats::Place;
use neroli_formats::xml::Tree;
use neroli_text::Segment;

use self::labels::Labels;
pub(crate) use self::labels::cell_reference;
use self::office::OfficeFile;
use crate::archive::Archive;
use crate::family::PartKind;
use crate::part::Part;

/// One for each segment. Where nothing better is known, it is the name of the segment's part.
pub(super) fn find(archive: &mut Archive, parts: &[Part], segments: &[Segment]) -> Vec<Place> {
    let office_file = OfficeFile::read(archive);
    let mut places = Vec::with_capacity(segments.len());
    for part in parts.iter().filter(|part| !part.segments.is_empty()) {
        let name = &archive.names[part.index];
        let file_name = Place::quote(name.rsplit('/').next().unwrap_or(name));
        let mut labels = Labels::new(&segments[part.segments.clone()], &file_name);
        // Its size was checked when it was first read.
        if let Ok(tree) = Tree::parse(&part.source, usize::MAX) {
            let root = tree.root();
            match part.kind {
                PartKind::Office => office_file.label(part.index, root, &mut labels),
                PartKind::OpenDocument => open_document::label(name, root, &mut labels),
                PartKind::BookIndex => labels.set(root, "title and contents"),
                PartKind::Chapter => {
                    let chapter = format!("chapter {file_name}");
                    outline::label(root, &chapter, &HashSet::new(), &mut labels);
                }
            }
        }
        places.extend(labels.into_places());
    }
    places
}
