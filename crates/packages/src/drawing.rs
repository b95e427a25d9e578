//! DrawingML: the text of slides, shapes, diagrams and charts, and the descriptions of pictures.

use neroli_formats::xml::{Element, Namespace};

use super::paragraph::{Dialect, Paragraph, Role, Run};
use super::reading::Reading;
use super::sheets::excel;
use super::styles::{Look, Traits, is_monospaced};

/// Attributes of a run that no reader sees, or that converters vary from letter to letter.
const UNSEEN: [&str; 10] = [
    "lang", "altLang", "dirty", "err", "noProof", "smtClean", "smtId", "bmk", "spc", "kern",
];

/// Says whether what lies inside the element is to be read too.
pub(super) fn visit(element: Element, reading: &mut Reading) -> bool {
    match element.kind() {
        (Namespace::Drawing, "p") => {
            let has_prose = reading.add(paragraph(element));
            if has_prose {
                add_language(element, reading);
            }
        }
        (Namespace::Drawing, "rPr" | "endParaRPr" | "defRPr") => {
            if let Some(languages) = reading.languages {
                reading
                    .edits
                    .change(element, "lang", &languages.target.with_region());
            }
        }
        (Namespace::Drawing, name) if name.ends_with("pPr") => turn(element, reading),
        (Namespace::Chart, "f") => excel::read_chart_formula(element, reading),
        (
            Namespace::Chart,
            "strCache" | "strLit" | "multiLvlStrCache" | "strDim" | "dlblRangeCache",
        ) => {
            for label in element
                .descendants()
                .filter(|it| matches!(it.name(), "v" | "pt"))
            {
                reading.add_content(label, Dialect::Lines);
            }
            return false;
        }
        (Namespace::Chart, "tx" | "txData") => {
            if let Some(label) = element.child("v") {
                reading.add_content(label, Dialect::Lines);
            }
        }
        (Namespace::Presentation, "text") => reading.add_content(element, Dialect::Lines),
        (_, "docPr" | "cNvPr") => {
            reading.add_attribute(element, "title", usize::MAX);
            reading.add_attribute(element, "descr", usize::MAX);
        }
        // A picture in the older vector markup.
        (_, "shape") => reading.add_attribute(element, "alt", usize::MAX),
        (_, "textpath") => reading.add_attribute(element, "string", usize::MAX),
        _ => {}
    }
    true
}

/// Whether it is a placeholder of a template, whose text never shows on a slide.
pub(super) fn is_prompt(element: Element) -> bool {
    let placeholder = || element.find(&["nvSpPr", "nvPr", "ph"]);
    element.name() == "sp"
        && placeholder().is_some_and(|it| !matches!(it.value("type"), "ftr" | "hdr"))
}

fn paragraph(element: Element) -> Paragraph {
    let start = element
        .child("pPr")
        .map_or(element.content().start, |properties| properties.whole().end);
    let end = element
        .child("endParaRPr")
        .map_or(element.content().end, |properties| properties.whole().start);
    let mut paragraph = Paragraph::new(start..end.max(start), Dialect::Drawing, element.prefix());
    for child in element
        .children()
        .filter(|child| (start..end).contains(&child.whole().start))
    {
        match (
            child.name(),
            child.child("t").filter(|text| !text.has_children()),
        ) {
            ("r", Some(text)) => {
                let run = paragraph.add_run(run(child, text));
                paragraph.push(Role::Text(text.content().into()), text.whole(), Some(run));
            }
            ("br", _) => paragraph.push(Role::LineBreak, child.whole(), None),
            // A field or an equation.
            _ => paragraph.push(Role::Atom, child.whole(), None),
        }
    }
    paragraph
}

fn run(element: Element, text: Element) -> Run {
    let (mut look, mut traits) = (Look::default(), Traits::default());
    if let Some(properties) = element.child("rPr") {
        for attribute in properties
            .attributes()
            .filter(|attribute| !UNSEEN.contains(&attribute.name))
        {
            look.add((attribute.name, attribute.value));
        }
        for property in properties
            .children()
            .filter(|it| !matches!(it.name(), "ea" | "cs" | "sym" | "rtl"))
        {
            look.add(&property.source()[property.whole()]);
        }
        traits.is_monospaced = properties
            .child("latin")
            .and_then(|font| is_monospaced(font.value("typeface")));
        traits.is_raised = Some(
            properties
                .value("baseline")
                .starts_with(|first| matches!(first, '1'..='9')),
        );
    }
    let (head, tail) = (
        element.whole().start..text.whole().start,
        text.whole().end..element.whole().end,
    );
    Run {
        head: head.into(),
        tail: tail.into(),
        outer: None,
        look,
        traits,
    }
}

/// Adds what a translated paragraph lacks to name its language and direction.
fn add_language(paragraph: Element, reading: &mut Reading) {
    let (Some(languages), prefix) = (reading.languages, paragraph.prefix()) else {
        return;
    };
    let (language, edits) = (languages.target.with_region(), &mut reading.edits);
    if languages.turns_right_to_left() == Some(true) {
        match paragraph.child("pPr") {
            Some(properties) if properties.attribute("rtl").is_some() => {}
            Some(properties) => edits.set(properties, "rtl", "1"),
            None => edits.add_child(paragraph, &format!("<{prefix}pPr rtl=\"1\"/>"), |_| false),
        }
    }
    for run in paragraph.children().filter(|child| child.name() == "r") {
        match run.child("rPr") {
            Some(properties) if properties.attribute("lang").is_some() => {}
            Some(properties) => edits.set(properties, "lang", &language),
            None => edits.add_child(run, &format!("<{prefix}rPr lang=\"{language}\"/>"), |_| {
                false
            }),
        }
    }
}

/// Turns the properties of a paragraph or of a template's level. Left and right do not follow the direction here.
fn turn(properties: Element, reading: &mut Reading) {
    let Some(is_right_to_left) = reading.languages.and_then(|it| it.turns_right_to_left()) else {
        return;
    };
    reading
        .edits
        .change(properties, "rtl", if is_right_to_left { "1" } else { "0" });
    match properties.value("algn") {
        "l" => reading.edits.set(properties, "algn", "r"),
        "r" => reading.edits.set(properties, "algn", "l"),
        _ => {}
    }
}
