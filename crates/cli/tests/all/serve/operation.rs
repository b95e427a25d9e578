//! What an operator relies on: readiness, reloading and metrics.

use std::fs;

use neroli_testkit::model::Shape;
use neroli_testkit::write_model;

use super::Server;

#[test]
#[ignore = "needs the real models"]
fn it_is_ready_only_while_it_has_models_and_all_load() {
    let root = tempfile::tempdir().unwrap();
    let (folder, model) = (root.path().join("models"), root.path().join("models/en-de"));
    let start = || Server::start(&["--models-dir", folder.to_str().unwrap()]);
    let mut server = start();
    server.await_log("does not exist");
    assert_eq!(
        (
            server.ask("GET /health", "", "").0,
            server.ask("GET /ready", "", "").0
        ),
        (200, 503)
    );

    fs::create_dir_all(&model).unwrap();
    write_model(&model, Shape::SMALL, 1).unwrap();
    let mut server = start();
    assert_eq!(server.ask("GET /ready", "", "").1["models"], 1);
    fs::write(model.join("model.bin"), "<html>").unwrap();
    let (status, reply) = server.ask("GET /ready", "", "");
    assert_eq!(
        (status, reply["error"].as_str().unwrap().split(';').next()),
        (503, Some("These models do not load: en-de"))
    );
    server.await_log("model.bin");
}

#[cfg(unix)]
#[test]
#[ignore = "needs the real models"]
fn sighup_reloads_keys_and_glossaries_unless_they_are_faulty() {
    use super::{english, with};
    let folder = tempfile::tempdir().unwrap();
    let [keys, terms] = ["keys", "terms.en-pt.csv"]
        .map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    fs::write(
        &keys,
        "\u{FEFF}# The shop\r\nfirst#secret # Sales \"EU\"\r\n",
    )
    .unwrap();
    fs::write(&terms, "car,automóvel\n").unwrap();
    let mut server = Server::start(&[
        "--api-keys-file",
        &keys,
        "--glossary",
        &terms,
        "--log-level",
        "info",
    ]);
    let ask =
        |server: &Server, key: &str| server.translate(with(english("The car."), "api_key", key));
    assert_eq!(
        ask(&server, "first#secret").1["translatedText"],
        "O automóvel."
    );
    assert_eq!(ask(&server, "# The shop").0, 403);

    fs::write(&keys, "second\n").unwrap();
    fs::write(&terms, "car,veículo\n").unwrap();
    server.hang_up("there are 1 keys");
    assert_eq!(
        (
            ask(&server, "first#secret").0,
            &ask(&server, "second").1["translatedText"]
        ),
        (403, &"O veículo.".into())
    );
    fs::write(&keys, "").unwrap();
    server.hang_up("stay as they were");
    assert_eq!((ask(&server, "").0, ask(&server, "second").0), (400, 200));

    server.await_metric(r#"key_characters_total{key="Sales \"EU\""} 8"#);
    server.await_metric(r#"key_requests_total{key="key-1"} 2"#);
    server.await_metric(
        r#"http_request_duration_seconds_bucket{le="+Inf",route="/translate",status="200"} 3"#,
    );
    assert!(
        !server
            .ask("GET /metrics", "", "")
            .1
            .as_str()
            .unwrap()
            .contains("secret")
    );
}

#[test]
#[ignore = "needs the real models"]
fn deepls_routes_share_the_admission_and_have_their_own_errors() {
    let server = Server::start(&["--api-key", "one", "--max-text", "5"]);
    let ask = |body: &str| {
        server.ask(
            "POST /v2/translate",
            "application/x-www-form-urlencoded",
            body,
        )
    };
    assert_eq!(
        ask("auth_key=one&text=Hello&target_lang=pt-br").1["translations"][0]["text"],
        "Olá"
    );
    for (body, status, words) in [
        ("text=Hello&target_lang=PT", 403, "API key"),
        ("auth_key=one&text=Hello!&target_lang=PT", 413, "text limit"),
        (
            "auth_key=one&text=Hello&target_lang=PT&ignore_tags=x",
            400,
            "'ignore_tags' needs",
        ),
        (
            "auth_key=one&text=Hello&target_lang=PT&style_id=x",
            400,
            "'style_id'",
        ),
    ] {
        let (actual, reply) = ask(body);
        assert!(
            actual == status && reply["message"].as_str().unwrap().contains(words),
            "{body}: {reply}"
        );
    }
}
