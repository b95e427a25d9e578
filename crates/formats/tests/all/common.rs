use fastrand::Rng;
use neroli_formats::{Document, Format, Hints};
use neroli_text::{ATOM, Edge, Piece, Segment, TranslatedSegment};
use proptest::prelude::*;

/// The segments, parted by `|`, with marks in braces and `@` for an atom.
pub fn segments(source: &str, format: Format) -> String {
    segments_with(source, format, Hints::default())
}

pub fn segments_with(source: &str, format: Format, hints: Hints) -> String {
    show(
        Document::parse_with(source, format, hints)
            .unwrap()
            .segments(),
    )
}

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

pub fn replace_all(source: &str, format: Format, text: &str, language: Option<&str>) -> String {
    let document = Document::parse(source, format).unwrap();
    let mut translated = TranslatedSegment::default();
    translated.push_text(text);
    document
        .render(
            source,
            &vec![translated; document.segments().len()],
            language,
        )
        .text
}

/// Joins up to 30 of the `parts`, which are parted by `¦`.
pub fn soup(parts: &'static str) -> impl Strategy<Value = String> {
    let part = prop::sample::select(parts.split('¦').collect::<Vec<_>>());
    prop::collection::vec(part, 0..30).prop_map(|parts| parts.concat())
}

/// The document after the worst translation, if it parses.
pub fn scrambled(source: &str, format: Format, added: &str, seed: u64) -> Option<String> {
    let rng = &mut Rng::with_seed(seed);
    let (document, added) = (
        Document::parse(source, format).ok()?,
        added.split('¦').collect::<Vec<_>>(),
    );
    let untranslated: Vec<_> = document
        .segments()
        .iter()
        .map(Segment::untranslated)
        .collect();
    let gains_text = matches!(format, Format::Po | Format::Xliff);
    assert!(
        gains_text || document.render(source, &untranslated, None).text == source,
        "{source:?}"
    );
    let document = Document::parse_with(
        source,
        format,
        Hints {
            target_language: Some("ru"),
            ..Hints::default()
        },
    )
    .unwrap();
    let translated: Vec<_> = document
        .segments()
        .iter()
        .map(|one| neroli_testkit::scramble(one, &added, rng))
        .collect();
    let rendered = document.render(source, &translated, Some("ru"));
    for (map, translated) in rendered.maps.iter().zip(&translated) {
        assert_eq!(map.end_of_text(), translated.text.len(), "{source:?}");
    }
    Some(rendered.text)
}

/// Gives the segments these [`translations`].
pub fn translate(source: &str, format: Format, texts: &[&str], language: Option<&str>) -> String {
    translate_with(
        source,
        format,
        texts,
        Hints {
            target_language: language,
            ..Hints::default()
        },
    )
}

pub fn translate_with(source: &str, format: Format, texts: &[&str], hints: Hints) -> String {
    let document = Document::parse_with(source, format, hints).unwrap();
    document
        .render(
            source,
            &translations(document.segments(), texts),
            hints.target_language,
        )
        .text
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
