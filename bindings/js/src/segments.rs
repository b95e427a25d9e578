//! Segments, to and from flat lists of strings. Each string is a letter for its kind, and its text or its number.

use neroli::{Piece, Segment, TranslatedSegment, Translations};
use wasm_bindgen::prelude::*;

/// `e` ends a segment. Atoms and marks are numbered by their order, so their numbers are not read.
pub fn read(pieces: Vec<String>) -> Vec<Segment> {
    let (mut segments, mut segment) = (Vec::new(), Segment::new());
    for piece in &pieces {
        segment = match piece.split_at_checked(1) {
            Some(("t", text)) => segment.text(text),
            Some(("a", _)) => segment.atom(),
            Some(("o", _)) => segment.open(),
            Some(("c", _)) => segment.close(),
            _ => {
                segments.push(segment);
                Segment::new()
            }
        };
    }
    segments
}

/// Freeing it cancels the work.
#[wasm_bindgen]
pub struct SegmentJob(pub(crate) Translations<TranslatedSegment>);

#[wasm_bindgen]
impl SegmentJob {
    #[wasm_bindgen(js_name = isFinished)]
    pub fn is_finished(&self) -> bool {
        self.0.ticket().is_finished()
    }

    pub fn progress(&self) -> f64 {
        self.0.ticket().progress().fraction()
    }

    pub fn results(self) -> Result<Vec<String>, JsError> {
        let mut pieces = Vec::new();
        for segment in self.0 {
            for piece in segment?.pieces {
                pieces.push(match piece {
                    Piece::Text(text) => format!("t{text}"),
                    Piece::Atom(number) => format!("a{number}"),
                    Piece::Open(number) => format!("o{number}"),
                    Piece::Close(number) => format!("c{number}"),
                });
            }
            pieces.push("e".to_owned());
        }
        Ok(pieces)
    }
}
