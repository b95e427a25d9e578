//! A short notation for segments and their translations, and random documents.

use neroli_text::{ATOM, Edge, Piece, Segment, TranslatedSegment};
use proptest::prelude::*;

/// The segments, parted by `|`, with marks in braces and `@` for an atom.
pub fn show(segments: &[Segment]) -> String {
    let show = |segment: &Segment| -> String {
        let piece = |piece: Piece| match piece {
            Piece::Edge(Edge::Open(_)) => "{",
            Piece::Edge(Edge::Close(_)) => "}",
            Piece::Copy { text, .. } | Piece::Text { text } => &segment.text()[text],
        };
        segment.untranslated().pieces.iter().map(piece).collect()
    };
    segments
        .iter()
        .map(show)
        .collect::<Vec<_>>()
        .join("|")
        .replace(ATOM, "@")
}

/// Joins up to 30 of the `parts`, which are parted by `¦`.
pub fn soup(parts: &'static str) -> impl Strategy<Value = String> {
    let part = prop::sample::select(parts.split('¦').collect::<Vec<_>>());
    prop::collection::vec(part, 0..30).prop_map(|parts| parts.concat())
}

/// In the texts, `{` and `}` are the next mark's edges, a digit is that atom, and U+0001 is the next line end.
pub fn translations(segments: &[Segment], texts: &[&str]) -> Vec<TranslatedSegment> {
    assert_eq!(segments.len(), texts.len(), "{}", show(segments));
    let build = |(segment, text): (&Segment, &&str)| {
        let (mut translated, mut edges) = (TranslatedSegment::default(), segment.edges().iter());
        let atoms: Vec<_> = segment
            .text()
            .match_indices(ATOM)
            .map(|(at, atom)| at..at + atom.len())
            .collect();
        let mut line_ends = segment.text().match_indices('\n').map(|(at, _)| at..at + 1);
        for character in text.chars() {
            match character
                .to_digit(10)
                .and_then(|digit| atoms.get(digit as usize))
            {
                Some(atom) => translated.copy(segment, atom.clone(), &[]),
                None if character == '\u{1}' => {
                    translated.copy(segment, line_ends.next().unwrap(), &[])
                }
                None if "{}".contains(character) => {
                    translated.pieces.push(Piece::Edge(*edges.next().unwrap()))
                }
                None => translated.push_text(&character.to_string()),
            }
        }
        translated
    };
    segments.iter().zip(texts).map(build).collect()
}
