//! Labels, names, capitals and long sentences, on the real models.

use neroli::{Model, Options, Response, Service};
use neroli_testkit::real_model;

fn translate(pair: &str, texts: &[&str], options: &Options) -> Vec<Response> {
    let model = Model::open(real_model(pair)).unwrap();
    let responses = Service::new()
        .unwrap()
        .translate_many(&model, texts.iter().copied(), options);
    responses.into_iter().map(Result::unwrap).collect()
}

#[track_caller]
fn assert_translations(pair: &str, cases: &[(&str, &str)]) {
    let (sources, expected): (Vec<&str>, Vec<&str>) = cases.iter().copied().unzip();
    let responses = translate(pair, &sources, &Options::new());
    assert_eq!(
        responses
            .iter()
            .map(|response| response.target.text())
            .collect::<Vec<_>>(),
        expected
    );
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn a_label_is_translated_and_keeps_its_capital() {
    assert_translations(
        "en-pt",
        &[
            ("Income", "Rendimentos"),
            ("Dark", "Escuro"),
            ("(b) Due Date", "(b) Data de vencimento"),
            ("Due Date", "Data de vencimento"),
            ("Due Date:", "Data de vencimento:"),
            ("Best Regards", "Melhores cumprimentos"),
            ("Delete File(s)", "Excluir o arquivo(s)"),
            ("1. The price is not known.", "1. O preço não é conhecido."),
        ],
    );
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn a_name_is_no_label_in_title_case() {
    assert_translations(
        "en-pt",
        &["Bill Gates", "Mark Brown", "Will Young", "Apple Store"].map(|name| (name, name)),
    );
    assert_translations(
        "pt-en",
        &["João Pereira", "Maria da Silva Leite", "Campo Grande"].map(|name| (name, name)),
    );
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn blanks_and_older_spellings_do_no_harm() {
    assert_translations(
        "en-pt",
        &[
            ("Boston, ____ of ________", "Boston, ____ de ________"),
            ("Name: ______ Date: ____", "Nome: ______ Data: ____"),
        ],
    );
    assert_translations(
        "pt-en",
        &[("Pagará cinqüenta reais.", "You will pay fifty reais.")],
    );
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn a_long_sentence_keeps_its_end() {
    let sentence = "If the Keeper finds that any Listed Boat in the North Dock or in the South Dock has been damaged by \
        wind, frost, rust or the work of any Approved Builder, the Keeper shall take pictures of such Listed Boat, shall \
        send such pictures with a written estimate to the Harbour Master and to the Dock Committee within five working \
        days, shall fence off the water around such Listed Boat, and shall not move or sell such Listed Boat unless the \
        Dock Committee has agreed in writing to the moving or selling of such Listed Boat.";
    let response = translate("en-pt", &[sentence], &Options::new().alignments(true)).remove(0);
    assert!(
        response.target.text().contains("por escrito"),
        "{}",
        response.target
    );
    assert_eq!(
        (
            response.source.sentences().count(),
            response.alignments.len()
        ),
        (2, 2)
    );
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn the_choice_among_forms_depends_on_no_extra_and_no_neighbour() {
    let labels = [
        "Income",
        "Table of Contents",
        "Close Tab",
        "The TERMS of SERVICE apply.",
        "Page line-spacing",
    ];
    let together = translate("en-pt", &labels, &Options::new());
    for (label, expected) in labels.into_iter().zip(together) {
        let alone = translate(
            "en-pt",
            &[label],
            &Options::new().alignments(true).quality(true),
        )
        .remove(0);
        assert_eq!(alone.target.text(), expected.target.text());
    }
}
