//! Ids to text.

use super::pieces::{Piece, PieceKind};
use super::{SPACE_MARK, Vocabulary};

/// The text that some tokens spell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decoded {
    pub text: String,
    /// Token `i` wrote `text[boundaries[i]..boundaries[i + 1]]`. Of a character's byte pieces, the last owns it.
    pub boundaries: Vec<usize>,
}

impl Decoded {
    fn end_token(&mut self) {
        self.boundaries.push(self.text.len());
    }

    /// Writes a run of byte pieces, and empties it.
    fn flush_bytes(&mut self, bytes: &mut Vec<u8>) {
        for chunk in bytes.utf8_chunks() {
            for character in chunk.valid().chars() {
                (1..character.len_utf8()).for_each(|_| self.end_token());
                self.text.push(character);
                self.end_token();
            }
            for _ in chunk.invalid() {
                self.text.push(char::REPLACEMENT_CHARACTER);
                self.end_token();
            }
        }
        bytes.clear();
    }
}

impl Vocabulary {
    /// Joins the pieces of `ids`. Control pieces write nothing, and an id outside the vocabulary counts as unknown.
    pub fn decode(&self, ids: &[u32]) -> Decoded {
        let mut decoded = Decoded {
            text: String::new(),
            boundaries: Vec::with_capacity(ids.len() + 1),
        };
        decoded.boundaries.push(0);
        let mut bytes = Vec::new();
        let mut drops_space = self.normaliser.adds_space || self.normaliser.squeezes_spaces;
        for &id in ids {
            let piece = self.pieces.get(id);
            if let Some(&Piece {
                kind: PieceKind::Byte(byte),
                ..
            }) = piece
            {
                bytes.push(byte);
                continue;
            }
            decoded.flush_bytes(&mut bytes);
            match piece.map(|piece| piece.kind) {
                Some(PieceKind::Control) => {}
                Some(PieceKind::Unknown) | None => decoded.text.push_str(&self.unknown_surface),
                Some(_) => {
                    let mut text = self.piece(id).unwrap_or_default();
                    if drops_space
                        && decoded.text.is_empty()
                        && let Some(rest) = text.strip_prefix(SPACE_MARK)
                    {
                        text = rest;
                        // Without squeezing, only the first space is the normaliser's own.
                        drops_space = self.normaliser.squeezes_spaces;
                    }
                    decoded
                        .text
                        .extend(text.chars().map(|c| if c == SPACE_MARK { ' ' } else { c }));
                }
            }
            decoded.end_token();
        }
        decoded.flush_bytes(&mut bytes);
        self.denormalise(decoded)
    }

    fn denormalise(&self, mut decoded: Decoded) -> Decoded {
        if let Some(denormaliser) = &self.denormaliser {
            let result = denormaliser.apply(&self.file, &decoded.text, |_| None);
            let origins = &result.origins[..result.text.len()];
            for boundary in &mut decoded.boundaries {
                *boundary = origins.partition_point(|origin| origin < boundary);
            }
            if let Some(last) = decoded.boundaries.last_mut() {
                *last = result.text.len();
            }
            decoded.text = result.text;
        }
        decoded
    }
}
