//! Figures, and files that are in the target language already, on the real models.

use neroli::{Model, Options, Service};
use neroli_testkit::real_model;

fn translate(pair: &str, text: &str) -> String {
    let model = Model::open(real_model(pair)).unwrap();
    let service = Service::new().unwrap();
    let response = service.translate(&model, text, &Options::new()).wait();
    response.unwrap().target.text().to_owned()
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn a_figure_keeps_its_sign_and_its_words() {
    for (pair, source, part) in [
        ("en-pt", "Your refund is -$6.34.", "-$6,34"),
        (
            "en-pt",
            "Net loss was ($1,250.00) for the quarter.",
            " ($1.250,00) ",
        ),
        (
            "en-pt",
            "The term is 12 (twelve) months.",
            "12 (doze) meses",
        ),
        (
            "pt-en",
            "O prazo é de 60 (sessenta) dias.",
            "60 (sixty) days",
        ),
        (
            "pt-en",
            "Tome 1 comprimido de 12 em 12 horas.",
            "every 12 hours",
        ),
    ] {
        let target = translate(pair, source);
        assert!(target.contains(part), "{source}: {target}");
    }
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn a_file_in_the_target_language_stays_with_its_labels_and_amounts() {
    let file = "Fatura\nO pagamento é devido no fim do mês.\nTotal\t$1,250\n3,875\n";
    assert_eq!(translate("en-pt", file), file);

    let mixed = translate(
        "en-pt",
        &format!("{file}Please pay by the end of the month.\n"),
    );
    assert!(
        mixed.contains("$1.250") && !mixed.contains("Please"),
        "{mixed}"
    );
    let names = translate("en-pt", "Name\nMaria da Silva dos Santos\n$1,250\n");
    assert!(
        names.starts_with("Nome") && names.contains("$1.250"),
        "{names}"
    );
}
