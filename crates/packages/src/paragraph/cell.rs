//! What only the paragraph of a spreadsheet's cell needs.

use neroli_formats::cells::{CellMarkup, Markup};
use neroli_formats::xml::{self, Element};
use neroli_text::{ATOM, Edge, Piece, Segment, TranslatedSegment};

use super::{Dialect, Paragraph, Role, decode_cell};

impl Paragraph {
    /// The text of an `element`, if that has markup as a shop's export does.
    pub fn with_cell_markup(element: Element, dialect: Dialect) -> Option<Self> {
        if element.has_children() || !element.raw_text().contains(['&', '*', '|']) {
            return None;
        }
        // For each byte of the text, where its character is spelt.
        let (mut text, mut offsets) = (String::new(), Vec::new());
        for (character, spelling) in xml::characters(element.source(), element.content()) {
            text.push(character);
            offsets.resize(text.len(), spelling.start);
        }
        offsets.push(element.content().end);
        let CellMarkup { parts, is_html } = CellMarkup::find(&text);
        if parts.is_empty() || element.raw_text().contains('<') {
            return None;
        }
        let leaves = parts.into_iter().map(|(markup, place)| {
            let role = match markup {
                Markup::Open => Role::Open,
                Markup::Close => Role::Close,
                Markup::Atom => Role::Atom,
                Markup::Break => Role::Break,
                Markup::Character(character) => Role::Character(character),
            };
            (role, offsets[place.start]..offsets[place.end])
        });
        Some(Self {
            is_html,
            ..Self::of_marked_value(element.content(), dialect, leaves.collect())
        })
    }

    /// The text that a formula would find here, in which breaks and atoms are again what they stand for.
    pub fn shown(&self, source: &str, segment: &Segment, translated: &TranslatedSegment) -> String {
        let mut spelt = String::new();
        let is_text = |spelling: &&str| !spelling.starts_with('<');
        for piece in translated.pieces.iter() {
            match piece {
                Piece::Text { text } => translated.text[text]
                    .chars()
                    .for_each(|new| self.spell(new, &mut spelt)),
                Piece::Copy { original, .. } => {
                    for (offset, own) in segment.text()[original.clone()].char_indices() {
                        let start = original.start + offset;
                        let spelling =
                            &source[segment.origins().range(start..start + own.len_utf8())];
                        if matches!(own, '\n' | ATOM) && is_text(&spelling) {
                            spelt += spelling;
                        } else {
                            self.spell(own, &mut spelt);
                        }
                    }
                }
                Piece::Edge(edge) => {
                    let place = match edge {
                        Edge::Open(mark) => &segment.marks()[mark].opening,
                        Edge::Close(mark) => &segment.marks()[mark].closing,
                    };
                    spelt.extend(Some(&source[place.clone()]).filter(is_text));
                }
            }
        }
        decode_cell(&spelt)
    }
}
