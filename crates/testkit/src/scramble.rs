//! The worst translation that the rules of a segment allow.

use fastrand::Rng;
use neroli_text::{ATOM, Edge, Piece, Segment, TranslatedSegment};

/// Shuffles the characters and marks inside each mark, and drops and adds text.
pub fn scramble(segment: &Segment, added: &[&str], rng: &mut Rng) -> TranslatedSegment {
    let mut levels: Vec<Vec<Vec<Piece>>> = vec![Vec::new()];
    for piece in segment.untranslated().pieces.iter() {
        match piece {
            Piece::Edge(Edge::Open(_)) => levels.push(Vec::new()),
            Piece::Edge(Edge::Close(mark)) => {
                let mut inside = levels.pop().expect("marks are balanced");
                rng.shuffle(&mut inside);
                let whole = [vec![Piece::Edge(Edge::Open(mark))], inside.concat(), vec![piece]].concat();
                levels.last_mut().expect("marks are balanced").push(whole);
            }
            Piece::Copy { original, .. } => {
                for (at, character) in segment.text()[original.clone()].char_indices() {
                    let original = original.start + at..original.start + at + character.len_utf8();
                    if matches!(character, ATOM | '\n') || rng.u8(..4) > 0 {
                        levels.last_mut().expect("marks are balanced").push(vec![Piece::Copy { text: 0..0, original }]);
                    }
                }
            }
            Piece::Text { .. } => unreachable!("nothing is translated yet"),
        }
    }
    rng.shuffle(&mut levels[0]);
    let mut translated = TranslatedSegment::default();
    for piece in levels[0].concat() {
        if rng.bool() {
            translated.push_text(added[rng.usize(..added.len())]);
        }
        match piece {
            Piece::Copy { original, .. } => translated.copy(segment, original, &[]),
            edge => translated.pieces.push(edge),
        }
    }
    translated
}
