//! Bytes and two languages in, bytes out.

use std::path::Path;

use neroli::{Format, Options, Service};
use neroli_hub::{Direction, Error, SourceFile, Translator, TranslatorBuilder};
use neroli_testkit::model::Shape;
use neroli_testkit::write_model;

use crate::common::builder;

const GERMAN: &str =
    "Das Wetter ist heute sehr schön, und wir gehen mit dem Hund im Wald spazieren.";

fn translator(store: &Path, models: &[&str]) -> TranslatorBuilder {
    for name in models {
        write_model(&store.join(name), Shape::SMALL, 1).unwrap();
    }
    let hub = builder(store, store).build().unwrap();
    Translator::builder()
        .hub(hub)
        .service(Service::builder().workers(1))
        .installed_only(true)
}

fn between(from: &str, to: &str) -> Direction {
    Direction::new(from.parse().unwrap(), to.parse().unwrap())
}

#[test]
fn a_file_gives_the_same_bytes_in_any_encoding_and_with_its_language_detected() {
    let store = tempfile::tempdir().unwrap();
    let translator = translator(store.path(), &["de-en", "en-fr"])
        .build()
        .unwrap();
    let translate = |direction: &Direction, file: SourceFile| {
        translator
            .translate_file(direction, file.named("a.HTML"), &Options::new())
            .map(|job| job.wait().unwrap().into_bytes())
    };
    let page = format!("<p id=a>{GERMAN}</p>");
    let expected = translate(&between("de", "fr"), SourceFile::new(page.clone())).unwrap();
    assert!(expected.starts_with(b"<p id=a>") && expected != page.as_bytes());

    let latin: Vec<u8> = page.chars().map(|character| character as u8).collect();
    let detecting = Direction::detecting("fr".parse().unwrap());
    let named = SourceFile::new(latin.clone()).encoding("latin1".parse().unwrap());
    assert_eq!(translate(&detecting, named).unwrap(), expected);
    assert!(matches!(
        translate(&detecting, SourceFile::new(latin)),
        Err(Error::Encoding(_))
    ));
}

#[test]
fn text_without_words_or_in_the_target_language_loads_nothing() {
    let store = tempfile::tempdir().unwrap();
    let translator = translator(store.path(), &["de-en"]).build().unwrap();
    for text in [GERMAN, "12 + 3", ""] {
        let direction = Direction::detecting("de".parse().unwrap());
        let job = translator
            .translate_text(&direction, text, Format::Text, &Options::new())
            .unwrap();
        assert_eq!(job.wait().unwrap().target.text(), text);
    }
    assert_eq!(translator.loaded(), (0, 0));
    assert_eq!(
        translator
            .guess("12", Format::Text)
            .unwrap()
            .language
            .code(),
        "en"
    );
}

#[test]
fn a_file_in_the_target_language_declares_the_encoding_that_it_is_written_in() {
    let store = tempfile::tempdir().unwrap();
    let translator = translator(store.path(), &[]).build().unwrap();
    let page = format!("<meta charset=\"@\"><p>{GERMAN}");
    let catalogue = "msgid \"\"\nmsgstr \"Content-Type: text/plain; charset=@\\n\"\nmsgid \"nice\"\nmsgstr \"schön\"\n";
    for (name, text, utf8) in [
        ("a.html", page.as_str(), "utf-8"),
        ("a.po", catalogue, "UTF-8"),
    ] {
        let latin: Vec<u8> = text
            .replace('@', "latin1")
            .chars()
            .map(|character| character as u8)
            .collect();
        let file = SourceFile::new(latin)
            .encoding("latin1".parse().unwrap())
            .named(name);
        let job = translator
            .translate_file(&between("de", "de"), file, &Options::new())
            .unwrap();
        assert_eq!(
            job.wait().unwrap().bytes(),
            text.replace('@', utf8).as_bytes()
        );
    }
}

#[test]
fn every_listed_pair_has_a_plan_and_a_new_model_is_found_at_once() {
    let store = tempfile::tempdir().unwrap();
    let translator = translator(store.path(), &["de-en", "en-fr", "en-pt", "es-de"])
        .build()
        .unwrap();
    let pairs = translator.pairs().unwrap();
    for (from, targets) in &pairs {
        for to in pairs.keys() {
            let plan = translator.plan(&Direction::new(from.clone(), to.clone()), "", Format::Text);
            assert_eq!(plan.is_ok(), targets.contains(to), "{from} to {to}");
        }
    }
    assert!(matches!(
        translator.plan(&between("fr", "en"), "", Format::Text),
        Err(Error::NoRoute { .. })
    ));
    write_model(&store.path().join("fr-en"), Shape::SMALL, 1).unwrap();
    assert!(
        translator
            .plan(&between("fr", "en"), "", Format::Text)
            .is_ok()
    );
}

#[test]
fn the_budget_unloads_only_idle_models() {
    let store = tempfile::tempdir().unwrap();
    let translator = translator(store.path(), &["de-en", "en-fr"])
        .memory_budget(1)
        .build()
        .unwrap();
    let plan = |from, to| {
        translator
            .plan(&between(from, to), "", Format::Text)
            .unwrap()
    };
    let (pivot, single) = (plan("de", "fr"), plan("en", "fr"));
    assert!(!single.is_loaded());
    let last = pivot.route().unwrap().unwrap().last().id();
    assert!(single.is_loaded() && single.route().unwrap().unwrap().first().id() == last);
    assert_eq!(translator.loaded().0, 2);
    drop((pivot, single));
    assert_eq!(translator.loaded().0, 1);
    assert!(plan("en", "fr").is_loaded() && !plan("de", "en").is_loaded());
}
