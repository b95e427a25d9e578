//! Excel's strings. Most are stored once, in a list that all cells share.

use neroli_formats::cells::is_prose;
use neroli_formats::xml::{self, Element};

use crate::paragraph::{Dialect, Paragraph, Role, Run, decode_cell};
use crate::reading::Reading;
use crate::styles::{Look, Traits};
use crate::workbook::facts::Facts;
use crate::workbook::{Follower, SharedString};

/// Excel repairs a file with a longer one.
const LONGEST_CELL: usize = 32_767;

impl SharedString {
    pub(super) fn read(string: Element, facts: &mut Facts) -> Self {
        let text = text_of(string);
        Self {
            id: facts.text(&text),
            text,
            runs: string.child("r").map(|_| string.raw_text().to_owned()),
            is_translated: false,
        }
    }
}

pub(super) fn text_of(string: Element) -> String {
    let texts = string.children().filter_map(|child| match child.name() {
        "t" => Some(child),
        "r" => child.child("t"),
        _ => None,
    });
    texts.map(|own| decode_cell(own.raw_text())).collect()
}

/// All sheets have been read by now.
pub(super) fn add_shared(list: Element, reading: &mut Reading) {
    for (index, string) in list.children().enumerate() {
        if let Some(known) = reading
            .findings
            .workbook
            .shared_strings
            .get(index)
            .filter(|own| own.is_translated)
        {
            reading.add_cell(known.id, of_string(string));
        }
    }
}

/// For a `cell` that is not translated, though another with its string may be.
pub(super) fn leave_shared(cell: Element, string: usize, reading: &mut Reading) {
    let known = &reading.findings.workbook.shared_strings[string];
    let (id, may_be_translated) = (known.id, is_prose(&known.text));
    reading.add_cell(id, None);
    if let Some((kind, value)) = cell
        .attribute("t")
        .zip(cell.child("v"))
        .filter(|_| may_be_translated)
    {
        reading.follow(Follower::Unshared {
            string,
            kind: kind.source,
            value: value.whole(),
            prefix: cell.prefix().into(),
        });
    }
}

/// For one that holds its own text.
pub(super) fn of_cell(cell: Element) -> Option<Paragraph> {
    if let Some(string) = cell.child("is") {
        return of_string(string);
    }
    let value = cell.child("v").filter(|own| !own.has_children())?;
    let mut text = Paragraph::of_value(value.content(), Dialect::SheetValue);
    text.longest = LONGEST_CELL;
    Some(text)
}

fn of_string(string: Element) -> Option<Paragraph> {
    let only = string
        .child("t")
        .filter(|_| string.descendants().count() == 1);
    let mut own = only
        .and_then(|text| Paragraph::with_cell_markup(text, Dialect::SheetValue))
        .or_else(|| paragraph(string))?;
    own.longest = LONGEST_CELL;
    Some(own)
}

/// A string is one text, or runs. Guides to its pronunciation count its old characters, so they go with them.
pub(super) fn paragraph(string: Element) -> Option<Paragraph> {
    let end = string
        .child("phoneticPr")
        .map_or(string.content().end, |properties| properties.whole().start);
    let mut paragraph =
        Paragraph::new(string.content().start..end, Dialect::Sheet, string.prefix());
    paragraph.longest = LONGEST_CELL;
    for child in string
        .children()
        .take_while(|child| child.whole().start < end)
    {
        let (text, run) = match (child.name(), child.child("t")) {
            ("t", _) => (child, None),
            ("r", Some(text)) => {
                let mut look = Look::default();
                look.add(child.child("rPr").map(Element::raw_text));
                let run = Run {
                    head: (child.whole().start..text.whole().start).into(),
                    tail: (text.whole().end..child.whole().end).into(),
                    outer: None,
                    look,
                    traits: Traits::default(),
                };
                (text, Some(paragraph.add_run(run)))
            }
            _ => continue,
        };
        if text.has_children() {
            return None;
        }
        if !text.content().is_empty() {
            paragraph.push(Role::Text(text.content().into()), text.whole(), run);
        }
    }
    // Text outside a run can only come first, so beside runs it gets none of its own.
    if !paragraph.runs.is_empty() {
        paragraph.put_loose_text_in_first_run();
    }
    Some(paragraph)
}

/// The people that it mentions keep their names.
pub(super) fn add_threaded_comment(comment: Element, reading: &mut Reading) {
    let Some(text) = comment.child("text").filter(|own| !own.has_children()) else {
        return;
    };
    let mut offsets = Vec::new();
    for (character, spelling) in xml::characters(reading.source, text.content()) {
        offsets.extend(std::iter::repeat_n(spelling.start, character.len_utf16()));
    }
    offsets.push(text.content().end);
    let names = crate::finish::mentions(comment).filter_map(|(_, units)| {
        Some((
            Role::Atom,
            *offsets.get(units.start)?..*offsets.get(units.end)?,
        ))
    });
    let mut names = Vec::from_iter(names);
    names.sort_by_key(|own| own.1.start);
    reading.add(Paragraph::of_marked_value(
        text.content(),
        Dialect::SheetValue,
        names,
    ));
}
