//! What a client asks for, and how it is answered or refused.

use std::io::{Read, Write};
#[cfg(unix)]
use std::net::TcpStream;

use neroli_testkit::package::PackageKind;
use neroli_testkit::registry::Mirror;
use serde_json::json;

use super::{Server, book, english, reply, with};

#[test]
#[ignore = "needs the real models"]
fn every_way_to_ask() {
    let (server, red) = (
        Server::start(&[]),
        json!({ "translatedText": "O carro vermelho." }),
    );
    assert!(server.address.starts_with("127.0.0.1:"));
    assert_eq!(
        server.translate(with(english("The red car."), "target", "PB")),
        (200, red.clone())
    );
    let form = "application/x-www-form-urlencoded";
    assert_eq!(
        server
            .ask(
                "POST /translate?source=en",
                form,
                "q=The+red%20car.%0D%0A&target=pt"
            )
            .1,
        red
    );
    assert_eq!(
        server
            .ask(
                "POST /translate?source=en&q=The+red+car.",
                form,
                "q=The+red+car.&target=pt"
            )
            .1,
        red
    );
    let both = server
        .ask(
            "POST /translate?source=en&target=pt",
            form,
            "q=The+red+car.&q=Good+morning.",
        )
        .1;
    assert_eq!(
        both["translatedText"],
        json!(["O carro vermelho.", "Bom dia."])
    );

    let request = json!({ "q": ["The <b>red</b> car is fast.", ""], "source": "auto", "target": "pt", "format": "html",
        "alternatives": 2, "alignments": true, "quality": "true" });
    let (_, all) = server.translate(request);
    assert_eq!(
        all["translatedText"],
        json!(["O carro <b>vermelho</b> é rápido.", ""])
    );
    assert_eq!(
        (
            &all["detectedLanguage"][1]["language"],
            all["alternatives"][0].as_array().unwrap().len()
        ),
        (&json!("en"), 2)
    );
    assert_eq!(
        (
            &all["alignments"][0][2]["source"],
            &all["quality"][0][0]["words"][2]["range"]
        ),
        (&json!([7, 10]), &json!([11, 19]))
    );

    assert_eq!(
        server.translate(with(english("🦀"), "source", "auto")).1["translatedText"],
        "🦀"
    );
    let german = with(
        english("Guten Morgen, wie geht es Ihnen heute?"),
        "source",
        "auto",
    );
    assert_eq!(server.translate(german).1["error"], "de is not supported");
    assert_eq!(
        server.ask("POST /detect", form, "q=Bom+dia,+como+vai?").1[0]["language"],
        "pt"
    );
    assert_eq!(
        server.ask("GET /languages", form, "a=b").1[1],
        json!({ "code": "pt", "name": "Portuguese", "targets": ["en", "pt", "pt-BR"] })
    );
    assert_eq!(
        server.ask("GET /frontend/settings", "", "").1["language"]["target"]["code"],
        "pt"
    );
    assert_eq!(server.ask("OPTIONS /translate", "", "").0, 200);

    let part = |head: &str, content: &str| {
        format!("--b\r\nContent-Disposition: form-data; {head}\r\n\r\n{content}\r\n")
    };
    let upload = |name: &str, content: &str| {
        let body = part(&format!("name=file; filename=\"{name}\""), content)
            + &part("name=target", "pt")
            + "--b--\r\n";
        server
            .ask(
                "POST /translate_file?source=en",
                "multipart/form-data; boundary=b",
                &body,
            )
            .1
    };
    let url = upload("../a b.md", "# The red car")["translatedFileUrl"]
        .as_str()
        .unwrap()
        .to_owned();
    assert_eq!(
        server
            .ask(
                &format!("GET {}", url.split_once(&server.address).unwrap().1),
                "",
                ""
            )
            .1,
        "# O carro vermelho"
    );
    assert!(
        upload("a.srt", "\nHello")["error"]
            .as_str()
            .unwrap()
            .contains("line 2")
    );
    assert!(
        upload("a.html", &"<i>".repeat(500_000))["error"]
            .as_str()
            .unwrap()
            .contains("500000 tags")
    );
    assert_eq!(
        upload("a.exe", "Hello")["error"],
        "Invalid request: file format not supported"
    );
}

#[test]
#[ignore = "needs the real models"]
fn an_office_document_comes_back_with_its_warnings() {
    let server = Server::start(&[]);
    let cell = |text: &str| format!("<c t='inlineStr'><is><t>{text}</t></is></c>");
    let file = PackageKind::Sheet.file(&format!(
        "<sheetData><row>{}{}<c><f>LEN(B1)</f></c></row></sheetData>",
        cell("The red car"),
        cell("Paid")
    ));
    let body = [
        b"--b\r\nContent-Disposition: form-data; name=file; filename=a.xlsx\r\n\r\n",
        &file[..],
        b"\r\n--b--",
    ]
    .concat();
    let (line, media_type) = (
        "POST /translate_file?source=en&target=pt",
        "multipart/form-data; boundary=b",
    );
    let mut upload = server.send(line, media_type, "", body.len());
    upload.write_all(&body).unwrap();
    let (_, answer) = reply(upload);
    assert!(
        answer["warnings"][0]
            .as_str()
            .unwrap()
            .contains("B1 “Paid”"),
        "{answer}"
    );

    let path = answer["translatedFileUrl"]
        .as_str()
        .unwrap()
        .split_once(&server.address)
        .unwrap()
        .1;
    let mut download = Vec::new();
    server
        .send(&format!("GET {path}"), "", "", 0)
        .read_to_end(&mut download)
        .unwrap();
    let start = download
        .windows(4)
        .position(|bytes| bytes == b"\r\n\r\n")
        .unwrap()
        + 4;
    assert!(
        PackageKind::Sheet
            .markup(&download[start..])
            .contains(">O carro vermelho<")
    );
}

