//! What Word's styles and run properties mean for translation.

use neroli_formats::xml::Element;

use crate::styles::{Look, Style, Styles, Traits, is_monospaced, names_code};

/// Properties that no reader sees, or that editors and converters vary from letter to letter.
#[rustfmt::skip]
const UNSEEN: [&str; 13] = [
    "lang", "noProof", "webHidden", "spacing", "kern", "w", "rtl", "cs", "bCs", "iCs", "szCs", "snapToGrid", "ligatures",
];

pub(crate) fn styles(root: Element) -> Styles<'static> {
    let describe = |style: Element| {
        let value = |name| style.child(name).map_or("", |child| child.value("val"));
        let traits = Traits {
            is_code: names_code(value("name")),
            ..own_traits(style.child("rPr"))
        };
        (
            style.value("styleId").to_owned(),
            Style {
                parent: value("basedOn").to_owned(),
                traits,
                look: Look::default(),
            },
        )
    };
    // The font of the default style is that of the whole document.
    let named = root
        .children()
        .filter(|style| style.name() == "style" && !matches!(style.value("default"), "1" | "true"));
    Styles {
        own: named.map(describe).collect(),
        shared: None,
        has_default_language: root
            .find(&["docDefaults", "rPrDefault", "rPr", "lang"])
            .is_some(),
    }
}

pub(super) fn traits(properties: Option<Element>, styles: &Styles) -> Traits {
    let style = properties.and_then(|properties| properties.child("rStyle"));
    own_traits(properties).over(
        style
            .map(|style| styles.traits(style.value("val")))
            .unwrap_or_default(),
    )
}

fn own_traits(properties: Option<Element>) -> Traits {
    let mut traits = Traits::default();
    for property in properties.into_iter().flat_map(Element::children) {
        match property.name() {
            "rFonts" => traits.is_monospaced = is_monospaced(property.value("ascii")),
            "vertAlign" => traits.is_raised = Some(property.value("val") == "superscript"),
            "vanish" => {
                traits.is_hidden = Some(!matches!(property.value("val"), "0" | "false" | "off"))
            }
            _ => {}
        }
    }
    traits
}

pub(super) fn look(properties: Option<Element>) -> Look {
    let mut look = Look::default();
    for property in properties.into_iter().flat_map(Element::children) {
        match property.name() {
            name if UNSEEN.contains(&name) => {}
            "rFonts" => {
                let font = (property.value("ascii"), property.value("asciiTheme"));
                if font != ("", "") {
                    look.add(font);
                }
            }
            // Each piece of a run with changed formatting has a number of its own.
            "rPrChange" => look.add((property.value("author"), property.raw_text())),
            _ => look.add(&property.source()[property.whole()]),
        }
    }
    look
}
