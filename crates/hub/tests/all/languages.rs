//! Naming and detecting languages. The sample texts are model-written.

use neroli::Format;
use neroli_hub::{Direction, Error, Hub, Language, Translator};
use neroli_testkit::model::Shape;
use neroli_testkit::write_model;

#[test]
fn any_spelling_gives_one_code() {
    for (code, spellings) in [
        (
            "pt-BR",
            &[
                "pt_br",
                "PT-BR",
                "pb",
                "pt_BR.UTF-8",
                "brazilian portuguese",
            ][..],
        ),
        (
            "zh-Hans",
            &["zh", "zh_Hans", "ZH-cn", "Chinese", "Chinese (Simplified)"],
        ),
        ("zh-Hant", &["zt", "zh_hant", "zh-TW"]),
        ("de", &["DE", "deu", " German "]),
    ] {
        spellings
            .iter()
            .for_each(|spelling| assert_eq!(spelling.parse::<Language>().unwrap().code(), code));
    }
}

#[test]
fn a_typo_gets_a_suggestion() {
    for (typo, meant) in [
        ("Germna", "German (de)"),
        ("portugese", "Portuguese (pt)"),
        ("jp", "Japanese (ja)"),
    ] {
        assert!(
            typo.parse::<Language>()
                .unwrap_err()
                .to_string()
                .ends_with(&format!("did you mean {meant}?"))
        );
    }
}

#[test]
fn whatever_parses_parses_again_from_its_code() {
    let mut rng = fastrand::Rng::with_seed(1);
    let parts = [
        "en", "zh", "pt", "BR", "hant", "-", "_", ".", "é", " ", "x", "1", "/",
    ];
    for _ in 0..3000 {
        let text: String = (0..rng.usize(..5))
            .map(|_| parts[rng.usize(..parts.len())])
            .collect();
        if let Ok(language) = text.parse::<Language>() {
            assert_eq!(
                language.code().parse::<Language>().unwrap(),
                language,
                "{text:?}"
            );
        }
    }
}

#[test]
fn short_text_is_told_apart_where_its_language_is_installed() {
    let (_store, translator) = english_and_portuguese();
    let detect = |text, format| {
        translator
            .detect(text, format)
            .map(|found| found.language.code().to_owned())
    };
    for (text, code) in [
        ("Good morning", "en"),
        ("The weather is nice today.", "en"),
        ("Bom dia, tudo bem?", "pt"),
        ("O tempo está bom hoje.", "pt"),
        ("Das Wetter ist heute schön, und wir gehen spazieren.", "de"),
        ("今日はいい天気ですね。", "ja"),
        ("這個問題還沒有答案。", "zh-Hant"),
    ] {
        assert_eq!(
            detect(text, Format::Text).ok().as_deref(),
            Some(code),
            "{text}"
        );
    }
    let page =
        "<script>if (the && weather) return window.document;</script><p>O tempo está bom hoje.</p>";
    assert_eq!(detect(page, Format::Html).unwrap(), "pt");
    assert!(matches!(
        detect("12 345", Format::Text),
        Err(Error::Undetected)
    ));
}

fn english_and_portuguese() -> (tempfile::TempDir, Translator) {
    let store = tempfile::tempdir().unwrap();
    ["en-pt", "pt-en"]
        .iter()
        .for_each(|pair| write_model(&store.path().join(pair), Shape::SMALL, 1).unwrap());
    let hub = Hub::builder()
        .models_dir(store.path())
        .offline(true)
        .build()
        .unwrap();
    (
        store,
        Translator::builder()
            .hub(hub)
            .installed_only(true)
            .build()
            .unwrap(),
    )
}

#[test]
fn a_few_words_are_seldom_in_the_target_language_but_a_sentence_can_be() {
    let (_store, translator) = english_and_portuguese();
    let source = |text, to: &str| {
        let plan = translator
            .plan(
                &Direction::guessing(to.parse().unwrap()),
                text,
                Format::Text,
            )
            .unwrap();
        plan.detected().unwrap().language.code().to_owned()
    };
    for text in [
        "dog",
        "Yes",
        "no problem",
        "Do not enter",
        "Order a large pizza",
        "hotel",
        "OK",
    ] {
        assert_eq!(source(text, "pt"), "en", "{text}");
    }
    assert_eq!(source("hotel", "en"), "pt");
    assert_eq!(source("Não sei onde ele está", "pt"), "pt");
    assert!(translator.guess("hotel", Format::Text).unwrap().confidence < 0.5);
}

#[test]
fn languages_without_a_model_are_known_by_a_short_sentence() {
    for (text, code) in [
        ("¿Dónde está la estación?", "es"),
        ("Wo ist der Bahnhof?", "de"),
        ("Hvar er lestarstöðin í bænum?", "is"),
        ("Ku është stacioni i trenit?", "sq"),
        ("Де знаходиться вокзал і коли поїзд?", "uk"),
        ("Откройте это приложение в Microsoft Teams Desktop", "ru"),
        ("请打开 Microsoft Teams 的设置", "zh-Hans"),
        ("ایستگاه قطار کجاست", "fa"),
        ("स्टेशन कहाँ है", "hi"),
    ] {
        let found = neroli_hub::detect(text, &[]).unwrap();
        assert_eq!(
            (found.language.code(), found.confidence > 0.8),
            (code, true),
            "{text}: {found:?}"
        );
    }
    assert_eq!(neroli_hub::detect("Привет", &["en".parse().unwrap()]), None);
}

#[test]
fn any_text_gets_a_confidence_from_0_to_1() {
    let mut rng = fastrand::Rng::with_seed(2);
    let parts = [
        "a", "the", "-", " ", "İ", "ß", "é", "\u{301}", "я", "中", "の", "ا", "क", "1", "ǅ",
        "\u{200D}",
    ];
    for _ in 0..2000 {
        let text: String = (0..rng.usize(..12))
            .map(|_| parts[rng.usize(..parts.len())])
            .collect();
        let found = neroli_hub::detect(&text, &[]);
        assert!(
            found.is_none_or(|found| (0.0..=1.0).contains(&found.confidence)),
            "{text:?}"
        );
    }
}
