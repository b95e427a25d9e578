//! Updates, with a translator that only changes letters to capitals.

use neroli_formats::Format::{Android, Html, Json, Markdown, Po, Xliff, Yaml};
use neroli_formats::update::{Earlier, Record, Update, UpdateError};
use neroli_formats::{Format, Hints};
use neroli_text::{Piece, Segment, TranslatedSegment};
use proptest::prelude::*;

/// An output and its record, from one update to the next.
struct Kept {
    format: Format,
    output: Option<String>,
    record: Option<Record>,
}

fn shouted(segment: &Segment) -> TranslatedSegment {
    let mut translated = TranslatedSegment::default();
    for piece in segment.untranslated().pieces.iter() {
        let Piece::Copy { original, .. } = piece else {
            translated.pieces.push(piece);
            continue;
        };
        for (offset, character) in segment.text()[original.clone()].char_indices() {
            let start = original.start + offset;
            match character {
                'a'..='z' => translated.push_text(&character.to_uppercase().to_string()),
                _ => translated.copy(segment, start..start + character.len_utf8(), &[]),
            }
        }
    }
    translated
}

impl Kept {
    fn new(format: Format, source: &str) -> Self {
        let mut kept = Self { format, output: None, record: None };
        kept.update(source);
        kept
    }

    fn text(&self) -> &str {
        self.output.as_deref().unwrap()
    }

    fn correct(&mut self, old: &str, new: &str) {
        assert!(self.text().contains(old), "{old:?} is not in {:?}", self.text());
        self.output = Some(self.text().replacen(old, new, 1));
    }

    /// Gives what was translated, and what was set aside.
    fn update(&mut self, source: &str) -> (Vec<String>, Vec<String>) {
        self.try_update(source).unwrap()
    }

    fn try_update(&mut self, source: &str) -> Result<(Vec<String>, Vec<String>), UpdateError> {
        let earlier = Earlier { record: self.record.clone(), output: self.output.clone(), is_stale: false };
        let hints = Hints { target_language: Some("pt"), ..Hints::default() };
        let update = Update::new(source.to_owned(), self.format, hints, earlier)?;
        let segments = update.segments();
        let updated = update.finish(segments.iter().map(shouted).collect())?;
        (self.output, self.record) = (Some(updated.text), Some(updated.record));
        let set_aside = updated.set_aside.into_iter().map(|one| one.correction).collect();
        Ok((segments.iter().map(|segment| segment.text().to_owned()).collect(), set_aside))
    }
}

fn both(translated: &[&str], set_aside: &[&str]) -> (Vec<String>, Vec<String>) {
    let owned = |texts: &[&str]| texts.iter().map(|text| text.to_string()).collect();
    (owned(translated), owned(set_aside))
}

#[test]
fn corrections_stay_move_are_set_aside_and_come_back() {
    let first = "# top\n\nsee [it](#top) now\n\none two\n\n```\ncode\n```\n\nlast\n";
    let mut kept = Kept::new(Markdown, first);
    kept.correct("ONE TWO", "Um dois");
    kept.correct("TOP\n", "Topo\n\n> A note\n");
    kept.correct("code", "código");
    let corrected = kept.text().to_owned();
    assert_eq!((kept.update(first), kept.text()), (both(&[], &[]), &*corrected));

    assert_eq!(kept.update(&first.replace("last", "new\n\nlast")), both(&["new"], &[]));
    assert_eq!(kept.text(), corrected.replace("LAST", "NEW\n\nLAST"));
    assert_eq!(kept.update(&first.replace("one two", "one three")), both(&["one three"], &["Um dois"]));
    assert_eq!((kept.update(first), kept.text()), (both(&[], &[]), &*corrected));
    assert_eq!(kept.record.as_ref().unwrap().set_aside, []);

    let mut page = Kept::new(Html, "<html lang=en><p>one <img alt=a><p>two<p>three<p>four");
    page.correct("ONE", "Um");
    assert_eq!(page.update("<html lang=en><p>two<p>three<p>four<p>one <img alt=a>"), both(&[], &[]));
    assert_eq!(page.text(), "<html lang=pt><p>TWO<p>THREE<p>FOUR<p>Um <img alt=\"A\">");
}

