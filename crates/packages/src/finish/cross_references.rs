//! Word replaces a cross-reference by the text of its bookmark whenever fields are updated, so it must hold just that.

use std::collections::HashMap;

use neroli_formats::xml::{self, Element, Namespace, Tree};

use super::Changed;
use crate::edits::Edits;

/// A bookmark with more text holds a whole passage, which no field within a sentence shows.
const LONGEST_BOOKMARK: usize = 2000;
const MOST_OPEN_BOOKMARKS: usize = 256;

/// Their texts, by their names in lower case.
type Bookmarks = HashMap<String, String>;

#[derive(Default)]
struct Field<'a> {
    instruction: String,
    texts: Vec<Element<'a>>,
    has_inner_field: bool,
}

pub(super) fn update(parts: &mut [&mut Changed]) {
    let refers = |part: &Changed| part.text.contains("REF") && part.text.contains("instr");
    if !parts.iter().any(|own| refers(own)) {
        return;
    }
    let mut bookmarks = Bookmarks::new();
    for part in parts
        .iter()
        .filter(|own| own.text.contains("bookmarkStart"))
    {
        if let Ok(tree) = Tree::parse(&part.text, usize::MAX) {
            find_bookmarks(tree.root(), &mut bookmarks);
        }
    }
    for part in parts.iter_mut().filter(|own| refers(own)) {
        part.edit(|[_, root], edits| {
            for field in fields(root) {
                field.update(&bookmarks, edits);
            }
        });
    }
}

fn words(root: Element) -> impl Iterator<Item = Element> {
    root.descendants()
        .filter(|own| own.kind().0 == Namespace::Word)
}

fn find_bookmarks(root: Element, found: &mut Bookmarks) {
    // Each with its name, its text, and whether that has run into another paragraph.
    let mut open: HashMap<&str, (&str, String, bool)> = HashMap::new();
    for element in words(root) {
        let text = match element.name() {
            "bookmarkStart" if open.len() < MOST_OPEN_BOOKMARKS => {
                open.insert(
                    element.value("id"),
                    (element.value("name"), String::new(), false),
                );
                continue;
            }
            "bookmarkEnd" => {
                if let Some((name, text, _)) = open.remove(element.value("id")) {
                    found.insert(xml::decode(name).to_lowercase(), text);
                }
                continue;
            }
            "p" => {
                open.values_mut().for_each(|own| own.2 = !own.1.is_empty());
                continue;
            }
            "t" if !open.is_empty() => xml::decode(element.raw_text()),
            "noBreakHyphen" => "‑".to_owned(),
            "tab" | "br" if element.attribute("pos").is_none() => " ".to_owned(),
            _ => continue,
        };
        open.retain(|_, (_, own, has_left)| {
            !*has_left && own.len() + text.len() <= LONGEST_BOOKMARK
        });
        open.values_mut().for_each(|own| own.1 += &text);
    }
}

/// Those that end in the paragraph that they start in.
fn fields(root: Element) -> Vec<Field> {
    let (mut open, mut all): (Vec<Field>, _) = (Vec::new(), Vec::new());
    for element in words(root) {
        match (
            element.name(),
            element.value("fldCharType"),
            open.last_mut(),
        ) {
            ("p", ..) => open.clear(),
            ("fldSimple", ..) => all.push(Field {
                instruction: xml::decode(element.value("instr")),
                texts: element
                    .children()
                    .filter_map(|run| run.child("t"))
                    .collect(),
                has_inner_field: false,
            }),
            (_, "begin", outer) => {
                outer.into_iter().for_each(|own| own.has_inner_field = true);
                open.push(Field::default());
            }
            (_, "end", _) => all.extend(open.pop()),
            ("instrText", _, Some(field)) => field.instruction += &xml::decode(element.raw_text()),
            ("t", _, Some(field)) => field.texts.push(element),
            _ => {}
        }
    }
    all
}

impl Field<'_> {
    fn update(&self, bookmarks: &Bookmarks, edits: &mut Edits) {
        let instruction = self.instruction.to_lowercase();
        let words = Vec::from_iter(instruction.split_whitespace());
        let (["ref", name, switches @ ..], [first, others @ ..]) = (&words[..], &self.texts[..])
        else {
            return;
        };
        // These show a paragraph's number, or where it stands.
        let shows_text = !switches
            .iter()
            .any(|own| matches!(*own, "\\r" | "\\n" | "\\w" | "\\p" | "\\f" | "\\t" | "\\#"));
        let bookmark = bookmarks.get(name.trim_matches('"'));
        let Some(text) = bookmark
            .filter(|own| shows_text && !self.has_inner_field && own.contains(char::is_alphabetic))
        else {
            return;
        };
        let text = if switches.contains(&"lower") {
            text.to_lowercase()
        } else if switches.contains(&"upper") {
            text.to_uppercase()
        } else {
            text.clone()
        };
        if String::from_iter(self.texts.iter().map(|own| xml::decode(own.raw_text()))) == text {
            return;
        }
        let spelt = String::from_iter(
            text.chars()
                .map(|own| xml::escape(own, false).map_or(own.to_string(), str::to_owned)),
        );
        let prefix = first.prefix();
        edits.replace(
            first.whole(),
            &format!("<{prefix}t xml:space=\"preserve\">{spelt}</{prefix}t>"),
        );
        others.iter().for_each(|&own| edits.remove(own));
    }
}
