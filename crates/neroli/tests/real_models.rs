//! The library on the real models.

use neroli::{Bundle, Config, Model, Options, Response, Route, Service};
use neroli_testkit::real_model;

fn translate(route: impl Into<Route>, text: &str, options: &Options) -> Response {
    Service::new().unwrap().translate(route, text, options).wait().unwrap()
}

fn links(response: &Response) -> Vec<(&str, &str)> {
    response
        .word_links(0)
        .into_iter()
        .map(|link| (&response.source.text()[link.source], &response.target.text()[link.target]))
        .collect()
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn annotations_scores_and_word_links() {
    let model = Model::open(real_model("en-pt")).unwrap();
    assert_eq!((model.source_language(), model.target_language()), (Some("en"), Some("pt")));
    let response = translate(&model, " Hello  world.\n", &Options::new().quality(true));
    assert_eq!(response.target.text(), " Olá, mundo.\n");
    assert_eq!(response.source.sentence(0).unwrap().tokens(), [1..6, 6..13, 13..14, 14..14]);
    assert!((response.quality[0].words[0].score - (-0.08140 - 0.14832) / 2.0).abs() < 1e-3);

    let response = translate(&model, "The red car is fast.", &Options::new().alignments(true));
    assert_eq!(links(&response)[1..3], [("car", "carro"), ("red", "vermelho")]);
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn a_pivot_links_words_to_the_first_source() {
    let [there, back] = ["pt-en", "en-pt"].map(|pair| Model::open(real_model(pair)).unwrap());
    let response =
        translate(Route::pivot(&there, &back), "O carro vermelho é rápido.", &Options::new().alignments(true));
    assert_eq!(links(&response)[1..3], [("carro", "carro"), ("vermelho", "vermelho")]);
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn the_scalar_kernel_gives_the_same_response() {
    let text = "Dr. Lee paid 3.50 for the old map. It shows villages that the sea took long ago, and a bridge.";
    let [best, scalar] =
        [Config::open(real_model("en-pt")).unwrap(), Config::open(real_model("en-pt")).unwrap().kernel("scalar")]
            .map(|config| Model::new(&config, Bundle::new()).unwrap());
    let options = Options::new().alignments(true).quality(true).alternatives(1);
    assert_eq!(translate(best, text, &options), translate(scalar, text, &options));
}
