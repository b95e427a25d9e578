//! The library on the real models.

use neroli::{
    Bundle, Config, Format, Glossary, Model, Options, RepairKind, Response, Route, Service,
};
use neroli_testkit::real_model;

fn translate(route: impl Into<Route>, text: &str, options: &Options) -> Response {
    Service::new()
        .unwrap()
        .translate(route, text, options)
        .wait()
        .unwrap()
}

fn links(response: &Response) -> Vec<(&str, &str)> {
    response
        .word_links(0)
        .into_iter()
        .map(|link| {
            (
                &response.source.text()[link.source],
                &response.target.text()[link.target],
            )
        })
        .collect()
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn annotations_scores_and_word_links() {
    let model = Model::open(real_model("en-pt")).unwrap();
    assert_eq!(
        (model.source_language(), model.target_language()),
        (Some("en"), Some("pt"))
    );
    let response = translate(&model, " Hello  world.\n", &Options::new().quality(true));
    assert_eq!(response.target.text(), " Olá, mundo.\n");
    assert_eq!(
        response.source.sentence(0).unwrap().tokens(),
        [1..6, 6..13, 13..14, 14..14]
    );
    assert!((response.quality[0].words[0].score - (-0.08140 - 0.14832) / 2.0).abs() < 1e-3);

    let response = translate(
        &model,
        "The red car is fast.",
        &Options::new().alignments(true),
    );
    assert_eq!(
        links(&response)[1..3],
        [("car", "carro"), ("red", "vermelho")]
    );
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn a_pivot_links_words_to_the_first_source() {
    let [there, back] = ["pt-en", "en-pt"].map(|pair| Model::open(real_model(pair)).unwrap());
    let response = translate(
        Route::pivot(&there, &back),
        "O carro vermelho é rápido.",
        &Options::new().alignments(true),
    );
    assert_eq!(
        links(&response)[1..3],
        [("carro", "carro"), ("vermelho", "vermelho")]
    );
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn the_scalar_kernel_gives_the_same_response() {
    let text = "Dr. Lee paid 3.50 for the old map. It shows villages that the sea took long ago, and a bridge.";
    let [best, scalar] = [
        Config::open(real_model("en-pt")).unwrap(),
        Config::open(real_model("en-pt")).unwrap().kernel("scalar"),
    ]
    .map(|config| Model::new(&config, Bundle::new()).unwrap());
    let options = Options::new()
        .alignments(true)
        .quality(true)
        .alternatives(1);
    assert_eq!(
        translate(best, text, &options),
        translate(scalar, text, &options)
    );
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn guards_mend_what_the_model_damages() {
    let models = ["en-pt", "pt-en"].map(|pair| Model::open(real_model(pair)).unwrap());
    for (model, text, expected) in [
        (0, "The fee is $111.10 a month.", "$111,10"),
        (0, "The airport is 5 miles from the hotel.", "5 milhas"),
        (0, "The call is at 10:35 PM.", "22:35"),
        (
            0,
            "It ran on 2020-02-02, 2020-02-16, 2020-03-01 in town.",
            "2020-02-02, 2020-02-16, 2020-03-01",
        ),
        (
            0,
            "Good morning.\nEla disse que não vem para a festa.\nGood night.",
            "\nEla disse que não vem para a festa.\nBoa",
        ),
        (
            0,
            "He said “good night” — and left…",
            "“boa noite” — e saiu…",
        ),
        (0, "DO NOT FEED THE ANIMALS", "OS ANIMAIS"),
        (
            0,
            "The FBI found the STOLEN CAR today.",
            "O FBI encontrou o CARRO ROUBADO hoje.",
        ),
        (0, "Garden Tools | Free Returns\tOpen today", "jardim | "),
        (
            0,
            "Zoë has 40 m² of land 🌱 near Łódź.",
            "m² de terra 🌱 perto de Łódź.",
        ),
        (0, "The cake is sooooo good.", "tão bom"),
        (0, "Chapter one . . . . . . 5", " . . . . . . 5"),
        (
            0,
            "The first edition of this ebook was released on December 6, 2023, 8:52 p.m.",
            "6, 2023, 20:52",
        ),
        (1, "Último aviso", "Last "),
        (1, "A bi\u{AD}blio\u{AD}te\u{AD}ca fechou.", "The library"),
    ] {
        let target = translate(&models[model], text, &Options::new())
            .target
            .into_text();
        assert!(target.contains(expected), "{text:?} → {target:?}");
    }
    for name in ["Blisters", "Kansas Saloon Smashers"] {
        assert_eq!(
            translate(&models[0], name, &Options::new()).target.text(),
            name
        );
    }
    for (model, text, expected, repair) in [
        (0, "Thank you", "Obrigado", Some(RepairKind::Invention)),
        (1, "sim", "Yes", Some(RepairKind::Repetition)),
        (1, "Olá", "Hello", Some(RepairKind::Invention)),
    ] {
        let response = translate(&models[model], text, &Options::new());
        let first_repair = response.repairs.first().map(|repair| repair.kind);
        assert_eq!((response.target.text(), first_repair), (expected, repair));
        let raw = translate(&models[model], text, &Options::new().raw(true));
        assert_ne!(raw.target.text(), expected);
    }
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn marks_follow_their_words_also_through_a_pivot() {
    let [there, back] = ["en-pt", "pt-en"].map(|pair| Model::open(real_model(pair)).unwrap());
    let html = "<p>The <b>red</b> <i>car</i> is <a href=x>very fast</a>.</p>";
    let options = Options::new().format(Format::Html).alignments(true);
    let response = translate(&there, html, &options);
    assert_eq!(
        response.target.text(),
        "<p>O <i>carro</i> <b>vermelho</b> é <a href=x>muito rápido</a>.</p>"
    );
    assert_eq!(
        links(&response)[1..3],
        [("car", "carro"), ("red", "vermelho")]
    );
    let pivoted = translate(
        Route::pivot(&back, &there),
        "O <i>gato</i> <b>preto</b> dorme muito bem.",
        &options,
    );
    assert!(
        pivoted.target.text().contains("<i>gato</i> <b>preto</b>"),
        "{}",
        pivoted.target
    );
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn the_words_around_a_term_agree_with_it() {
    let model = Model::open(real_model("en-pt")).unwrap();
    let glossary = Glossary::parse("meeting,encontro\ncontract,escritura".as_bytes()).unwrap();
    let options = Options::new().glossary(glossary);
    let response = translate(
        &model,
        "The meeting was cancelled. The contract must be signed.",
        &options,
    );
    assert_eq!(
        response.target.text(),
        "O encontro foi cancelado. A escritura deve ser assinada."
    );
}

/// The sentences that need scores take the full product, and after a while the others are screened.
#[test]
#[ignore = "needs the real models: run scripts/test"]
fn the_whole_vocabulary_gives_the_same_words_with_and_without_scores() {
    let model = Model::open(real_model("en-pt")).unwrap();
    let subjects = [
        "The nurse",
        "A Finnish sailor",
        "Our landlord",
        "The UNESCO delegate",
    ];
    let deeds = [
        "repaired",
        "photographed",
        "never mentioned",
        "insured",
        "borrowed",
    ];
    let things = [
        "the harpsichord",
        "a lighthouse",
        "60 (sixty) barrels",
        "my quilt",
        "an anvil",
    ];
    let mut text = String::new();
    for time in [
        "before the eclipse",
        "on a rainy Tuesday",
        "while the volcano slept",
    ] {
        for subject in subjects {
            for deed in deeds {
                for thing in things {
                    text += &format!("{subject} {deed} {thing} {time}.\n");
                }
            }
        }
        text += "Due Date\nIt rains.\n";
    }
    let options = Options::new().shortlist(false);
    let screened = translate(&model, &text, &options);
    let scored = translate(&model, &text, &options.quality(true));
    assert_eq!(screened.target.text(), scored.target.text());
}
