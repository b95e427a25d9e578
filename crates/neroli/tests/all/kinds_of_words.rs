//! Days and months, keys, code, sounds, dialogue and marks inside words, on the real models.

use neroli::{Format, Model, Options, Service};
use neroli_testkit::real_model;

fn translate(pair: &str, format: Format, sources: &[&str]) -> Vec<String> {
    let model = Model::open(real_model(pair)).unwrap();
    let options = Options::new().format(format);
    let service = Service::new().unwrap();
    let mut texts = Vec::new();
    for response in service.translate_many(&model, sources.iter().copied(), &options) {
        texts.push(response.unwrap().target.text().to_owned());
    }
    texts
}

#[track_caller]
fn assert_translations(pair: &str, format: Format, cases: &[(&str, &str)]) {
    let (sources, expected): (Vec<&str>, Vec<&str>) = cases.iter().copied().unzip();
    assert_eq!(translate(pair, format, &sources), expected);
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn days_and_months_are_known_by_their_company() {
    let cases = [
        ("WED", "QUA"),
        ("Monday", "Segunda-feira"),
        ("Sun, Mon, Tue", "Dom, Seg, Ter"),
        ("Mon–Fri: 9:00–17:00", "Seg–Sex: 9:00–17:00"),
        ("Open Mon-Fri, 9 to 5.", "Aberto de segunda a sexta, 9 a 5."),
        ("The sun sat low.", "O sol ficou baixo."),
    ];
    assert_translations("en-pt", Format::Text, &cases);
    let cases = [
        (r#"["Ago", "Set", "Out"]"#, r#"["Aug", "Sep", "Oct"]"#),
        (r#"["Set", "Out"]"#, r#"["Set", "Out"]"#),
    ];
    assert_translations("pt-en", Format::Json, &cases);
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn plain_text_is_the_same_wherever_a_chunk_ends() {
    let chunks = translate("en-pt", Format::Text, &["Sun\n", "Mon\n", "Tue\n"]);
    let whole = [("Sun\nMon\nTue\n", &*chunks.concat())];
    assert_translations("en-pt", Format::Text, &whole);
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn keys_options_and_calls_stay() {
    let cases = [
        (
            "Press Ctrl+Shift+Delete to clear the history.",
            "Pressione Ctrl+Shift+Delete para limpar o histórico.",
        ),
        ("--[no-]keep-index", "--[no-]keep-index"),
        ("dump(obj, strict=True)", "dump(obj, strict=True)"),
    ];
    assert_translations("en-pt", Format::Text, &cases);
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn a_sound_is_a_phrase_of_its_own() {
    let cue = |text| format!("1\n00:00:01,000 --> 00:00:03,500\n{text}\n");
    for (source, expected) in [
        ("[wind blowing]", "[vento soprando]"),
        ("(WHISPERING)", "(SUSSURRANDO)"),
        ("[DOOR SLAMS]", "[A PORTA BATE]"),
        (
            "(crying) I want to go home.",
            "(chorando) Eu quero ir para casa.",
        ),
    ] {
        assert_translations("en-pt", Format::Srt, &[(&cue(source), &cue(expected))]);
    }
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn dialogue_keeps_one_style() {
    let cases = [
        (
            "— Obrigado — disse o menino.",
            "— Thank you — said the boy.",
        ),
        (
            "- Vamos embora - disse o pai.",
            "- Let's leave - said the father.",
        ),
    ];
    assert_translations("pt-en", Format::Text, &cases);
    let cases = [
        (
            "‘I am tired. Let’s go home,’ he said.",
            "‘Estou cansado. Vamos para casa’, disse ele.",
        ),
        (
            "He said, “She told me ‘never again’ and left.”",
            "Ele disse: “Ela me disse ‘nunca mais’ e saiu”.",
        ),
    ];
    assert_translations("en-pt", Format::Text, &cases);
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn a_mark_inside_a_word_keeps_its_characters() {
    let cases = [
        (
            "A casa tem 80 m<sup>2</sup>.",
            "The house has 80 m<sup>2</sup>.",
        ),
        (
            "Ele ficou em 1<sup>o</sup> lugar na 3<sup>a</sup> edição.",
            "He ranked 1<sup>st</sup> in the 3<sup>rd</sup> edition.",
        ),
    ];
    assert_translations("pt-en", Format::Html, &cases);
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn a_drop_cap_holds_the_first_letter() {
    let cases = [
        (
            "<b>M</b>aria's house is big.",
            "<b>A</b> casa de Maria é grande.",
        ),
        (
            "<span>I</span> was born in Lisbon.",
            "<span>E</span>u nasci em Lisboa.",
        ),
        ("<i>I</i> did not say that.", "<i>Eu</i> não disse isso."),
    ];
    assert_translations("en-pt", Format::Html, &cases);
}
