//! The operator's glossaries, and the store of clients' ones.

use std::fs;

use serde_json::json;

use super::{FORM, Server, english, with};
use crate::common::run;

const ID: &str = "0f8b7c1e-52aa-4c3d-8e11-7a9b0c2d4e6f";
/// As the first release with a store wrote it. It must open in every later one.
const LAYOUT_1: &str = r#"{"layout":1,"id":"0f8b7c1e-52aa-4c3d-8e11-7a9b0c2d4e6f","name":"Cars",
    "created":"2026-12-29T09:00:00.000000Z","dictionaries":[{"source":"en","target":"pt","entries":[["car","veículo"]]}]}"#;

#[test]
#[ignore = "needs the real models"]
fn a_requests_terms_go_over_the_stored_ones_and_those_over_the_operators() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    fs::create_dir(path("shared")).unwrap();
    fs::write(path(&format!("shared/{ID}.json")), LAYOUT_1).unwrap();
    fs::write(
        path("terms.csv"),
        "English;Portuguese\r\ncar;automóvel\r\nhouse;moradia\r\n",
    )
    .unwrap();
    let server = Server::start(&[
        "--glossaries-dir",
        &path(""),
        "--glossary",
        &path("terms.csv"),
    ]);

    let request = with(english("The car and the house."), "source", "auto");
    let both = |car: &str| (200, json!(format!("O {car} e a moradia.")));
    let ask = |request| {
        let (status, reply) = server.translate(request);
        (status, reply["translatedText"].clone())
    };
    assert_eq!(ask(request.clone()), both("automóvel"));
    assert_eq!(
        ask(with(request.clone(), "glossary", "Cars")),
        both("veículo")
    );
    assert_eq!(
        ask(with(
            with(request.clone(), "glossary", ID),
            "glossary_entries",
            "car\ttáxi"
        )),
        both("táxi")
    );
    for unknown in ["Boats", "../shared/x"] {
        assert_eq!(ask(with(request.clone(), "glossary", unknown)).0, 404);
    }
    let backwards = json!({ "q": "O carro.", "source": "pt", "target": "en" });
    assert_eq!(
        (
            ask(backwards.clone()).0,
            ask(with(backwards, "glossary", ID)).0
        ),
        (200, 400)
    );

    assert_eq!(
        server
            .exchange(
                &format!("DELETE /v2/glossaries/{ID}"),
                "Origin: https://example.org",
                "",
                ""
            )
            .status,
        403
    );
    fs::write(
        path(&format!("shared/{ID}.json")),
        LAYOUT_1.replace("\"layout\":1", "\"layout\":20"),
    )
    .unwrap();
    assert_eq!(
        server
            .ask(&format!("PATCH /v3/glossaries/{ID}"), FORM, "name=Other")
            .0,
        500
    );
    assert!(
        fs::read_to_string(path(&format!("shared/{ID}.json")))
            .unwrap()
            .contains("Cars")
    );
}

#[test]
#[ignore = "needs the real models"]
fn entries_are_read_as_they_are_saved_or_refused_by_number() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(&["--glossaries-dir", folder.path().to_str().unwrap()]);
    let create = |format: &str, entries: &str| {
        let body = json!({ "name": "A", "source_lang": "EN", "target_lang": "pt", "entries": entries, "entries_format": format });
        server.ask("POST /v2/glossaries", "application/json", &body.to_string())
    };
    for (format, entries) in [
        ("tsv", "\u{FEFF}car\t\"auto\r\n\r\n source \ttarget\t\r\n"),
        ("CSV", "car,\"\"\"auto\"\n,\nsource,target"),
    ] {
        let id = create(format, entries).1["glossary_id"]
            .as_str()
            .unwrap()
            .to_owned();
        assert_eq!(
            server
                .ask(&format!("GET /v2/glossaries/{id}/entries"), "", "")
                .1,
            "car\t\"auto\nsource\ttarget"
        );
    }
    for (format, entries) in [
        ("csv", "a,b\nc;d"),
        ("tsv", "a\tb\na\tc"),
        ("tsv", "a\tb\nc\td\te"),
    ] {
        let (status, reply) = create(format, entries);
        assert!(
            status == 400 && reply["message"].as_str().unwrap().contains("entry 2"),
            "{reply}"
        );
    }
    assert_eq!(
        server.translate(with(english("Hello"), "glossary", "A")).0,
        400
    );
}

#[test]
#[ignore = "needs the real models"]
fn a_compiled_glossary_follows_the_changes_of_any_server() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("shared")).unwrap();
    fs::write(folder.path().join(format!("shared/{ID}.json")), LAYOUT_1).unwrap();
    let servers =
        [(); 2].map(|()| Server::start(&["--glossaries-dir", folder.path().to_str().unwrap()]));
    let ask = |server: &Server| server.translate(with(english("The car."), "glossary", "Cars"));
    assert_eq!(
        servers
            .each_ref()
            .map(|server| ask(server).1["translatedText"].clone()),
        ["O veículo."; 2]
    );
    let entries = "source_lang=en&target_lang=pt&entries=car%09táxi";
    assert_eq!(
        servers[0]
            .ask(
                &format!("PUT /v3/glossaries/{ID}/dictionaries"),
                FORM,
                entries
            )
            .0,
        200
    );
    assert_eq!(
        servers
            .each_ref()
            .map(|server| ask(server).1["translatedText"].clone()),
        ["O táxi."; 2]
    );
    assert_eq!(
        servers[0]
            .ask(&format!("DELETE /v3/glossaries/{ID}"), "", "")
            .0,
        204
    );
    assert_eq!(servers.each_ref().map(|server| ask(server).0), [404; 2]);
}

#[test]
fn a_glossary_whose_pair_is_in_doubt_stops_the_start() {
    let folder = tempfile::tempdir().unwrap();
    for (name, content, words) in [
        ("terms.csv", "car,carro", "say which languages"),
        ("pt-en.csv", "en,pt\ncar,carro", "header says en-pt"),
    ] {
        let path = folder.path().join(name);
        fs::write(&path, content).unwrap();
        let outcome = run(
            &["serve", "--port", "0", "--glossary", path.to_str().unwrap()],
            "",
        );
        assert!(
            outcome.status == Some(1) && outcome.stderr.contains(words),
            "{outcome:?}"
        );
    }
}