#[test]
#[ignore = "needs the real models"]
fn refusals_have_libretranslates_words() {
    let server = Server::start(&[
        "--api-key",
        "one,two",
        "--max-text",
        "5",
        "--max-body",
        "1",
        "--read-timeout",
        "1",
    ]);
    let sound = with(english("Hello"), "api_key", "two");
    for (name, value, status, error) in [
        ("q", json!([]), 400, "Invalid request: missing q parameter"),
        (
            "source",
            json!(""),
            400,
            "Invalid request: missing source parameter",
        ),
        ("target", json!("xx"), 400, "xx is not supported"),
        ("format", json!("rtf"), 400, "rtf format is not supported"),
        (
            "q",
            json!("éééééé"),
            413,
            "Invalid request: request (6) exceeds text limit (5)",
        ),
        ("api_key", json!("three"), 403, "Invalid API key"),
        (
            "api_key",
            json!(null),
            400,
            "Please contact the server operator to get an API key",
        ),
    ] {
        assert_eq!(
            server.translate(with(sound.clone(), name, value)),
            (status, json!({ "error": error }))
        );
    }
    assert_eq!(
        server.translate(json!([])),
        (400, json!({ "error": "Invalid JSON format" }))
    );
    assert_eq!(server.translate(english("a".repeat(4 << 20))).0, 413);
    assert_eq!(
        reply(server.send("POST /translate", "application/json", "{", 100)).0,
        408
    );
    assert_eq!(server.ask("GET /translate", "", "").0, 405);
    assert_eq!(server.translate(sound).0, 200);
}

#[test]
#[ignore = "needs the real models"]
fn a_full_queue_answers_429_until_its_clients_leave() {
    let server = Server::start(&["--max-queue", "2", "--threads", "1"]);
    let slow = [server.begin(&book(25_000)), server.begin(&book(25_000))];
    server.await_metric("texts_pending 2");
    (0..20).for_each(|_| assert_eq!(server.translate(english("Hello")).0, 429));
    assert_eq!(
        server.ask("GET /health", "", ""),
        (200, json!({ "status": "ok" }))
    );
    drop(slow);
    server.await_metric("texts_cancelled_total 2");
    server.await_metric("requests_in_flight 0");
    assert_eq!(server.translate(english("Hello")).0, 200);
}

#[test]
#[ignore = "needs the real models"]
fn stalled_strangers_shut_out_no_client_with_a_key() {
    let server = Server::start(&["--api-key", "one", "--max-queue", "2"]);
    let (line, json, size) = ("POST /translate", "application/json", 10 << 20);
    let stall = |part: usize| server.send(line, json, &" ".repeat(part), size);
    let _stalled: Vec<_> = [size - 1; 3]
        .into_iter()
        .chain([2 << 20, 1 << 20, 1 << 19, 100])
        .map(stall)
        .collect();
    assert_eq!(
        server.translate(with(english("Hello"), "api_key", "one")).0,
        200
    );
    let large = with(english("Hello"), "padding", " ".repeat(9 << 20)).to_string();
    assert_eq!(
        server
            .exchange(line, "Authorization: Bearer one", json, &large)
            .status,
        200
    );
}

#[test]
#[ignore = "needs the real models"]
fn values_that_no_parameter_could_be_are_passed_over_or_refused() {
    let (server, objects) = (Server::start(&[]), json!(vec![json!({ "a": [1] }); 20_000]));
    assert_eq!(
        server
            .translate(with(english("Hello"), "extra", objects.clone()))
            .0,
        200
    );
    assert_eq!(server.translate(english(objects)).0, 413);
    assert_eq!(server.translate(english(json!(["Hello", {}]))).0, 400);
    assert_eq!(
        server
            .translate(with(english("Hello"), "alternatives", json!([1])))
            .0,
        400
    );
    let latin = server.ask(
        "POST /translate",
        "application/x-www-form-urlencoded",
        "q=caf%E9&source=en&target=pt",
    );
    assert_eq!(
        latin.1["error"],
        "Invalid request: a parameter is not UTF-8"
    );
    let formats = &server.ask("GET /spec", "", "").1["components"]["schemas"]["Format"]["enum"];
    assert_eq!(
        formats.as_array().unwrap().len(),
        neroli::Format::all()
            .filter(|format| !format.is_package())
            .count()
    );
}

