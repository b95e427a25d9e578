//! Fields, which are runs between markers: a start, an instruction, a separator, a result and an end.

use std::ops::RangeInclusive;

use neroli_formats::xml::Element;

use crate::paragraph::{Leaf, Paragraph, Role};

/// Only the first word of an instruction matters.
const INSTRUCTION_BYTES: usize = 64;

/// The fields that start in one paragraph, in that order. Their markers are breaks until they are settled.
#[derive(Default)]
pub(super) struct Fields {
    all: Vec<Field>,
    open: Vec<usize>,
}

/// With the leaves of its markers.
struct Field {
    start: usize,
    separator: Option<usize>,
    end: Option<usize>,
    instruction: String,
}

/// Whether the result of this instruction is the author's own words. Other results are values, or repeat a bookmark.
pub(super) fn shows_prose(instruction: &str) -> bool {
    matches!(
        keyword(instruction).as_str(),
        "HYPERLINK" | "STYLEREF" | "FORMTEXT" | "TOC" | "INDEX"
    )
}

fn keyword(instruction: &str) -> String {
    instruction
        .trim_start()
        .chars()
        .take_while(char::is_ascii_alphabetic)
        .collect::<String>()
        .to_uppercase()
}

impl Fields {
    /// Notes a marker or a piece of an instruction, which will be this leaf.
    pub fn note(&mut self, element: Element, leaf: usize) {
        let marker = element.value("fldCharType");
        if marker == "begin" {
            self.open.push(self.all.len());
            return self.all.push(Field {
                start: leaf,
                separator: None,
                end: None,
                instruction: String::new(),
            });
        }
        let Some(field) = self.open.last().map(|&index| &mut self.all[index]) else {
            return;
        };
        match marker {
            "separate" => field.separator = Some(leaf),
            "end" => {
                field.end = Some(leaf);
                self.open.pop();
            }
            _ if field.instruction.len() < INSTRUCTION_BYTES => {
                field.instruction += element.raw_text()
            }
            _ => {}
        }
    }

    /// Makes an atom of each field, or a range if it shows prose. One that leaves the paragraph stays as breaks.
    pub fn settle(self, paragraph: &mut Paragraph) {
        let mut settled = 0;
        for field in self.all {
            let Some(end) = field.end.filter(|_| field.start >= settled) else {
                continue;
            };
            let leaves = &mut paragraph.leaves;
            match field.separator.filter(|_| shows_prose(&field.instruction)) {
                Some(separator) => {
                    if let Some(opening) = join(leaves, field.start..=separator, Role::Break) {
                        paragraph.make_twins(opening, end);
                    }
                    settled = separator + 1;
                }
                None => {
                    // Entries for an index or a table are never shown.
                    let is_entry =
                        matches!(keyword(&field.instruction).as_str(), "XE" | "TC" | "TA");
                    join(
                        leaves,
                        field.start..=end,
                        if is_entry { Role::Silent } else { Role::Atom },
                    );
                    settled = end + 1;
                }
            }
        }
    }
}

/// Makes one piece of some leaves, with the tags beside them that it takes to hold whole elements, and gives its
/// first. If no such tags are there, the leaves stay where they are, and their text as it is.
fn join(leaves: &mut [Leaf], range: RangeInclusive<usize>, role: Role) -> Option<usize> {
    let (mut opened, mut closed) = (0, 0);
    for leaf in &leaves[range.clone()] {
        match leaf.role {
            Role::Open => opened += 1,
            Role::Close if opened > 0 => opened -= 1,
            Role::Close => closed += 1,
            _ => {}
        }
    }
    let (first, last) = (range.start().saturating_sub(closed), range.end() + opened);
    let count = |part: Option<&[Leaf]>, role| {
        part.unwrap_or_default()
            .iter()
            .filter(|leaf| leaf.role == role)
            .count()
    };
    let (before, after) = (
        leaves.get(first..*range.start()),
        leaves.get(range.end() + 1..last + 1),
    );
    if count(before, Role::Open) != closed || count(after, Role::Close) != opened {
        let texts = leaves[range]
            .iter_mut()
            .filter(|leaf| matches!(leaf.role, Role::Text(_)));
        texts.for_each(|leaf| leaf.role = Role::Break);
        return None;
    }
    leaves[first..=last]
        .iter_mut()
        .for_each(|leaf| leaf.role = Role::Joined);
    leaves[first].role = role;
    Some(first)
}
