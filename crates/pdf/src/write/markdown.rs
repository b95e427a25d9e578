//! The translated text alone, in reading order.

use std::collections::HashMap;

use neroli_text::{ATOM, Piece, TranslatedSegment};

use crate::Pdf;
use crate::glyph::{Family, shared_height, text_of};
use crate::layout::{Block, Kind, Paragraph, Part, usual_size};

pub fn markdown(pdf: &Pdf, translated: &[TranslatedSegment]) -> String {
    let starts: HashMap<Part, _> = pdf
        .paragraphs
        .iter()
        .zip(translated)
        .map(|own| (own.0.parts[0], own))
        .collect();
    let usual = usual_size(
        pdf.planes
            .iter()
            .flat_map(|own| &own.blocks)
            .flat_map(Block::glyphs),
    );
    let mut page = String::new();
    for (plane, own) in pdf.planes.iter().enumerate() {
        let mut last = None::<&Block>;
        for (index, block) in own.blocks.iter().enumerate() {
            let lines = || Vec::from_iter(block.lines.iter().map(|own| text_of(&own.glyphs)));
            let is_beside = last.is_some_and(|own| {
                own.rect.x1 <= block.rect.x0
                    && shared_height(own.lines[0].rect, block.lines[0].rect) > 0.5 * block.size
            });
            let is_code = block.kind == Kind::Fixed
                && !is_beside
                && block
                    .glyphs()
                    .all(|own| own.look.style.family == Family::Monospaced);
            let text = match (
                block.kind,
                starts.get(&Part {
                    plane,
                    block: index,
                }),
            ) {
                (Kind::Prose, Some((paragraph, new))) => escaped(&plain(paragraph, new)),
                (Kind::Prose | Kind::Leader, _) => continue,
                _ if is_code => format!("    {}", lines().join("\n    ")),
                (Kind::Marker, _) if !lines()[0].contains(char::is_alphanumeric) => "-".to_owned(),
                _ => escaped(&lines().join(" ")),
            };
            page += match last {
                Some(own) if is_beside && own.kind == Kind::Marker => " ",
                _ if is_beside => " · ",
                _ if page.is_empty() => "",
                _ => "\n\n",
            };
            if !is_beside
                && !is_code
                && block.size > 1.15 * usual
                && block.lines.len() < 4
                && text != "-"
            {
                page += if block.size > 1.6 * usual {
                    "# "
                } else {
                    "## "
                };
            }
            page += &text;
            last = Some(block);
        }
    }
    page + "\n"
}

fn plain(paragraph: &Paragraph, translated: &TranslatedSegment) -> String {
    let mut text = String::new();
    for piece in translated.pieces.iter() {
        match piece {
            Piece::Text { text: own } => text += &translated.text[own],
            Piece::Copy {
                text: own,
                original,
            } => {
                let mut atoms = paragraph.atoms[paragraph
                    .atoms
                    .partition_point(|own| own.0 < original.start)..]
                    .iter();
                for part in translated.text[own].split_inclusive(ATOM) {
                    text += part.trim_end_matches(ATOM);
                    text.extend(
                        part.ends_with(ATOM)
                            .then(|| atoms.next())
                            .flatten()
                            .map(|own| text_of(&own.1.glyphs)),
                    );
                }
            }
            Piece::Edge(_) => {}
        }
    }
    text
}

fn escaped(text: &str) -> String {
    let mut spelt = String::new();
    for character in text.chars() {
        if "\\`*_[]<|~$&".contains(character) || (spelt.is_empty() && "#>+-=".contains(character)) {
            spelt.push('\\');
        }
        spelt.push(character);
    }
    spelt
}