#[test]
#[ignore = "needs the real models"]
fn the_shortlist_is_left_out_by_a_request_or_for_the_whole_server() {
    let request = with(english("The red car."), "quality", true);
    let (usual, thorough) = (Server::start(&[]), Server::start(&["--no-shortlist"]));
    let (with_it, without) = (
        usual.translate(request.clone()),
        thorough.translate(request.clone()),
    );
    // More rivals leave each token a smaller probability.
    assert!(
        without.1["quality"][0]["score"].as_f64().unwrap()
            < with_it.1["quality"][0]["score"].as_f64().unwrap()
    );
    assert_eq!(
        usual.translate(with(request.clone(), "shortlist", false)),
        without
    );
    assert_eq!(
        thorough.translate(with(request, "shortlist", true)),
        with_it
    );
}

#[cfg(unix)]
#[test]
#[ignore = "needs the real models"]
fn sigterm_finishes_the_requests_in_flight_and_no_text_is_logged() {
    let mut server = Server::start(&["--log-level", "info", "--threads", "1"]);
    server.ask("POST /translate?q=people&source=people&target=pt", "", "");
    let (_idle, request) = (
        TcpStream::connect(&server.address).unwrap(),
        server.begin(&book(600)),
    );
    server.await_metric("models_loaded 1");
    std::process::Command::new("kill")
        .arg(server.child.id().to_string())
        .status()
        .unwrap();
    let mut log = String::new();
    server.log.read_to_string(&mut log).unwrap();
    assert_eq!(
        reply(request).1["translatedText"]
            .as_str()
            .unwrap()
            .lines()
            .count(),
        600
    );
    assert!(
        server.child.wait().unwrap().success()
            && log.contains("/translate 200")
            && !log.contains("people"),
        "{log}"
    );
}

#[test]
#[ignore = "needs the real models"]
fn downloads_need_leave_and_idle_models_make_room() {
    let (mirror, store) = (
        Mirror::new(&["de-en", "en-fr"]),
        tempfile::tempdir().unwrap(),
    );
    let places = [
        "--registry",
        mirror.path().to_str().unwrap(),
        "--models-dir",
        store.path().to_str().unwrap(),
    ];
    let request = json!({ "q": "Hallo", "source": "de", "target": "fr" });
    assert_eq!(
        Server::start(&places).translate(request.clone()).1["error"],
        "de is not supported"
    );
    assert_eq!(store.path().read_dir().unwrap().count(), 0);

    let server =
        Server::start(&[&places[..], &["--allow-download", "--memory-budget", "0"]].concat());
    assert_eq!(
        server.ask("GET /languages", "", "").1[0]["targets"],
        json!(["de", "en", "fr"])
    );
    assert_eq!(server.translate(request).0, 200);
    server.await_metric("models_loaded 1");
    let backwards = server
        .translate(json!({ "q": "Salut", "source": "fr", "target": "de" }))
        .1;
    assert_eq!(
        backwards["error"],
        "German (de) is not available as a target language from French (fr)"
    );
}

#[test]
#[ignore = "needs the real models"]
fn deepls_clients_may_mix_the_query_with_json_and_send_lines_or_loose_tags() {
    let server = Server::start(&[]);
    let line = "POST /v2/translate?source_lang=EN&target_lang=PT&tag_handling=xml";
    let text = |more: &str, body: &str| {
        server
            .ask(&format!("{line}{more}"), "application/json", body)
            .1["translations"][0]["text"]
            .clone()
    };
    assert_eq!(text("&text=The+red+car.", ""), "O carro vermelho.");
    assert_eq!(
        text("", r#"{"text": ["The red car.\nThe red car."]}"#),
        "O carro vermelho.\nO carro vermelho."
    );
    let loose = r#"{"text": ["<p>The red car."]}"#;
    assert_eq!(
        (text("&tag_handling_version=v1", loose), text("", loose)),
        (json!("<p>O carro vermelho."), json!(null))
    );
}

#[test]
#[ignore = "needs the real models"]
fn a_few_words_are_taken_for_a_language_that_has_a_model() {
    let server = Server::start(&[]);
    for text in ["Due date", "umbrella", "Car for sale"] {
        let (_, answer) = server.translate(json!({ "q": text, "source": "auto", "target": "pt" }));
        assert_eq!(
            answer["detectedLanguage"]["language"], "en",
            "{text}: {answer}"
        );
    }
    let german = json!({ "q": "Schöne Grüße aus München", "source": "auto", "target": "pt" });
    assert_eq!(server.translate(german).0, 400);
}

#[test]
#[ignore = "needs the real models"]
fn a_file_can_be_cancelled() {
    let server = Server::start(&[]);
    let (media_type, body) = super::upload_form("a.txt", "The red car.");
    let (_, answer) = server.ask(
        "POST /translate_file?source=en&target=pt&wait=false",
        media_type,
        &body,
    );
    let id = answer["statusUrl"]
        .as_str()
        .unwrap()
        .rsplit('/')
        .next()
        .unwrap();
    let status = |method: &str| {
        server
            .exchange(&format!("{method} /file_status/{id}"), "", "text/plain", "")
            .status
    };
    assert_eq!([status("DELETE"), status("GET")], [204, 404]);
}
