//! OpenDocument's styles, which hold all formatting, the language and the direction.

use neroli_formats::language::ScriptClass;
use neroli_formats::xml::{Element, Namespace};

use crate::edits::Edits;
use crate::reading::Reading;
use crate::styles::{Look, Style, Styles, Traits, is_monospaced, names_code};

/// The styles in `list`. Those of a part, which has `shared` ones too, are made up by the editor for direct formatting.
pub(crate) fn styles<'a>(list: Element, shared: Option<&'a Styles<'a>>) -> Styles<'a> {
    let describe = |style: Element| {
        let (name, parent) = (style.value("name"), style.value("parent-style-name"));
        let mut traits = Traits {
            is_code: names_code(name),
            ..Traits::default()
        };
        let mut look = Look::default();
        if !parent.is_empty() {
            look.add(parent);
        }
        for property in style
            .child("text-properties")
            .into_iter()
            .flat_map(Element::attributes)
        {
            match property.local_name() {
                "font-name" | "font-family" => {
                    traits.is_monospaced =
                        is_monospaced(property.value.trim_start_matches("&apos;"))
                }
                "text-position" => {
                    traits.is_raised = Some(
                        !property.value.starts_with(['0', '-'])
                            && !property.value.starts_with("sub"),
                    )
                }
                "display" => traits.is_hidden = Some(property.value == "none"),
                _ => {}
            }
            if is_seen(property.local_name()) {
                look.add((property.name, property.value));
            }
        }
        (
            name.to_owned(),
            Style {
                parent: parent.to_owned(),
                traits,
                look,
            },
        )
    };
    let own = list
        .children()
        .filter(|style| style.kind() == (Namespace::OpenStyle, "style"))
        .map(describe)
        .collect();
    Styles {
        own,
        shared,
        has_default_language: false,
    }
}

fn is_seen(property: &str) -> bool {
    let unseen = [
        "rsid",
        "language",
        "country",
        "script",
        "letter-spacing",
        "letter-kerning",
        "-asian",
        "-complex",
    ];
    !unseen.iter().any(|part| property.contains(part))
}

pub(super) fn set_language(root: Element, reading: &mut Reading) {
    let Some(languages) = reading.languages else {
        return;
    };
    let start_tag = &root.source()[root.start_tag()];
    // New attributes need these prefixes, which every known editor uses.
    let can_add = start_tag.contains("xmlns:fo=") && start_tag.contains("xmlns:style=");
    let (language, region) = languages.target.language_and_region();
    let names = match languages.target.script_class() {
        ScriptClass::Western => ["fo:language", "fo:country"],
        ScriptClass::EastAsian => ["style:language-asian", "style:country-asian"],
        ScriptClass::Complex => ["style:language-complex", "style:country-complex"],
    };
    let lists = root
        .children()
        .filter(|list| matches!(list.name(), "styles" | "automatic-styles"));
    for style in lists.flat_map(Element::children).filter(|_| can_add) {
        let is_default = style.name() == "default-style";
        if let Some(text) = style.child("text-properties") {
            let own = text
                .attributes()
                .find(|attribute| attribute.name == names[0]);
            // `zxx` turns the spell checker off, as for code.
            if is_default || own.is_some_and(|own| own.value != "zxx") {
                reading.edits.set(text, names[0], language);
                reading.edits.set(text, names[1], region.unwrap_or("none"));
            }
        }
        if let Some((paragraph, is_right_to_left)) = style
            .child("paragraph-properties")
            .zip(languages.turns_right_to_left())
        {
            turn(paragraph, is_default, is_right_to_left, &mut reading.edits);
        }
    }
}

/// LibreOffice takes `start` for the left, whatever the direction.
fn turn(properties: Element, is_default: bool, is_right_to_left: bool, edits: &mut Edits) {
    if is_default
        || matches!(
            properties.value("writing-mode"),
            "lr-tb" | "rl-tb" | "lr" | "rl" | "page"
        )
    {
        edits.set(
            properties,
            "style:writing-mode",
            if is_right_to_left { "rl-tb" } else { "lr-tb" },
        );
    }
    match properties.value("text-align") {
        "start" | "left" => edits.set(properties, "fo:text-align", "end"),
        "end" | "right" => edits.set(properties, "fo:text-align", "start"),
        "" if is_default && is_right_to_left => edits.set(properties, "fo:text-align", "end"),
        _ => {}
    }
}