#[test]
fn an_output_without_a_record_is_kept_or_refused() {
    let mut kept = Kept { format: Markdown, output: Some("Um\r\n\r\nTWO\r\n".to_owned()), record: None };
    assert!(matches!(kept.try_update("one\n\ntwo\n\nthree\n"), Err(UpdateError::Unrecorded)));
    kept.update("one\n\ntwo\n");
    assert_eq!((kept.update("one\n\nsix\n"), kept.text()), (both(&["six"], &[]), "Um\n\nSIX\n"));

    let output = r#"{"b": "Dois", "c": "", "old": "Velho"}"#.to_owned();
    let mut kept = Kept { format: Json, output: Some(output), record: None };
    assert_eq!(kept.update(r#"{"a": "one", "b": "two", "c": "six"}"#), both(&["one", "six"], &["\"Velho\""]));
    assert_eq!(kept.text(), r#"{"a": "ONE", "b": "Dois", "c": "SIX"}"#);
}

#[test]
fn messages_are_known_by_their_keys() {
    let mut kept = Kept::new(Yaml, "en:\n  a: open\n  b: open\n  c: six\n");
    kept.output = Some("pt:\n  # Mine\n  c: Seis\n  b: |\n    Aberto\n  a: OPEN\n".to_owned());
    assert_eq!(kept.update("en:\n  a: open\n  b: open\n  c: six\n"), both(&[], &[]));
    assert!(kept.text().contains("# Mine"));
    assert_eq!(kept.update("en:\n  a: open\n  renamed: open\n  c: ten\n"), both(&["ten"], &["Seis", "# Mine"]));
    assert_eq!(kept.text(), "pt:\n  a: OPEN\n  renamed: |\n    Aberto\n  c: TEN\n");

    let strings = |more: &str| format!("<resources>{more}<string name='a'>one</string></resources>");
    let units =
        |more: &str| format!("<xliff><file>{more}<trans-unit id='a'><source>one</source></trans-unit></file></xliff>");
    for (format, first, second) in [
        (Android, strings(""), strings("<string name='b'>two</string>")),
        (Xliff, units(""), units("<trans-unit id='b'><source>two</source></trans-unit>")),
    ] {
        let mut kept = Kept::new(format, &first);
        kept.correct("ONE", "Um");
        assert_eq!(kept.update(&second), both(&["two"], &[]));
        assert!(kept.text().contains(">Um<") && kept.text().contains(">TWO<"), "{}", kept.text());
    }
}

#[test]
fn a_catalogue_keeps_its_translators_work_and_renews_rough_matches() {
    let entry = |id: &str| format!("#: a.c\nmsgid \"{id}\"\nmsgstr \"\"\n\n");
    let mut kept = Kept::new(Po, &["one", "two", "six"].map(entry).concat());
    kept.correct("#: a.c\n#, fuzzy\nmsgid \"one\"\nmsgstr \"ONE\"", "# Mine\n#: a.c\nmsgid \"one\"\nmsgstr \"Um\"");
    kept.correct("TWO", "Dois");
    assert_eq!(kept.update(&["ten", "one", "two", "six"].map(entry).concat()), both(&["ten"], &[]));
    assert!(kept.text().contains("\n\n# Mine\n#: a.c\nmsgid \"one\"\nmsgstr \"Um\"\n") && kept.text().contains("Dois"));

    // As `msgmerge --previous` leaves it, and as it does without that.
    kept.correct("msgid \"two\"", "#| msgid \"two\"\nmsgid \"two more\"");
    kept.correct("msgid \"six\"", "msgid \"six more\"");
    let merged = kept.text().to_owned();
    assert_eq!(kept.update(&merged), both(&["two more", "six more"], &["Dois"]));
    assert!(kept.text().contains("#, fuzzy\nmsgid \"two more\"\nmsgstr \"TWO MORE\""), "{}", kept.text());
    let renewed = kept.text().to_owned();
    assert_eq!((kept.update(&renewed), kept.text()), (both(&[], &[]), &*renewed));
}

proptest! {
    #![proptest_config(neroli_testkit::property_config(500))]

    /// Each paragraph may be corrected, and may then be changed, removed or given a new neighbour in the source.
    #[test]
    fn a_correction_is_in_the_output_or_else_set_aside(fates in prop::collection::vec((any::<bool>(), 0..5_u8), 1..12)) {
        let paragraph = |index: usize| format!("the word{index} is here.\n\n");
        let mut kept = Kept::new(Markdown, &(0..fates.len()).map(paragraph).collect::<String>());
        let (mut source, mut expected, mut expected_aside) = (String::new(), String::new(), Vec::new());
        for (index, &(is_corrected, fate)) in fates.iter().enumerate() {
            let (old, correction) = (paragraph(index), format!("A palavra{index} IS aqui!"));
            if is_corrected {
                kept.correct(old.to_uppercase().trim(), &correction);
            }
            let new = if matches!(fate, 0 | 1) { format!("new{index}\n\n") } else { String::new() };
            let stays = !matches!(fate, 1 | 2);
            source += &[&*new, if stays { &old } else { "" }].concat();
            expected += &new.to_uppercase();
            match (stays, is_corrected) {
                (true, true) => expected += &format!("{correction}\n\n"),
                (true, false) => expected += &old.to_uppercase(),
                (false, true) => expected_aside.push(correction),
                (false, false) => {}
            }
        }
        let (_, set_aside) = kept.update(&source);
        prop_assert_eq!((kept.text(), set_aside), (&*expected, expected_aside));
    }
}
