//! The worst translation that the rules of a segment allow.

use fastrand::Rng;
use neroli_text::{ATOM, Edge, Piece, Segment, TranslatedSegment};

/// A piece, and for the start of a mark, all that follows it up to its end, as indices of other nodes.
type Node = (Piece, Vec<usize>);

/// Shuffles the characters and marks inside each mark, and drops and adds text.
pub fn scramble(segment: &Segment, added: &[&str], rng: &mut Rng) -> TranslatedSegment {
    let (mut nodes, mut levels) = (Vec::<Node>::new(), vec![Vec::new()]);
    for piece in segment.untranslated().pieces.iter() {
        match piece {
            Piece::Edge(Edge::Open(_)) => levels.push(Vec::new()),
            Piece::Edge(Edge::Close(mark)) => {
                let mut inside = levels.pop().expect("marks are balanced");
                rng.shuffle(&mut inside);
                inside.push(nodes.len());
                nodes.push((piece, Vec::new()));
                levels
                    .last_mut()
                    .expect("marks are balanced")
                    .push(nodes.len());
                nodes.push((Piece::Edge(Edge::Open(mark)), inside));
            }
            Piece::Copy { original, .. } => {
                for (at, character) in segment.text()[original.clone()].char_indices() {
                    let original = original.start + at..original.start + at + character.len_utf8();
                    if matches!(character, ATOM | '\n') || rng.u8(..4) > 0 {
                        levels
                            .last_mut()
                            .expect("marks are balanced")
                            .push(nodes.len());
                        nodes.push((
                            Piece::Copy {
                                text: 0..0,
                                original,
                            },
                            Vec::new(),
                        ));
                    }
                }
            }
            Piece::Text { .. } => unreachable!("nothing is translated yet"),
        }
    }
    rng.shuffle(&mut levels[0]);
    let mut translated = TranslatedSegment::default();
    let mut pending: Vec<usize> = levels[0].iter().rev().copied().collect();
    while let Some(index) = pending.pop() {
        let (piece, inside) = &nodes[index];
        pending.extend(inside.iter().rev());
        if rng.bool() {
            translated.push_text(added[rng.usize(..added.len())]);
        }
        match piece.clone() {
            Piece::Copy { original, .. } => translated.copy(segment, original, &[]),
            edge => translated.pieces.push(edge),
        }
    }
    translated
}
