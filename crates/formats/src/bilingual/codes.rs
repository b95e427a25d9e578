//! The inline elements of TMX and XLIFF, which stand for a sentence's marks and atoms.

use std::collections::HashMap;
use std::ops::Range;

use neroli_text::{ATOM, TagKind, Tagged};

use crate::xml::{Element, characters, decode};

/// Says that an atom is a count. Its sample follows.
pub(super) const COUNT_TYPE: &str = "x-count-";

/// Numbers the codes of one unit, so that those which answer each other in its versions get the same.
#[derive(Default)]
pub(super) struct Codes {
    numbers: HashMap<(bool, String), usize>,
}

/// One version, as it is read.
struct Reading<'a> {
    codes: &'a mut Codes,
    tagged: Tagged,
    /// By the name with which the closing element will refer to it.
    open: HashMap<String, usize>,
    /// How often each nameless code has occurred, by its content.
    seen: HashMap<String, usize>,
}

impl Codes {
    /// The content of an element such as `seg`, `source` or `target`.
    pub fn read(&mut self, element: Element) -> Tagged {
        let mut reading = Reading {
            codes: self,
            tagged: Tagged::default(),
            open: HashMap::new(),
            seen: HashMap::new(),
        };
        reading.add_content(element);
        reading.tagged
    }
}

impl Reading<'_> {
    fn add_content(&mut self, element: Element) {
        let mut rest = element.content();
        for child in element.children() {
            self.add_text(element.source(), rest.start..child.whole().start);
            self.add_element(child);
            rest.start = child.whole().end;
        }
        self.add_text(element.source(), rest);
    }

    fn add_text(&mut self, source: &str, range: Range<usize>) {
        let spelt = &source[range.clone()];
        if !spelt.contains(['&', '<', ATOM]) {
            self.tagged.text += spelt;
            return;
        }
        for (character, spelling) in characters(source, range) {
            if character == ATOM {
                let name = self.name_by_content(&source[spelling]);
                let number = self.number(true, name);
                self.tagged.push_tag(TagKind::Atom, number);
            } else {
                self.tagged.text.push(character);
            }
        }
    }

    fn add_element(&mut self, element: Element) {
        match (element.name(), element.value("pos")) {
            ("g" | "pc" | "hi", _) => {
                let number = self.number_of(false, element);
                self.tagged.push_tag(TagKind::Open, number);
                self.add_content(element);
                self.tagged.push_tag(TagKind::Close, number);
            }
            ("bpt" | "bx" | "sc", _) | ("it", "begin" | "open") => {
                let number = self.number_of(false, element);
                self.open
                    .insert(first_value(element, &["i", "rid", "id"]).to_owned(), number);
                self.tagged.push_tag(TagKind::Open, number);
            }
            ("ept" | "ex" | "ec" | "it", _) => {
                let opened = self
                    .open
                    .remove(first_value(element, &["i", "rid", "startRef", "id"]));
                let number = opened.unwrap_or_else(|| self.number_of(false, element));
                self.tagged.push_tag(TagKind::Close, number);
            }
            ("x" | "ph" | "ut", _) => {
                let sample = first_value(element, &["ctype", "type"]).strip_prefix(COUNT_TYPE);
                let kind = sample
                    .and_then(|own| own.parse().ok())
                    .map_or(TagKind::Atom, TagKind::Count);
                let number = self.number_of(true, element);
                self.tagged.push_tag(kind, number);
            }
            ("cp", _) => {
                let code = u32::from_str_radix(element.value("hex"), 16).ok();
                self.tagged
                    .text
                    .extend(code.and_then(char::from_u32).filter(|own| *own != ATOM));
            }
            // Trados keeps what a reviewer struck out.
            ("mrk", _) if element.value("mtype") == "x-sdl-deleted" => {}
            _ => self.add_content(element),
        }
    }

    fn number_of(&mut self, is_atom: bool, element: Element) -> usize {
        let name = match first_value(element, &["x", "id"]) {
            "" => self.name_by_content(&decode(element.raw_text())),
            name => name.to_owned(),
        };
        self.number(is_atom, name)
    }

    /// The first `<b>` of a translation answers the first of its source, and so on.
    fn name_by_content(&mut self, content: &str) -> String {
        let count = self.seen.entry(content.to_owned()).or_default();
        *count += 1;
        format!("{count} {content}")
    }

    fn number(&mut self, is_atom: bool, name: String) -> usize {
        let next = self.codes.numbers.len() + 1;
        *self.codes.numbers.entry((is_atom, name)).or_insert(next)
    }
}

/// That of the first of these attributes that it has.
fn first_value<'a>(element: Element<'a>, names: &[&str]) -> &'a str {
    let mut values = names.iter().map(|name| element.value(name));
    values.find(|value| !value.is_empty()).unwrap_or_default()
}
