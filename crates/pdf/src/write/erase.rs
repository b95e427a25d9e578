//! Takes the old letters out of the pages, so that all others stay where they are, and adds the new text.

use std::collections::{BTreeMap, HashSet};

use lopdf::content::{Content, Operation};
use lopdf::{Document, Object, ObjectId, StringFormat};

use super::draw::Canvas;
use crate::error::PdfError;
use crate::glyph::Origin;
use crate::read::{Contents, Holder, Shown, decode, dictionary, resources_of};

/// How many of the tags around a text are looked at, which keeps the time linear.
const MOST_TAGS: usize = 16;

pub fn rewrite(
    document: &mut Document,
    contents: &mut Contents,
    removed: &HashSet<Origin>,
    canvases: BTreeMap<usize, Canvas>,
    fonts: &[Option<ObjectId>],
) -> Result<(), PdfError> {
    let mut rules = vec![Vec::new(); contents.streams.len()];
    for &origin in removed {
        match origin {
            Origin::Code { shown, index } => {
                contents.shown[shown as usize].codes[index as usize].is_removed = true
            }
            Origin::Rule { stream, operator } => rules[stream as usize].push(operator as usize),
        }
    }
    let mut texts = vec![Vec::new(); contents.streams.len()];
    contents
        .shown
        .iter()
        .for_each(|own| texts[own.stream as usize].push(own));
    let (mut canvases, mut page) = (canvases, 0);
    for (stream, &holder) in contents.streams.iter().enumerate() {
        let canvas = matches!(holder, Holder::Page(_))
            .then(|| canvases.remove(&page))
            .flatten()
            .filter(Canvas::is_used);
        page += usize::from(matches!(holder, Holder::Page(_)));
        if canvas.is_none()
            && rules[stream].is_empty()
            && !texts[stream].iter().any(|own| has_lost(own))
        {
            continue;
        }
        let mut operations = decode(document, holder)?;
        rules[stream]
            .iter()
            .for_each(|&own| operations[own].operator = "n".to_owned());
        let operations = without_letters(operations, &texts[stream], canvas.as_ref());
        let open = |start: &[&str], end: &str| {
            let step = |depth: usize, own: &Operation| {
                (depth + usize::from(start.contains(&&*own.operator)))
                    .saturating_sub(usize::from(own.operator == end))
            };
            format!("\n{end}").repeat(operations.iter().fold(0, step))
        };
        let closing = open(&["BT"], "ET") + &open(&["BDC", "BMC"], "EMC") + &open(&["q"], "Q");
        let mut content = Content { operations }.encode().map_err(PdfError::damaged)?;
        if let (Some(canvas), Holder::Page(id)) = (canvas, holder) {
            content = [
                b"q\n",
                &content[..],
                closing.as_bytes(),
                b"\nQ\n",
                canvas.operators.as_bytes(),
            ]
            .concat();
            add_fonts(document, id, &canvas, contents, fonts).map_err(PdfError::damaged)?;
        }
        holder
            .store(document, content, true)
            .map_err(PdfError::damaged)?;
    }
    Ok(())
}

fn has_lost(shown: &Shown) -> bool {
    shown.codes.iter().any(|own| own.is_removed)
}

fn without_letters(
    operations: Vec<Operation>,
    texts: &[&Shown],
    canvas: Option<&Canvas>,
) -> Vec<Operation> {
    let still_used: HashSet<i64> = texts
        .iter()
        .filter(|own| own.codes.iter().any(|code| !code.is_removed))
        .filter_map(|own| own.marked)
        .collect();
    let (mut changed, mut new, mut open) = (
        texts.iter().filter(|own| has_lost(own)).peekable(),
        Vec::<Operation>::new(),
        Vec::new(),
    );
    for (index, mut operation) in (0..).zip(operations) {
        match operation.operator.as_str() {
            "BDC" | "BMC" => open.push(new.len()),
            "EMC" => _ = open.pop(),
            _ => {}
        }
        let Some(shown) = changed.next_if(|own| own.operator == index) else {
            new.push(operation);
            continue;
        };
        for &at in open.iter().rev().take(MOST_TAGS) {
            if let Some(Object::Dictionary(properties)) = new[at].operands.get_mut(1) {
                ["ActualText", "Alt", "E", "Lang"]
                    .into_iter()
                    .for_each(|own| _ = properties.remove(own.as_bytes()));
                // The file's structure must find the new text in place of the old.
                if shown.marked.is_some_and(|own| {
                    !still_used.contains(&own)
                        && canvas.is_some_and(|canvas| canvas.marked.contains(&own))
                }) {
                    properties.remove(b"MCID");
                }
            }
        }
        let parts = match operation.operands.pop() {
            Some(Object::Array(own)) => own,
            other => Vec::from_iter(other),
        };
        new.extend(
            ["Tw", "Tc"]
                .into_iter()
                .zip(operation.operands)
                .map(|(name, own)| Operation::new(name, vec![own])),
        );
        if matches!(operation.operator.as_str(), "'" | "\"") {
            new.push(Operation::new("T*", Vec::new()));
        }
        new.push(Operation::new(
            "TJ",
            vec![Object::Array(with_gaps(parts, shown))],
        ));
    }
    new
}

/// Each letter that goes leaves a gap of its width.
fn with_gaps(parts: Vec<Object>, shown: &Shown) -> Vec<Object> {
    let (mut codes, mut new) = (shown.codes.iter(), Vec::new());
    let add_gap = |new: &mut Vec<Object>, gap: f32| match new.last_mut() {
        Some(Object::Real(last)) => *last += f64::from(gap),
        _ => new.push(Object::Real(gap.into())),
    };
    for part in parts {
        let Ok(mut bytes) = part.as_str() else {
            add_gap(&mut new, part.as_float().unwrap_or(0.0));
            continue;
        };
        while !bytes.is_empty()
            && let Some(code) = codes.next()
            && let Some((own, rest)) = bytes.split_at_checked(code.len.into())
        {
            bytes = rest;
            match new.last_mut() {
                _ if code.is_removed => add_gap(
                    &mut new,
                    -(code.advance
                        + shown.spacing[0]
                        + if own == b" " { shown.spacing[1] } else { 0.0 }),
                ),
                Some(Object::String(last, _)) => last.extend(own),
                _ => new.push(Object::String(own.to_vec(), StringFormat::Hexadecimal)),
            }
        }
    }
    new
}

fn add_fonts(
    document: &mut Document,
    page: ObjectId,
    canvas: &Canvas,
    contents: &Contents,
    fonts: &[Option<ObjectId>],
) -> Result<(), lopdf::Error> {
    let mut resources = resources_of(document, page).cloned().unwrap_or_default();
    let mut named = dictionary(document, &resources, "Font")
        .cloned()
        .unwrap_or_default();
    for (font, id) in canvas
        .new_fonts
        .iter()
        .filter_map(|&own| Some((own, fonts[own]?)))
    {
        named.set(format!("{}n{font}", canvas.prefix), id);
    }
    for &font in &canvas.old_fonts {
        named.set(
            format!("{}o{font}", canvas.prefix),
            contents.faces[font as usize].object.clone(),
        );
    }
    resources.set("Font", named);
    document
        .get_dictionary_mut(page)?
        .set("Resources", resources);
    Ok(())
}
