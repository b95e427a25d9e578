use fastrand::Rng;
use neroli_formats::{Document, Format, Hints};
pub use neroli_testkit::segments::{show, soup, translations};
use neroli_text::{Segment, TranslatedSegment};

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
    let gains_text =
        format.only_gains() || matches!(format, Format::Po | Format::Xliff | Format::Fluent);
    assert!(
        gains_text || document.render(source, &untranslated, None).text == source,
        "{source:?}"
    );
    let document = Document::parse_with(source, format, Hints::between(None, Some("ru"))).unwrap();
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
    translate_with(source, format, texts, Hints::between(None, language))
}

pub fn translate_with(source: &str, format: Format, texts: &[&str], hints: Hints) -> String {
    let document = Document::parse_with(source, format, hints).unwrap();
    document
        .render(
            source,
            &translations(document.segments(), texts),
            hints.languages.target,
        )
        .text
}
