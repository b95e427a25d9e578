//! `neroli serve`, on loopback.

mod glossaries;
mod operation;
mod origins;
mod shares;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStderr};
use std::time::{Duration, Instant};

use neroli_testkit::package::PackageKind;
use neroli_testkit::real_model;
use neroli_testkit::registry::Mirror;
use serde_json::{Value, json};

const FORM: &str = "application/x-www-form-urlencoded";

struct Server {
    child: Child,
    log: BufReader<ChildStderr>,
    address: String,
}

struct Answer {
    status: u16,
    head: String,
    body: String,
}

impl Answer {
    fn read(mut stream: TcpStream) -> Self {
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Self {
            status: head[9..12].parse().unwrap(),
            head: head.to_owned(),
            body: body.to_owned(),
        }
    }

    fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or(json!(self.body))
    }
}

impl Server {
    fn start(arguments: &[&str]) -> Self {
        let mut command = crate::common::command(&[&["serve", "--port", "0"], arguments].concat());
        let models = real_model("");
        let mut child = command
            .env("NEROLI_MODELS", &models)
            .env("NEROLI_REGISTRY", models.join("none"))
            .spawn()
            .unwrap();
        let mut log = BufReader::new(child.stderr.take().unwrap());
        let address = log
            .by_ref()
            .lines()
            .find_map(|line| Some(line.unwrap().split_once("http://")?.1.to_owned()));
        // A prefix may follow the port.
        let address = address.unwrap().split('/').next().unwrap().to_owned();
        Self {
            child,
            log,
            address,
        }
    }

    fn send(&self, line: &str, media_type: &str, body: &str, len: usize) -> TcpStream {
        self.send_with(line, "", media_type, body, len)
    }

    /// `headers` are lines, of which the first may give another `Host`.
    fn send_with(
        &self,
        line: &str,
        headers: &str,
        media_type: &str,
        body: &str,
        len: usize,
    ) -> TcpStream {
        let mut head =
            format!("{line} HTTP/1.1\r\nConnection: close\r\nContent-Type: {media_type}\r\n");
        if !headers.starts_with("Host:") {
            head += &format!("Host: {}\r\n", self.address);
        }
        headers
            .lines()
            .for_each(|header| head += &format!("{header}\r\n"));
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream
            .write_all(format!("{head}Content-Length: {len}\r\n\r\n{body}").as_bytes())
            .unwrap();
        stream
    }

    fn exchange(&self, line: &str, headers: &str, media_type: &str, body: &str) -> Answer {
        Answer::read(self.send_with(line, headers, media_type, body, body.len()))
    }

    fn begin(&self, body: &Value) -> TcpStream {
        self.send(
            "POST /translate",
            "application/json",
            &body.to_string(),
            body.to_string().len(),
        )
    }

    fn ask(&self, line: &str, media_type: &str, body: &str) -> (u16, Value) {
        reply(self.send(line, media_type, body, body.len()))
    }

    fn translate(&self, body: Value) -> (u16, Value) {
        reply(self.begin(&body))
    }

    #[cfg(unix)]
    fn hang_up(&mut self, logged: &str) {
        std::process::Command::new("kill")
            .args(["-HUP", &self.child.id().to_string()])
            .status()
            .unwrap();
        self.await_log(logged);
    }

    fn await_log(&mut self, words: &str) {
        assert!(
            self.log
                .by_ref()
                .lines()
                .any(|line| line.unwrap().contains(words)),
            "no {words}"
        );
    }

    fn await_metric(&self, line: &str) {
        let start = Instant::now();
        while !self
            .ask("GET /metrics", "", "")
            .1
            .as_str()
            .unwrap()
            .contains(&format!("\nneroli_{line}\n"))
        {
            assert!(start.elapsed() < Duration::from_secs(60), "no {line}");
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

fn reply(stream: TcpStream) -> (u16, Value) {
    let answer = Answer::read(stream);
    (answer.status, answer.json())
}

/// The media type and the body.
fn upload_form(name: &str, content: &str) -> (&'static str, String) {
    let body = format!(
        "--b\r\nContent-Disposition: form-data; name=file; filename={name}\r\n\r\n{content}\r\n--b--"
    );
    ("multipart/form-data; boundary=b", body)
}

fn english(q: impl Into<Value>) -> Value {
    json!({ "q": q.into(), "source": "en", "target": "pt" })
}

fn with(mut request: Value, name: &str, value: impl Into<Value>) -> Value {
    request[name] = value.into();
    request
}

fn book(lines: usize) -> Value {
    english(
        (0..lines)
            .map(|number| format!("There were {number} people in the room.\n"))
            .collect::<String>(),
    )
}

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
    let file = PackageKind::Sheet
        .file("<si><t>The red car</t></si><c r='B1'><f>A1=\"The red car\"</f></c>");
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
        answer["warnings"][0].as_str().unwrap().contains("in B1"),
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
        ("format", json!("pdf"), 400, "pdf format is not supported"),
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
